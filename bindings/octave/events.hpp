// odeset's Events as the library's events.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include <odes/event.hpp>

#include "values.hpp"

namespace bindings::octave {

/// Octave's one event function gives every g at once, so the last point's values are kept.
class EventValues {
 public:
  explicit EventValues(const mxArray* function) : function_(function) {}

  double at(std::size_t k, double t, std::span<const double> y) {
    if (t != t_ || !std::equal(y.begin(), y.end(), y_.begin(), y_.end())) {
      values_ = to_vector(call(function_, t, y).get());
      t_ = t;
      y_.assign(y.begin(), y.end());
    }
    return values_.at(k);
  }

 private:
  const mxArray* function_;
  double t_ = 0;
  std::vector<double> y_;
  std::vector<double> values_;
};

/// A value such as `y < 0.5` rests at zero, and ode45 reports both its coming and its going. So after the
/// start a zero counts as lying just across from the first value that was not zero.
class RestingZero {
 public:
  double operator()(double value, bool is_start) {
    constexpr double just_across = 1e-150;
    if (is_start && value == 0) return 0;
    if (side_ == 0) {
      side_ = value < 0 ? -1 : 1;
      is_guess_ = value == 0;
    }
    if (value < 0 && is_guess_) {
      throw std::invalid_argument(
          "a value of Events rested at 0 and then became negative; make it cross 0 at the event, or change "
          "its sign");
    }
    is_guess_ = is_guess_ && value == 0;
    return value != 0 ? value : -side_ * just_across;
  }

 private:
  int side_ = 0;
  bool is_guess_ = false;
};

inline std::vector<odes::Event<double>> read_events(const mxArray* request) {
  const auto values = std::make_shared<EventValues>(field(request, "events"));
  const std::vector<double> terminal = to_vector(field(request, "terminal"));
  const std::vector<double> direction = to_vector(field(request, "direction"));
  const double t0 = numbers(field(request, "tspan"))[0];
  std::vector<odes::Event<double>> events;
  for (std::size_t k = 0; k < terminal.size(); ++k) {
    const auto g = [values, k, t0, zero = std::make_shared<RestingZero>()](
                       double t, std::span<const double> y) { return (*zero)(values->at(k, t, y), t == t0); };
    events.push_back({.g = g, .stop_after = terminal[k] != 0 ? 1U : 0U});
    if (direction.at(k) > 0) events.back().direction = odes::Direction::rising;
    if (direction.at(k) < 0) events.back().direction = odes::Direction::falling;
  }
  return events;
}

}  // namespace bindings::octave
