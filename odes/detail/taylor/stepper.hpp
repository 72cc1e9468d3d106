#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/stepper.hpp>
#include <odes/detail/taylor/step_size.hpp>

namespace odes::detail {

/// Expands the solution once a step. The series then gives the step's length, its end and all in between.
template <Real T>
class TaylorStepper final : public Stepper<T> {
 public:
  template <class Method>
  TaylorStepper(Task<T>& task, const Method& method)
      : task_(task),
        order_(method.order),
        allowed_(task.size()),
        y_(task.size()),
        slope_(task.size()),
        f_(task.size()) {
    span_ = abs(task.problem.t_end - task.problem.t0);
    const T longest = std::min<T>(task.options.max_step.value_or(infinity<T>()), T(span_ * T(1 + 1e-9)));
    log2_ceiling_ = isfinite(longest) ? log2_size(longest) : log2_size(T(1e30));
    log2_scale_ = first_log2_scale();
  }

  Outcome start(Point<T>& point, const Start<T>& /*start*/) override {
    misled_steps_ = 0;
    return task_.first_slope(point, f_);
  }

  std::optional<T> foresee(const Point<T>& from) override {
    if (task_.options.fixed_step) return std::nullopt;
    // The scale is guessed from the last two steps. If it proves far off, the terms have lost range or
    // digits.
    const double leeway = Elastic<T> ? 1 : 8;
    for (int tries = 0; tries < most_tries && misled_steps_ < most_misled_steps; ++tries) {
      if (!expand(from, task_.direction() * from_log2(log2_scale_))) {
        if (!has_finite_start()) break;
        log2_scale_ -= bits_after_overflow;
        continue;
      }
      const double stretch =
          std::min(log2_longest_step<T>(series_, allowed_, Elastic<T> ? series_.bits : working_bits<T>()),
                   log2_ceiling_ - log2_scale_);
      if (std::abs(stretch) > leeway && tries + 1 < most_tries) {
        log2_scale_ += std::min(stretch, bits_after_overflow);
        continue;
      }
      const double taken = log2_scale_ + std::min(stretch, Elastic<T> ? spare_bits_per_order : leeway);
      const double longest = log2_scale_ + stretch;
      const double trend =
          tries > 0 ? 0 : std::clamp(longest - log2_longest_, -greatest_trend, greatest_trend);
      log2_longest_ = longest;
      log2_scale_ = std::min(longest + trend, log2_ceiling_);
      return from_log2(taken);
    }
    is_finite_ = false;
    log2_scale_ = first_log2_scale();
    return std::nullopt;
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    if (task_.options.fixed_step) expand(from, stride.h);
    if (!is_finite_) return {.status = Status::non_finite};
    h_ = stride.h;
    if (task_.options.fixed_step) {
      sum(h_, series_.order, change, {});
      return {};
    }
    // A series may lack terms of a higher order, or have lost them to underflow. So f is asked too.
    const T middle = stride.time(from.t, T(0.5));
    const double on_the_way =
        long_steps_in_a_span * abs(h_) > span_ ? defect(from, {middle - from.t, middle}, change) : 0;
    const double error = std::max(on_the_way, defect(from, stride, change));
    was_misled_ = was_misled_ || error > 1;
    return {.error = error, .error_order = 4, .greatest_growth = 1};
  }

  void accept() override { misled_steps_ = std::exchange(was_misled_, false) ? misled_steps_ + 1 : 0; }

  /// To the digits of a double, which is enough for a sketch.
  void polynomial(const T& theta, std::span<T> change) override {
    sum(theta * h_, std::min(series_.order, sketch_order), change, {}, sketch_bits);
  }

  bool side_step(const Point<T>& /*from*/, const Stride<T>& part, std::span<T> change) override {
    sum(part.h, series_.order, change, {});
    return true;
  }

  [[nodiscard]] std::size_t degree() const override { return series_.order; }

  void outline(Outline& outline) const override { series_.outline(h_, outline); }

  void diagnose(Outcome& failure) override {
    if (is_finite_ || failure.status != Status::non_finite) return;
    failure.cause += ", where f has no Taylor series, as sqrt has none at 0";
    failure.remedy = Remedy::stiff_method;
    failure.advice = suggest("use ", task_.terms().stiff_method);
  }

  [[nodiscard]] double stiffness() const override {
    return looks_stiff<T>(series_, allowed_, log2_size<T>(h_ / series_.scale)) ? 1 : 0;
  }

 private:
  static constexpr int most_tries = 24;
  /// A step that is longer than the span over this is checked in its middle as well.
  static constexpr int long_steps_in_a_span = 22;
  /// Past a zero of sqrt the series follows the other root, and so disagrees with f. After so many such steps
  /// in a row, the stepper says that f has no series.
  static constexpr int most_misled_steps = 64;
  static constexpr double greatest_trend = 0.3;
  static constexpr double bits_after_overflow = 24;
  /// For the rounding errors of all the orders together.
  static constexpr int guard_bits = 10;
  static constexpr std::size_t least_order = 6;

