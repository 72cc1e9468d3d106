#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <odes/simulation/request.hpp>

namespace odes::simulation {

/// Two states are the same while the Judge finds them within this.
inline constexpr double horizon_bound = 1e-3;

/// The one measure of how far two states lie apart: for the horizon, a sweep's repeats and a user's table.
class Judge {
 public:
  /// An angle is measured in radians, and a size against its largest so far, or against `unit` if that is
  /// larger.
  explicit Judge(std::vector<Variable> variables, double unit = 1)
      : variables_(std::move(variables)), scales_(variables_.size(), unit) {}

  /// The largest over the judged variables. Call it in the order of time. Values that are both not finite
  /// agree.
  double difference(State truth, State other) {
    double largest = 0;
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      if (variables_[i].judged == Variable::Judged::not_at_all) continue;
      if (!std::isfinite(truth[i]) && !std::isfinite(other[i])) continue;
      scales_[i] =
          variables_[i].judged == Variable::Judged::as_angle ? 1 : std::max(scales_[i], std::abs(truth[i]));
      const double gap = std::abs(truth[i] - other[i]) / scales_[i];
      if (std::isnan(gap)) return INFINITY;
      largest = std::max(largest, gap);
    }
    return largest;
  }

 private:
  std::vector<Variable> variables_;
  std::vector<double> scales_;
};

}  // namespace odes::simulation
