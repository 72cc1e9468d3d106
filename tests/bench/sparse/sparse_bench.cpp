// The Brusselator on a grid of 70 x 70, beside SciPy's sparse Radau.
#include <cstdio>

#include <sys/resource.h>

#include <odes/odes.hpp>
#include <odes/sparse.hpp>

#include "tests/bench/harness.hpp"
#include "tests/support/brusselator.hpp"

int main(int argc, char** argv) {
  const support::Brusselator grid{70};
  double u = 0;
  const auto work = [&] {
    odes::Problem<double> problem = grid.problem();
    odes::use_sparse(problem, grid.pattern());
    u = odes::solve(problem, odes::RadauIIA{}, {.rtol = 1e-6, .atol = 1e-6, .save = false})
            .y_final()[grid.at(1, 1)];
  };
  bench::add("sparse", work, true);
  const double seconds = bench::run(argc, argv, 2, 0.01)["sparse"];
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  std::printf("Pendula: %.1f s and %ld MB, u = %.6f\n", seconds, usage.ru_maxrss / 1024, u);

  const std::vector<double> peer = bench::figures_of("/usr/bin/python3 '" SCIPY_PEER "' 70");
  if (peer.empty()) return 1;
  std::printf("SciPy: %.1f s, u = %.6f\n", peer[0], peer[1]);
  bench::print_ratio("speed over SciPy", peer[0] / seconds, 4);
}
