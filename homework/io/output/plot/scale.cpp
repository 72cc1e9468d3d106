#include "homework/io/output/plot/scale.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace homework {
namespace {

constexpr std::size_t fewest_ticks = 3;

Tick plain_tick(double value) { return {fmt::format("{:.9g}", value), value}; }

}  // namespace

Range range_of(const Axis& axis, const std::vector<Series>& series, std::vector<double> Series::*coordinate,
               double margin) {
  const auto scaled = [&](double value) { return axis.log ? std::log10(value) : value; };
  Range range{HUGE_VAL, -HUGE_VAL};
  for (const Series& one : series) {
    for (const double value : one.*coordinate) {
      const double place = scaled(value);
      if (std::isfinite(place)) range.include(place);
    }
  }
  if (axis.min) range.min = scaled(*axis.min);
  if (axis.max) range.max = scaled(*axis.max);
  if (range.min > range.max) range = axis.log ? Range{-17, -15} : Range{0, 0};

  // Ticks need room to differ, in the digits that are printed.
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  const double least_decades = range.length() > 1e-6 ? 0 : 1;
  range = at_least(range, axis.log ? least_decades : size < 1e-290 ? 2 : size * 1e-6);
  range = at_least(range, range.length() * (1 + 2 * margin));
  const Range chosen{axis.min ? scaled(*axis.min) : range.min, axis.max ? scaled(*axis.max) : range.max};
  if (chosen.length() > 0 && std::isfinite(chosen.length())) range = chosen;
  if (!axis.log) return range;
  return {std::pow(10, std::max(range.min, -300.0)), std::pow(10, std::min(range.max, 300.0))};
}

std::vector<Tick> log_ticks(Range range) {
  range = {range.min * (1 - 1e-9), range.max * (1 + 1e-9)};
  const auto first = static_cast<int>(std::ceil(std::log10(range.min)));
  const auto last = static_cast<int>(std::floor(std::log10(range.max)));
  const int stride = (last - first) / 8 + 1;
  std::vector<Tick> ticks;
  for (int power = first; power <= last; ++power) {
    if (power % stride == 0) ticks.push_back({fmt::format("10^{{{}}}", power), std::pow(10, power)});
  }
  if (ticks.size() >= fewest_ticks) return ticks;

  ticks.clear();
  for (int power = first - 1; power <= last; ++power) {
    for (const double digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, power);
      if (range.min <= value && value <= range.max) ticks.push_back(plain_tick(value));
    }
  }
  if (ticks.size() >= fewest_ticks) return ticks;

  ticks.clear();
  const double longest = range.length() / fewest_ticks;
  const double unit = std::pow(10, std::floor(std::log10(longest)));
  const double step = unit * (longest >= 5 * unit ? 5 : longest >= 2 * unit ? 2 : 1);
  for (int k = 0; (std::ceil(range.min / step) + k) * step <= range.max; ++k)
    ticks.push_back(plain_tick((std::ceil(range.min / step) + k) * step));
  return ticks;
}

double tick_letters(const Axis& axis, Range range) {
  if (axis.log) {
    std::size_t letters = 4;
    for (const Tick& tick : log_ticks(range)) {
      if (!tick.label.ends_with('}')) letters = std::max(letters, tick.label.size());
    }
    return static_cast<double>(letters);
  }
  const double step = std::pow(10, std::floor(std::log10(range.length() / 5)));
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  return static_cast<double>(fmt::format("-{:.9g}", (2 * std::ceil(size / step / 2) + 1) * step).size());
}

}  // namespace homework
