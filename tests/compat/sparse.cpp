// A program written against pendula::sparse, which every later release must compile and pass unchanged.
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <odes/equations.hpp>
#include <odes/odes.hpp>
#include <odes/sparse.hpp>

int main() {
  const odes::Equations model = odes::Equations::parse("x' = -x - y; y' = -y; x(0) = 1; y(0) = 0; t_end = 2");
  const std::vector<std::pair<std::size_t, std::size_t>> entries = model.jacobian_pattern().value();
  odes::Problem<double> problem = model.problem<double>();
  odes::use_sparse(problem, entries);
  problem.mass = odes::Mass<double>::sparse(2, {{0, 0, 2.0}, {0, 1, 0.5}, {1, 1, 1.0}});
  const odes::Solution<double> s = odes::solve(problem, odes::RadauIIA{});
  return s.ok() && std::abs(s.y_final()[0] - std::exp(-1)) < 1e-6 ? 0 : 1;
}
