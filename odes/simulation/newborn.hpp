#pragma once

#include <cmath>
#include <list>
#include <optional>

namespace odes::simulation {

/// A value that rises from 0 has no right digit at first under a method of low order: x'' = 1 leaves x at 0
/// in Euler's first step. Until it first has them, or turns back, it is judged by the size to which it rises.
class Newborn {
 public:
  /// `allowed` is the gap that its size so far permits, and `since` the last time that was judged. Returns
  /// false once an excess can no longer be made good.
  bool add(double since, double value, double peak, double gap, double allowed) {
    while (!debts_.empty() && debts_.front().gap <= allowed) debts_.pop_front();
    if (gap > allowed && (debts_.empty() || gap > debts_.back().gap))
      debts_.push_back({since, gap_step * gap});
    is_grown_ = is_grown_ || 2 * std::abs(value) < peak || (debts_.empty() && peak > allowed);
    return debts_.empty() || !is_grown_;
  }

  /// The time up to which it has been right, if it has not been so throughout.
  [[nodiscard]] std::optional<double> right_until() const {
    return debts_.empty() ? std::nullopt : std::optional(debts_.front().since);
  }

 private:
  /// One debt stands for all gaps within this factor.
  static constexpr double gap_step = 1.02;

  struct Debt {
    double since;
    double gap;
  };

  std::list<Debt> debts_;
  bool is_grown_ = false;
};

}  // namespace odes::simulation
