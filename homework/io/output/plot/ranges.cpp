#include "homework/io/output/plot/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace homework {

Range at_least(Range range, double length) {
  const double extra = std::max(0.0, length - range.length()) / 2;
  return {range.min - extra, range.max + extra};
}

Range range_of(const Axis& axis, const std::vector<Series>& series, std::vector<double> Series::*coordinate,
               double margin) {
  const auto scaled = [&](double value) { return axis.log ? std::log10(value) : value; };
  Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  for (const Series& one : series) {
    for (const double value : one.*coordinate) {
      const double place = scaled(value);
      if (std::isfinite(place)) range = {std::min(range.min, place), std::max(range.max, place)};
    }
  }
  if (axis.min) range.min = scaled(*axis.min);
  if (axis.max) range.max = scaled(*axis.max);
  if (range.min > range.max) range = axis.log ? Range{-17, -15} : Range{0, 0};

  // Ticks need room to differ, in the digits that are printed.
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  range = at_least(range, axis.log ? 1 : size < 1e-290 ? 2 : size * 1e-6);
  range = at_least(range, range.length() * (1 + 2 * margin));
  const Range chosen{axis.min ? scaled(*axis.min) : range.min, axis.max ? scaled(*axis.max) : range.max};
  if (chosen.length() > 0 && std::isfinite(chosen.length())) range = chosen;
  if (!axis.log) return range;
  return {std::pow(10, std::max(range.min, -300.0)), std::pow(10, std::min(range.max, 300.0))};
}

}  // namespace homework
