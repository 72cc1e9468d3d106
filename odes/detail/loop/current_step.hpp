#pragma once

#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <odes/detail/point.hpp>
#include <odes/detail/stepper.hpp>
#include <odes/step.hpp>

namespace odes::detail {

/// The step in hand. Saving, events and the observer ask it for the state at a time.
template <Real T>
class CurrentStep final : public Step<T> {
 public:
  CurrentStep(const Problem<T>& problem, Stepper<T>& stepper)
      : stepper_(stepper),
        sum_(problem.period, problem.y0.size()),
        start_(problem.t0, problem.y0),
        end_(start_),
        inside_(start_),
        change_(problem.y0.size()) {
    sum_.reduce(end_);
  }

  /// Where the run stands: the end of the last accepted step.
  [[nodiscard]] Point<T>& end() { return end_; }
  [[nodiscard]] const Point<T>& start() const { return start_; }

  /// Tries a step from end(), which moves only if accept() follows.
  Attempt attempt(const Stride<T>& stride) {
    h_ = stride.h;
    Attempt result = stepper_.attempt(end_, stride, change_);
    if (result.status != Status::success) return result;
    inside_.t = stride.t_end;
    sum_.advance(end_, change_, inside_);
    if (!all_finite<T>(inside_.unwrapped)) result.status = Status::non_finite;
    return result;
  }

  void accept() {
    stepper_.accept();
    swap(start_, end_);
    swap(end_, inside_);
  }

  /// Moves on to a time that only rounding sets apart from the present one.
  void skip_to(const T& t) { end_.t = t; }

  /// Ends the step early, at t.
  void cut(const T& t) { end_ = point_at(t); }

  /// Replaces the state at the step's end.
  void assign(std::span<const T> y) { sum_.assign(y, end_); }

  /// The state at a time of the step, until the next call.
  const Point<T>& point_at(const T& t) const {
    if (t == end_.t) return end_;
    return t == start_.t ? start_ : point_after({t - start_.t, t});
  }

  /// The state this far through the step.
  const Point<T>& point_at_fraction(const T& fraction) const {
    const Stride<T> whole{end_.t - start_.t, end_.t};
    return fraction == 1 ? end_ : point_after({fraction * whole.h, whole.time(start_.t, fraction)});
  }

  /// A cheap version of point_at, good for finding roughly where something happens.
  const Point<T>& sketch_at(const T& t) const {
    stepper_.polynomial((t - start_.t) / h_, change_);
    return changed(t);
  }

  [[nodiscard]] T t_start() const override { return start_.t; }
  [[nodiscard]] T t() const override { return end_.t; }
  [[nodiscard]] std::span<const T> y() const override { return end_.unwrapped; }
  [[nodiscard]] std::span<const T> y_reduced() const override { return end_.y; }
  [[nodiscard]] std::vector<T> at(const T& t) const override { return point_at(inside(t)).unwrapped; }
  [[nodiscard]] std::vector<T> polynomial_at(const T& t) const override {
    return sketch_at(inside(t)).unwrapped;
  }

 private:
  const T& inside(const T& t) const {
    if (std::min(start_.t, end_.t) <= t && t <= std::max(start_.t, end_.t)) return t;
    throw std::out_of_range("Step: the time is outside the step");
  }

  const Point<T>& point_after(const Stride<T>& part) const {
    if (!stepper_.side_step(start_, part, change_)) stepper_.polynomial(part.h / h_, change_);
    return changed(part.t_end);
  }

  const Point<T>& changed(const T& t) const {
    inside_.t = t;
    sum_.advance(start_, change_, inside_);
    return inside_;
  }

  Stepper<T>& stepper_;
  CompensatedSum<T> sum_;
  T h_ = 0;
  Point<T> start_;
  Point<T> end_;
  mutable Point<T> inside_;
  mutable std::vector<T> change_;
};

}  // namespace odes::detail
