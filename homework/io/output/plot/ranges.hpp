// We choose the axes' ranges, as gnuplot gives up on data that is empty, constant, or zero on a log axis.
#pragma once

#include <vector>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

struct Range {
  double min;
  double max;

  [[nodiscard]] double length() const { return max - min; }
};

/// A range that is never empty, around one coordinate of all the panel's series. `margin` is the fraction of
/// room left at each end.
[[nodiscard]] Range range_of(const Axis& axis, const std::vector<Series>& series,
                             std::vector<double> Series::*coordinate, double margin);

/// Widens a range about its centre.
[[nodiscard]] Range at_least(Range range, double length);

}  // namespace homework
