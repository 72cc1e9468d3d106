// Taylor's method in many digits beside heyoka's. Their steps differ in length, so the same motion is timed.
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>

#include "homework/assignment/models/double_pendulum.hpp"
#include "homework/tools/run/runner.hpp"
#include "tests/bench/harness.hpp"

int main(int argc, char** argv) {
  constexpr std::array precisions{200, 400, 800};
  const homework::Model model = homework::DoublePendulum().model();
  std::map<int, homework::Result> results;
  for (const int bits : precisions) {
    bench::add(std::to_string(bits), [&, bits] {
      const int digits = static_cast<int>(std::ceil(bits * std::log10(2)));
      results[bits] = homework::run(model, {.t_end = 5, .digits = digits, .find_horizon = false});
    });
  }
  std::map<std::string, double> seconds = bench::run(argc, argv, 3, 0.01);
  for (const auto& [bits, result] : results) {
    const double ours = seconds[std::to_string(bits)];
    std::printf("%d bits to t = 5: %.3f s, %.2f ms a step\n", bits, ours,
                1e3 * ours / static_cast<double>(result.stats.accepted));
    const std::vector<double> peer = bench::heyoka("digits " + std::to_string(bits) + " 5");
    if (peer.empty()) continue;
    std::printf("heyoka: %.3f s, and theta1 differs by %.0e\n", peer[0],
                std::abs(peer[1] - result.final_state[0]));
    bench::print_ratio("speed over heyoka", peer[0] / ours, 5);
  }
}
