// Tolerances that are free of units, and the notes of a model and of a sweep.
#include <cmath>
#include <vector>

#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

int main() {
  const auto model = odes::Equations::parse("unused = 1; x' = -x; x(0) = 1e-30; t_end = 1", {}, {"x(0)"});
  odes::Options<double> options{.rtol = 1e-10, .atol = 1e300};
  options.own_atol = 1e-16;
  const auto solution = odes::solve(model.problem<double>(), odes::RadauIIA{}, options);
  const std::vector<double> starts{1e-30, 1};
  const auto runs = odes::sweep(model, starts, {.atol = 1e-10});
  const bool is_right = std::abs(solution.y_final()[0] * 1e30 - std::exp(-1)) < 1e-9 &&
                        model.notes().size() == 1 && !runs[0].note.empty() && runs[1].note.empty() &&
                        !odes::simulate(model).note.empty();
  return is_right ? 0 : 1;
}
