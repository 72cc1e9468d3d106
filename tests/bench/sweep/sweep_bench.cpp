// A grid of double pendulums to t = 10, beside heyoka's batch mode at equal error, and on two threads.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include <odes/sweep.hpp>

#include "tests/bench/harness.hpp"

namespace {

constexpr int side = 128;

struct Timing {
  double cpu = INFINITY;
  double wall = INFINITY;
  /// The first angle at the end of each run.
  std::vector<double> angles{};
};

/// Keeps the shortest times.
void time_sweep(const odes::SweepOptions& options, Timing& timing) {
  static const auto model = odes::Equations::parse(
      "g = 9.80665; lagrangian a'^2 + b'^2/2 + a'*b'*cos(a - b) + g*(2*cos(a) + cos(b))\n"
      "a(0) = 0; b(0) = 0; a'(0) = 0; b'(0) = 0; t_end = 10",
      {}, {"a(0)", "b(0)"});
  const auto start = [](std::uint64_t k) { return -3 + 6 * static_cast<double>(k) / (side - 1); };
  timing.angles.clear();
  const std::clock_t cpu = std::clock();
  const auto wall = std::chrono::steady_clock::now();
  odes::sweep(
      model, std::uint64_t{side} * side,
      [&](std::uint64_t number, std::span<double> values) {
        values[0] = start(number / side);
        values[1] = start(number % side);
      },
      [&](const odes::SweepRun& run) { timing.angles.push_back(run.y_final[0]); }, options);
  timing.cpu = std::min(timing.cpu, static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
  timing.wall =
      std::min(timing.wall, std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count());
}

/// The geometric mean, as chaos spreads the errors over many decades.
double error_of(const std::vector<double>& angles, const std::vector<double>& truth) {
  double sum = 0;
  for (std::size_t k = 0; k < truth.size(); ++k) sum += std::log(1e-17 + std::abs(angles[k] - truth[k]));
  return std::exp(sum / static_cast<double>(truth.size()));
}

void print(const char* name, double seconds, double error) {
  std::printf("%-24s %6.1f us a run, error %.1e\n", name, 1e6 * seconds / side / side, error);
}

}  // namespace

// The peer is another process, so the rounds are interleaved here.
int main() {
  constexpr double rtol = 6e-12;
  Timing rounding, one, two, peer;
  time_sweep({.threads = 1}, rounding);
  for (int round = 0; round < 5; ++round) {
    time_sweep({.rtol = rtol, .threads = 1}, one);
    const std::vector<double> figures = bench::heyoka("sweep " + std::to_string(side) + " 1e-10");
    time_sweep({.rtol = rtol, .threads = 2}, two);
    if (figures.empty()) continue;
    peer.cpu = std::min(peer.cpu, figures[0]);
    peer.angles.assign(figures.begin() + 1, figures.end());
  }
  std::printf("%-24s %6.1f us a run\n", "to rounding", 1e6 * rounding.cpu / side / side);
  print("rtol = 6e-12", one.cpu, error_of(one.angles, rounding.angles));
  bench::print_ratio("two threads over one", one.wall / two.wall, 1.8);
  if (peer.angles.empty()) return 0;
  print("heyoka at 1e-10", peer.cpu, error_of(peer.angles, rounding.angles));
  bench::print_ratio("speed over heyoka", peer.cpu / one.cpu, 1.5);
}
