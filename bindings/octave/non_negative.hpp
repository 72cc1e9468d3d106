// odeset's NonNegative.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <bindings/sparsity.hpp>

namespace bindings::octave {

/// Keeps variables from falling below zero: there, y' = max(f, 0).
///
/// An implicit method finds no step across that jump of y'. So a variable falls freely, while f sees it as
/// zero, until an event finds it one absolute tolerance below. It is then held just under zero until f pushes
/// it up. Noise within the tolerance thus causes no event, and `raised` takes it out of the results.
class NonNegative {
 public:
  /// The variables count from 1.
  NonNegative(std::span<const double> variables, const odes::Tolerance<double>& atol) {
    for (const double number : variables) {
      const auto i = static_cast<std::size_t>(number) - 1;
      const bool has_atol = atol.values().size() == 1 || i < atol.values().size();  // or the run is refused
      bounds_.push_back({i, std::max(has_atol ? atol[i] : 0, least_slack)});
    }
  }
  NonNegative(const NonNegative&) = delete;
  NonNegative& operator=(const NonNegative&) = delete;

  /// Changes f and the Jacobian, if there is one, and adds an event after the others. They refer to this
  /// object.
  void restrain(odes::Problem<double>& problem, ListedJacobian::Lister& jacobian) {
    if (bounds_.empty()) return;
    f_ = std::move(problem.f);
    direction_ = problem.t_end < problem.t0 ? -1 : 1;
    is_held_.assign(problem.y0.size(), false);
    problem.f = [this](double t, std::span<const double> y, std::span<double> dy) {
      f_(t, raised(y), dy);
      for (const auto& [i, slack] : bounds_) {
        if (is_held_[i] && y[i] <= slack && is_down(dy[i])) dy[i] = 0;
      }
    };
    problem.events.push_back({.g = [this](double /*t*/, std::span<const double> y) { return clearance(y); },
                              .direction = odes::Direction::falling,
                              .action = [this](double t, std::span<double> y) { hold(t, y); }});
    if (!jacobian) return;
    jacobian = [this, list = std::move(jacobian)](double t, std::span<const double> y) {
      std::vector<Entry> entries = list(t, raised(y));
      std::erase_if(entries, [&](const Entry& entry) { return is_held_[entry.row]; });
      return entries;
    };
  }

  /// Call it at the end of each step. It also holds a variable that has come to rest below zero by itself, as
  /// Newton's iteration converges badly on the corner that f has there.
  void review(double t, std::span<const double> y) {
    std::vector<double> slope;
    for (const Bound& bound : bounds_) {
      const std::size_t i = bound.i;
      if (y[i] < 0 && slope.empty()) slope = free_slope(t, y);
      is_held_[i] = y[i] < 0 && (slope[i] == 0 || (is_held_[i] && is_down(slope[i])));
    }
  }

  [[nodiscard]] std::vector<double> raised(std::span<const double> y) const {
    std::vector<double> state(y.begin(), y.end());
    for (const Bound& bound : bounds_) state[bound.i] = std::max(state[bound.i], 0.0);
    return state;
  }

  /// Those that the solver does not know of.
  [[nodiscard]] std::uint64_t f_calls() const { return f_calls_; }

 private:
  struct Bound {
    std::size_t i;
    double slack;
  };

  /// With no absolute tolerance, a variable at zero must still lie above the event's root.
  static constexpr double least_slack = 1e-150;
  /// In tolerances: too little to matter, and too much for rounding to lift a held variable above zero.
  static constexpr double resting_depth = 0.01;

  [[nodiscard]] bool is_down(double slope) const { return direction_ * slope < 0; }

  [[nodiscard]] double clearance(std::span<const double> y) const {
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [i, slack] : bounds_) least = std::min(least, y[i] + slack);
    return least;
  }

  void hold(double t, std::span<double> y) {
    const std::vector<double> slope = free_slope(t, y);
    for (const auto& [i, slack] : bounds_) {
      if (y[i] >= 0) continue;
      is_held_[i] = is_down(slope[i]);
      y[i] = is_held_[i] ? -resting_depth * slack : 0;
    }
  }

  std::vector<double> free_slope(double t, std::span<const double> y) {
    std::vector<double> slope(y.size());
    f_(t, raised(y), slope);
    ++f_calls_;
    return slope;
  }

  std::vector<Bound> bounds_;
  std::vector<bool> is_held_;  // for every variable
  decltype(odes::Problem<double>::f) f_;
  double direction_ = 1;  // of time
  std::uint64_t f_calls_ = 0;
};

}  // namespace bindings::octave
