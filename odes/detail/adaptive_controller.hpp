#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <odes/detail/controller.hpp>

namespace odes::detail {

/// A guess at the first step from two values of f (Hairer, Norsett and Wanner, Solving ODEs I, II.4).
template <Real T>
T guess_first_step(Task<T>& task, const Point<T>& start) {
  T span = abs(task.problem.t_end - start.t);
  // Short steps magnify rounding in variables of a higher index, so there the step is found from above.
  if (task.highest_index() > 1) return span;
  if (!task.problem.mass.is_identity()) return std::min<T>(span / 100, T(1e-3));  // f is not y' there

  const auto norm = [&](const std::vector<T>& v) {
    T largest = 0;
    for (std::size_t i = 0; i < v.size(); ++i) {
      const T tolerance = task.tolerance(i, abs(start.y[i]));
      if (tolerance > 0) largest = std::max<T>(largest, abs(v[i]) / tolerance);
    }
    return largest;
  };
  std::vector<T> f0(task.size());
  std::vector<T> f1(task.size());
  std::vector<T> y1(task.size());
  task.f(start.t, start.y, f0);
  const T size = norm(start.y);
  const T slope = norm(f0);
  const T probe = std::min<T>(span / 2, size < 1e-5 || slope < 1e-5 ? T(1e-6) : T(size / slope / 100));

  const T h = task.direction() * probe;
  for (std::size_t i = 0; i < y1.size(); ++i) y1[i] = start.y[i] + h * f0[i];
  task.f(start.t + h, y1, f1);
  for (std::size_t i = 0; i < f1.size(); ++i) f1[i] -= f0[i];
  const T rate = std::max<T>(slope, norm(f1) / probe);
  return rate > 0 && isfinite(rate) ? std::min<T>(100 * probe, pow(T(100 * rate), T(-0.2))) : probe;
}

/// Keeps the estimated error near the tolerance. The next step is the shorter of the classical choice and
/// Gustafsson's prediction from the last two errors (Hairer and Wanner, Solving ODEs II, IV.8).
template <Real T>
class AdaptiveController final : public Controller<T> {
 public:
  AdaptiveController(Task<T>& task, const Point<T>& start)
      : t_end_(task.problem.t_end),
        direction_(task.direction()),
        longest_(task.options.max_step.value_or(abs(t_end_ - start.t))),
        size_(task.options.first_step ? *task.options.first_step : guess_first_step(task, start)) {}

  Stride<T> propose(const T& t) override {
    size_ = std::min<T>(std::max<T>(size_, shortest_step(t)), longest_);
    const T remaining = abs(t_end_ - t);
    if (remaining <= size_ || remaining <= std::min<T>(size_ * T(1.01), longest_)) {
      size_ = remaining;
      return {t_end_ - t, t_end_};
    }
    if (remaining < size_ * T(1.25)) size_ = remaining / 2;  // leave no sliver
    const T t_next = t + direction_ * size_;
    return {t_next - t, t_next};
  }

  Verdict judge(const T& t, const Attempt& attempt) override {
    const double error = std::max(attempt.error, 1e-100);
    const double exponent = 1.0 / attempt.error_order;
    const double classical = safety * attempt.caution * std::pow(error, -exponent);
    if (attempt.status != Status::success || !(error <= 1)) {
      if (size_ <= shortest_step(t) || attempt.status == Status::invalid_input) return Verdict::give_up;
      const bool measured = attempt.status == Status::success && classical > least_factor;
      const bool nearly = attempt.status == Status::no_convergence && last_order_ != 0;
      // A second rejection shows that the error does not fall at its order.
      size_ *= T(measured ? std::min(classical, just_rejected_ ? 0.5 : 1) : nearly ? 0.5 : least_factor);
      if (nearly) leeway_ = 0.03;
      just_rejected_ = true;
      return Verdict::retry;
    }

    double factor = classical;
    if (attempt.error_order == last_order_) {
      const double trend = static_cast<double>(size_ / last_size_) * std::pow(last_error_ / error, exponent);
      factor *= std::min(trend, 1.0);
    }
    factor = std::min({factor, attempt.greatest_growth, 1 + leeway_});
    leeway_ = std::min(1.4 * leeway_, greatest_factor);
    factor = std::clamp(factor, least_factor, just_rejected_ ? 1.0 : greatest_factor);
    last_order_ = attempt.error_order;
    last_error_ = std::max(error, 0.01);
    last_size_ = size_;
    just_rejected_ = false;
    if (!(attempt.prefers_same_step && factor >= 0.95 && factor <= 1.2)) size_ *= T(factor);
    return Verdict::accept;
  }

 private:
  static constexpr double safety = 0.9;
  static constexpr double least_factor = 0.2;
  static constexpr double greatest_factor = 8;

  T t_end_;
  T direction_;
  T longest_;
  T size_;
  T last_size_ = 0;
  double last_error_ = 0;
  /// After a failure to converge, growth resumes gently, or the same failure would soon recur.
  double leeway_ = greatest_factor;
  int last_order_ = 0;
  bool just_rejected_ = false;
};

}  // namespace odes::detail
