#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>

#include <fmt/format.h>

#include <lufac/lu.hpp>
#include <lufac/textbook.hpp>

#include "homework/assignment/studies/power_law.hpp"
#include "homework/assignment/studies/studies.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework {
namespace {

/// The textbook loops would take many seconds beyond it.
constexpr std::size_t largest_for_textbook = 1024;

struct Timed {
  const char* key;
  const char* title;
  /// The count of operations is operations * n^power.
  double operations;
  int power;
};
constexpr std::array<Timed, 3> timed{{{"textbook", "LUfac, textbook loops", 2.0 / 3, 3},
                                      {"LUfac", "LUfac, tuned", 2.0 / 3, 3},
                                      {"solves", "Lsolve and Usolve", 2, 2}}};

/// The shortest of several tries, each on a fresh copy, as other work on the machine can only add time.
template <class Data, std::invocable<Data&> Work>
double least_seconds(const Data& data, Work work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds long_enough(50);
  Clock::duration least = Clock::duration::max();
  const Clock::time_point first = Clock::now();
  for (int tries = 0; tries < 2 || Clock::now() - first < long_enough; ++tries) {
    Data copy = data;
    const Clock::time_point start = Clock::now();
    work(copy);
    least = std::min(least, Clock::now() - start);
  }
  return std::chrono::duration<double>(least).count();
}

std::array<double, timed.size()> seconds_for(std::size_t n) {
  using Matrix = lufac::Matrix<double>;
  Matrix A = grading::random_matrix<double>(n, n, n);
  std::vector<std::size_t> p(n);
  const auto factor = [&](Matrix& LU) { static_cast<void>(lufac::LUfac(LU, p)); };
  const double textbook =
      n > largest_for_textbook ? NAN : least_seconds(A, [&](Matrix& LU) { lufac::textbook::LUfac(LU, p); });
  const double tuned = least_seconds(A, factor);
  factor(A);
  return {textbook, tuned, least_seconds(std::vector<double>(n, 1.0), [&](std::vector<double>& b) {
            static_cast<void>(lufac::Lsolve(A, p, b));
            static_cast<void>(lufac::Usolve(A, b));
          })};
}

/// Over the larger half of the sizes, where the leading term rules.
double power_of(const Series& times) {
  const auto count = static_cast<std::ptrdiff_t>(std::min(times.x.size(), times.x.size() / 2 + 1));
  return fitted_power({times.x.end() - count, times.x.end()}, {times.y.end() - count, times.y.end()});
}

}  // namespace

Study time_lu(const std::vector<std::size_t>& sizes, const Output& output) {
  CsvWriter csv(output.file("lu_times.csv"), "n,textbook,LUfac,solves");
  csv.open();
  std::array<Series, timed.size()> curves;
  for (const std::size_t n : sizes) {
    const auto seconds = seconds_for(n);
    csv.row({static_cast<double>(n), seconds[0], seconds[1], seconds[2]});
    for (std::size_t k = 0; k < timed.size(); ++k) {
      if (seconds[k] > 0) curves[k].add(static_cast<double>(n), seconds[k]);
    }
  }
  csv.commit();

  Study study;
  std::vector<Series> laws;
  Panel panel{.x = {.label = "n", .log = true}, .y = {.label = "time (s)", .log = true}};
  for (std::size_t k = 0; k < timed.size(); ++k) {
    const Series& curve = curves[k];
    if (curve.x.size() < 2) continue;
    const double n = curve.x.back();
    const double seconds = curve.y.back();
    const double power = power_of(curve);
    const double gflops = timed[k].operations * std::pow(n, timed[k].power) / seconds / 1e9;
    study.summary.say(
        fmt::format("{:<23} grows as n^{:.2f} (operations: n^{}); n = {} takes {:.3g} s, at {:.3g} GFLOP/s\n",
                    timed[k].title, power, timed[k].power, n, seconds, gflops));
    study.summary.set(
        timed[k].key,
        Fields{
            {"power", power}, {"n", static_cast<std::size_t>(n)}, {"seconds", seconds}, {"gflops", gflops}});
    panel.series.push_back({fmt::format("{}: slope {:.2f}", timed[k].title, power), curve.x, curve.y,
                            Style::line_with_markers, colour::cycle(k)});
    laws.push_back({fmt::format("the law n{}", timed[k].power == 3 ? "³" : "²"),
                    {curve.x[0], n},
                    {seconds * std::pow(curve.x[0] / n, timed[k].power), seconds},
                    Style::dashed,
                    colour::cycle(k)});
  }
  panel.series.insert(panel.series.end(), laws.begin(), laws.end());
  study.figures = {{"lu_times",
                    "The cost of LU factorization",
                    "Random n × n matrices; the least of several tries",
                    {panel}}};
  return study;
}

}  // namespace homework
