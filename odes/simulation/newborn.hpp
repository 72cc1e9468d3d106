#pragma once

#include <cmath>
#include <list>
#include <optional>

namespace odes::simulation {

/// A value that rises from 0 may have no right digit at first: x'' = 1 leaves x at 0 in Euler's first step.
/// Until it turns back, it is judged by the size to which it rises, as long as its relative error falls
/// meanwhile.
class Newborn {
 public:
  /// One that starts elsewhere is only newborn until it is first right.
  explicit Newborn(bool starts_at_zero) : starts_at_zero_(starts_at_zero) {}

  /// `allowed` is the gap that its size so far permits, and `since` the last time that was judged. Returns
  /// false once an excess can no longer be made good.
  bool add(double since, double value, double peak, double gap, double allowed) {
    if (debts_.empty() || gap <= least_excess_ * allowed) {
      least_excess_ = std::fmax(gap / allowed, 1);
      while (!debts_.empty() && debts_.front().gap <= allowed) debts_.pop_front();
    }
    if (gap > allowed && (debts_.empty() || gap > debts_.back().gap))
      debts_.push_back({since, gap_step * gap});
    is_grown_ =
        is_grown_ || (debts_.empty() && peak > allowed && (!starts_at_zero_ || 2 * std::abs(value) < peak));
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

  bool starts_at_zero_;
  bool is_grown_ = false;
  std::list<Debt> debts_;
  double least_excess_ = 1;  // of a gap over what was allowed, since the first debt
};

}  // namespace odes::simulation
