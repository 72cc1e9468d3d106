// lufac against OpenBLAS, Eigen, a plain loop and MKL. With --sweep first, prints the data of plot.gp
// instead.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <string_view>

#include <lufac/simd/isa.hpp>

#include "tests/bench/harness.hpp"
#include "tests/bench/lu/races.hpp"

namespace bench::lu {
namespace {

struct Goal {
  Race race;
  double ratio = 1;
  bool in_mean = false;
  bool is_shown = true;
};

std::vector<Goal> goals() {
  std::vector<Goal> all;
  for (const std::size_t n : {2, 3, 4}) all.push_back({fixed_race(n)});
  for (std::size_t n = 8; n <= 128; ++n)
    all.push_back(
        {.race = factor_race(n), .in_mean = true, .is_shown = std::has_single_bit(n) || n == 10 || n == 45});
  for (const std::size_t n : {256, 512, 1024, 2048}) all.push_back({factor_race(n)});
  all.push_back({factor_race(2048, Number::real, 2)});
  for (const std::size_t n : {8, 32, 64, 512}) all.push_back({factor_race(n, Number::complex)});
  for (const std::size_t n : {32, 512}) all.push_back({factor_race(n, Number::single)});
  for (const std::size_t cols : {1, 64}) all.push_back({solve_race(512, cols)});
  all.push_back({band_race(5000, 9), 2});
  return all;
}

/// Our speed over the best peer's, if both ran.
std::optional<double> lead_in(const Times& times, const Race& race) {
  const std::optional<double> our_time = seconds(times, race, contenders().front());
  std::optional<double> ratio;
  for (const Contender& peer : std::span(contenders()).subspan(1)) {
    const std::optional<double> time = seconds(times, race, peer);
    if (time && our_time) ratio = std::min(ratio.value_or(HUGE_VAL), *time / *our_time);
  }
  return ratio;
}

void print_times(const Times& times, const Race& race) {
  std::printf("%-20s", race.name.c_str());
  for (const Contender& contender : contenders()) {
    const std::optional<double> time = seconds(times, race, contender);
    time ? std::printf("%14.4f", *time * 1e6) : std::printf("%14s", "-");
  }
  std::printf("\n");
}

void compare(int argc, char** argv) {
  const std::vector<Goal> all = goals();
  double peak_flops = 0;
  add("peak", [&] { peak_flops = run_at_peak(); });
  const Times times = run(argc, argv, 25, 0.002);
  std::printf("lufac on %s, OpenBLAS on %s\n\n%-20s", lufac::simd::isa_name(lufac::simd::active_isa()).data(),
              openblas_core().c_str(), "microseconds");
  for (const Contender& contender : contenders()) std::printf("%14s", contender.name.c_str());
  std::printf("\n");
  for (const Goal& goal : all) {
    if (goal.is_shown && lead_in(times, goal.race)) print_times(times, goal.race);
  }

  std::printf("\nOur speed over the best peer's\n");
  std::vector<double> in_mean;
  for (const Goal& goal : all) {
    const std::optional<double> lead = lead_in(times, goal.race);
    if (lead && goal.is_shown) print_ratio(goal.race.name, *lead, goal.ratio);
    if (goal.in_mean) in_mean.push_back(lead.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  double mean = 1;
  for (const double ratio : in_mean) mean *= std::pow(ratio, 1 / static_cast<double>(in_mean.size()));
  if (!std::isnan(mean)) {
    print_ratio("double, every n from 8 to 128, geometric mean", mean, 2);
    print_ratio("the least of those", *std::min_element(in_mean.begin(), in_mean.end()), 1);
  }
  const std::optional<double> largest = seconds(times, {"double 2048"}, contenders().front());
  if (largest && times.contains("peak"))
    print_ratio("double 2048, over the core's peak",
                2 * std::pow(2048, 3) / 3 / *largest / (peak_flops / times.at("peak")), 0.8);
}

/// GFLOP/s at powers of two, next to them and between them, where a cliff would show.
void sweep(int argc, char** argv) {
  std::map<std::size_t, Race> races;
  for (const std::size_t n :
       {4,  5,  6,   7,   8,   9,   11,  13,  15,  16,  17,  23,  31,  32,   33,   47,   63,  64,
        65, 95, 127, 128, 129, 191, 255, 256, 257, 383, 511, 512, 767, 1023, 1024, 1535, 2048}) {
    races[n] = factor_race(n);
  }
  double peak_flops = 0;
  add("peak", [&] { peak_flops = run_at_peak(); });
  Times times = run(argc, argv, 10, 0.01);

  std::printf("\n\n# GFLOP/s\nn");
  for (const Contender& contender : contenders()) std::printf(" \"%s\"", contender.name.c_str());
  std::printf(" \"peak of the core\"\n");
  for (const auto& [n, race] : races) {
    const double flops = 2 * std::pow(static_cast<double>(n), 3) / 3;
    std::printf("%zu", n);
    for (const Contender& contender : contenders()) {
      std::printf(" %.2f", 1e-9 * flops / seconds(times, race, contender).value_or(NAN));
    }
    std::printf(" %.2f\n", 1e-9 * peak_flops / times["peak"]);
  }
}

}  // namespace
}  // namespace bench::lu

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--sweep") {
    bench::lu::sweep(argc - 1, argv + 1);
  } else {
    bench::lu::compare(argc, argv);
  }
}
