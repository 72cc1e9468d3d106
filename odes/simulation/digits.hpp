#pragma once

namespace odes::simulation {

/// The decimal digits of a run. They may fall steadily, as chaos has ever less time left to magnify an error.
struct Digits {
  int first;
  int last;

  /// When this fraction of the span is done.
  [[nodiscard]] double at(double done) const { return first + (last - first) * done; }
  /// The work of Taylor's method up to there. The whole span in one digit would take about 1.
  [[nodiscard]] double work_until(double done) const;
};

}  // namespace odes::simulation
