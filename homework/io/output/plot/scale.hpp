// The range of an axis, and its ticks.
#pragma once

#include <string>
#include <vector>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

/// A range that is never empty, around one coordinate of the series. `margin` is the fraction of room left
/// at each end. Left to itself, gnuplot gives up on data that is empty, constant, or zero on a log axis.
[[nodiscard]] Range range_of(const Axis& axis, const std::vector<Series>& series,
                             std::vector<double> Series::*coordinate, double margin);

struct Tick {
  /// In gnuplot's enhanced text.
  std::string label;
  double value;
};

/// The roundest numbers that give a few ticks. We choose them, since gnuplot 6 gives its own ticks on a
/// logarithmic axis the wrong labels.
[[nodiscard]] std::vector<Tick> log_ticks(Range range);

/// About how long the longest tick label is.
[[nodiscard]] double tick_letters(const Axis& axis, Range range);

}  // namespace homework
