// The default double pendulum to t = 600, as the program runs it, beside Boost.odeint and heyoka.
#include <array>
#include <cstdio>
#include <map>
#include <string>

#include <lufac/simd/isa.hpp>

#include "homework/assignment/models/double_pendulum.hpp"
#include "homework/tools/run/runner.hpp"
#include "tests/bench/harness.hpp"
#include "tests/bench/pendulum/odeint_peer.hpp"

int main(int argc, char** argv) {
  const homework::DoublePendulum setup;
  const odes::models::DoublePendulum<double> model = setup.equations<double>();
  const auto ours = [&](bool find_horizon) {
    return homework::run(setup.model(), {.t_end = 600, .find_horizon = find_horizon});
  };

  std::array<double, 4> end{};
  homework::Result result;
  bench::add("odeint", [&] {
    end = bench::odeint_rk4({model.g, model.l1, model.l2, model.m1, model.m2}, setup.start<double>(), 600);
  });
  bench::add("gauss", [&] { result = ours(false); });
  bench::add("gauss_and_horizon", [&] { result = ours(true); });
  std::map<std::string, double> seconds = bench::run(argc, argv, 25, 0.05);
  if (seconds.size() < 3) return 0;

  std::printf("instruction set: %s\n", std::string(lufac::simd::isa_name(lufac::simd::active_isa())).c_str());
  std::printf("Boost.odeint RK4, h = 0.001:  %6.1f ms, final energy error %.1e J\n", 1e3 * seconds["odeint"],
              std::abs(model.energy(end) - result.drifts[0].initial));
  std::printf("Pendula, energy of each step: %6.1f ms, largest energy error %.1e J (target 1e-12)\n",
              1e3 * seconds["gauss"], result.drifts[0].largest);
  std::printf("the horizon adds %.0f%% (target: under 25%%)\n",
              100 * (seconds["gauss_and_horizon"] / seconds["gauss"] - 1));
  bench::print_ratio("speed over odeint", seconds["odeint"] / seconds["gauss"], 5);
  bench::print_ratio("speed over odeint, with the horizon", seconds["odeint"] / seconds["gauss_and_horizon"],
                     5);
  const std::vector<double> peer = bench::heyoka("orbit 600");
  if (peer.empty()) return 0;
  std::printf("heyoka, without compiling:    %6.1f ms, largest energy error %.1e J\n", 1e3 * peer[0],
              peer[1]);
  bench::print_ratio("speed over heyoka, with the horizon", peer[0] / seconds["gauss_and_horizon"], 3);
}
