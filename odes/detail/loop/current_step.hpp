#pragma once

#include <array>
#include <numbers>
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
    tangent_.clear();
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

  /// Takes a step to t along a straight line, without the stepper.
  void coast(const T& t, std::vector<T> slope) {
    tangent_ = std::move(slope);
    start_ = end_;
    h_ = t - start_.t;
    end_ = point_after({h_, t});
  }
  [[nodiscard]] bool has_coasted() const { return !tangent_.empty(); }
  [[nodiscard]] std::size_t degree() const { return has_coasted() ? 1 : stepper_.degree(); }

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
    polynomial((t - start_.t) / h_);
    return changed(t);
  }

  /// Has the lookout bound the step.
  void show_to(Lookout& lookout) const {
    Outline& outline = lookout.outline();
    outline.t = static_cast<double>(start_.t);
    outline.h = static_cast<double>(h_);
    outline.degree = 0;
    if (!has_coasted()) stepper_.outline(outline);
    if (outline.degree == 0) interpolate(outline);
    for (std::size_t i = 0; i < change_.size(); ++i)
      outline.coefficients[i * (outline.degree + 1)] = static_cast<double>(start_.unwrapped[i]);
    lookout.look();
  }

  /// The time at theta of the step as it was taken.
  [[nodiscard]] T time_at(double theta) const { return Stride<T>{h_, end_.t}.time(start_.t, T(theta)); }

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

  /// Newton's divided differences at Chebyshev points, and then his form multiplied out (Bjorck and Pereyra,
  /// Mathematics of Computation 24, 1970).
  void interpolate(Outline& outline) const {
    constexpr std::size_t highest_degree = 10;  // beyond which rounding would spoil the terms
    const std::size_t d = outline.degree = std::clamp<std::size_t>(degree(), 1, highest_degree);
    std::array<double, highest_degree + 1> nodes{};
    outline.coefficients.assign(change_.size() * (d + 1), 0);
    for (std::size_t k = 1; k <= d; ++k) {
      nodes[k] = (1 - std::cos(std::numbers::pi * static_cast<double>(k) / static_cast<double>(d))) / 2;
      polynomial(T(nodes[k]));
      for (std::size_t i = 0; i < change_.size(); ++i)
        outline.coefficients[i * (d + 1) + k] = static_cast<double>(change_[i]);
    }
    for (std::size_t i = 0; i < change_.size(); ++i) {
      double* const c = &outline.coefficients[i * (d + 1)];
      for (std::size_t k = 1; k <= d; ++k) {
        for (std::size_t j = d; j >= k; --j) c[j] = (c[j] - c[j - 1]) / (nodes[j] - nodes[j - k]);
      }
      for (std::size_t k = d; k-- > 1;) {
        for (std::size_t j = k; j < d; ++j) c[j] -= nodes[k] * c[j + 1];
      }
    }
  }

  const Point<T>& point_after(const Stride<T>& part) const {
    if (has_coasted() || !stepper_.side_step(start_, part, change_)) polynomial(part.h / h_);
    return changed(part.t_end);
  }

  void polynomial(const T& theta) const {
    if (!has_coasted()) return stepper_.polynomial(theta, change_);
    for (std::size_t i = 0; i < change_.size(); ++i) change_[i] = theta * h_ * tangent_[i];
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
  std::vector<T> tangent_;
};

}  // namespace odes::detail