  static constexpr int sketch_bits = 63;

  [[nodiscard]] double first_log2_scale() const {
    return isfinite(span_) ? log2_ceiling_ - 4 : std::min(log2_ceiling_, 0.0);
  }

  /// It has a double's digits, which makes products with it cheap.
  static T from_log2(double size) {
    using std::ldexp;
    return ldexp(T(std::exp2(size - std::floor(size))), static_cast<int>(std::floor(size)));
  }

  /// Returns whether every term is finite.
  bool expand(const Point<T>& from, const T& scale) {
    // An Elastic type's precision may have fallen below the tolerances, which then follow it.
    const T& rtol = task_.options.rtol;
    const T loosening = Elastic<T> && rtol > 0 ? std::max<T>(T(1), epsilon<T>() / rtol) : T(1);
    T finest = infinity<T>();
    T largest = 1;
    for (std::size_t i = 0; i < task_.size(); ++i) {
      finest = std::min<T>(finest, task_.given_atol()[i]);
      if (!task_.options.own_atol) largest = std::max<T>(largest, abs(from.y[i]));
    }
    const T relative = task_.options.fixed_step ? T(0) : T(loosening * std::max<T>(rtol, finest / largest));
    const int bits = static_cast<int>(std::clamp<double>(-log2_size(relative), 0, working_bits<T>()));
    series_.scale = scale;
    series_.bits = bits + guard_bits;
    series_.order = order_ ? static_cast<std::size_t>(*order_)
                           : std::max(static_cast<std::size_t>(bits / bits_per_order<T> + 2), least_order);
    task_.stats.f_calls += series_.order;
    task_.equations->expand(task_.confined(from.t), from.y, series_);

    for (std::size_t i = 0; i < task_.size(); ++i) {
      const std::span<const T> terms = series_.of(i);
      allowed_[i] =
          loosening * task_.tolerance(i, std::max<T>({abs(terms[0]), abs(terms[1]), abs(terms[2])}));
    }
    return is_finite_ = all_finite<T>(series_.coefficients);
  }

  /// Whether it can be overflow that has spoilt the terms, which an infinite slope does from the first.
  [[nodiscard]] bool has_finite_start() const {
    for (std::size_t i = 0; i < task_.size(); ++i) {
      if (!all_finite(series_.of(i).first(3))) return false;
    }
    return true;
  }

  /// The change over h by Horner's rule and, if there is room for it, h times the slope there.
  void sum(const T& h, std::size_t order, std::span<T> change, std::span<T> slope,
           int most_bits = std::numeric_limits<int>::max()) const {
    Precision<T> precision(std::min(most_bits, series_.bits));
    const T s = h / series_.scale;
    std::fill(change.begin(), change.end(), T(0));
    std::fill(slope.begin(), slope.end(), T(0));
    for (std::size_t k = order; k > 0; --k) {
      precision.set(std::min(most_bits, series_.bits_of_order[k]));
      for (std::size_t i = 0; i < change.size(); ++i) {
        change[i] = (change[i] + series_.of(i)[k]) * s;
        if (!slope.empty()) slope[i] = slope[i] * s + change[i];
      }
    }
  }

  /// By how much the polynomial misses the equations at the end of the part, over what truncation explains.
  double defect(const Point<T>& from, const Stride<T>& part, std::span<T> change) {
    sum(part.h, series_.order, change, slope_);
    for (std::size_t i = 0; i < y_.size(); ++i) y_[i] = from.y[i] + change[i];
    task_.f(part.t_end, y_, f_);
    double worst = 0;
    for (std::size_t i = 0; i < y_.size(); ++i) {
      const T miss = abs(part.h * f_[i] - slope_[i]);
      if (miss == 0) continue;
      const T explained =
          truncation_margin * T(series_.order) * std::max<T>(allowed_[i], task_.tolerance(i, abs(y_[i]))) +
          rounding_margin * epsilon<T>() * (abs(y_[i]) + abs(slope_[i]));
      worst = isfinite(miss) ? std::max(worst, static_cast<double>(T(miss / explained))) : INFINITY;
    }
    return worst;
  }

  Task<T>& task_;
  std::optional<int> order_;
  T span_;
  double log2_ceiling_;
  double log2_scale_;
  double log2_longest_ = 0;  // that the last series allowed
  Expansion<T> series_;
  bool is_finite_ = true;
  bool was_misled_ = false;
  int misled_steps_ = 0;
  T h_ = 0;
  std::vector<T> allowed_, y_, slope_, f_;
};

}  // namespace odes::detail
