#pragma once

namespace homework {

/// The decimal digits of a run. They may fall steadily, as chaos has ever less time left to magnify an error.
struct Digits {
  int first;
  int last;

  /// When this fraction of the span is done.
  [[nodiscard]] double at(double done) const { return first + (last - first) * done; }
  /// Of Taylor's method up to there, in units of the whole span at one digit.
  [[nodiscard]] double work_until(double done) const;
};

}  // namespace homework
