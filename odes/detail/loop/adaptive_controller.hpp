#pragma once

#include <algorithm>
#include <cmath>

#include <odes/detail/limits.hpp>
#include <odes/detail/loop/controller.hpp>

namespace odes::detail {

/// Keeps the estimated error near the tolerance. The next step is the shorter of the classical choice and
/// Gustafsson's prediction from the last two errors (Hairer and Wanner, Solving ODEs II, IV.8).
template <Real T>
class AdaptiveController final : public Controller<T> {
 public:
  AdaptiveController(const Task<T>& task, const T& t, const T& first_step)
      : direction_(task.direction()),
        longest_(task.options.max_step.value_or(infinity<T>())),
        longest_blind_(abs(task.problem.t_end - t) / (task.equations != nullptr ? 1 : blind_steps)),
        wish_(task.options.first_step ? first_step : std::min(first_step, longest_blind_)),
        longest_next_(task.options.first_step.value_or(infinity<T>())) {}

  Stride<T> propose(const T& t, const T& limit) override {
    size_ = wish_ = std::min<T>(std::max<T>(wish_, shortest_step(t)), longest_);
    const T remaining = abs(limit - t);
    if (remaining <= size_ || remaining <= std::min<T>(size_ * T(greatest_stretch), longest_)) {
      size_ = remaining;
      return {limit - t, limit};
    }
    if (remaining < size_ * T(1 + least_remainder)) size_ = remaining / 2;
    const T t_next = t + direction_ * size_;
    return {t_next - t, t_next};
  }

  Verdict judge(const T& t, const Attempt& attempt) override {
    const double error = std::max(attempt.error, 1e-100);
    const double classical = safety * attempt.caution * std::pow(error, -1.0 / attempt.error_order);
    if (attempt.status == Status::success && error <= 1) {
      plan_next_step(attempt, error, classical);
      return Verdict::accept;
    }
    if (size_ <= shortest_step(t) || attempt.status == Status::invalid_input) return Verdict::give_up;
    wish_ = size_ * T(shrinkage(attempt, classical));
    just_rejected_ = true;
    return Verdict::retry;
  }

  void restart(const T& longest) override {
    wish_ = std::min(wish_, longest);
    longest_next_ = longest;
    last_error_ = 0;
  }

  void adopt(const T& length) override { wish_ = std::min(length, longest_next_); }

 private:
  static constexpr double safety = 0.9;
  static constexpr double least_factor = 0.2;
  static constexpr double greatest_factor = 8;
  /// A step may be stretched so much to reach its limit. Else it is shortened rather than leave less than
  /// this part of itself.
  static constexpr double greatest_stretch = 1.01;
  static constexpr double least_remainder = 0.25;
  /// An error below this says nothing of how long a step can be: it is as small at rest, before a pulse.
  /// Steps are then held to the span over `blind_steps`, unless a Lookout can tell.
  static constexpr double least_telling_error = 1e-4;
  /// After a failure to converge, steps may grow by so little, and then by this factor more each time, or the
  /// same failure would soon recur.
  static constexpr double growth_after_failure = 0.03;
  static constexpr double recovery = 1.4;
  /// A step is kept, for the sake of its factors, although it should shrink to this part.
  static constexpr double least_kept_factor = 0.95;

  double shrinkage(const Attempt& attempt, double classical) {
    // A second rejection shows that the error does not fall at its order.
    if (attempt.status == Status::success && classical > least_factor) {
      return std::min(classical, just_rejected_ ? 0.5 : 1);
    }
    if (attempt.status != Status::no_convergence || last_order_ == 0) return least_factor;
    allowed_growth_ = growth_after_failure;
    return 0.5;
  }

  void plan_next_step(const Attempt& attempt, double error, double classical) {
    const bool was_shortened = size_ < wish_;
    double factor = classical;
    if (!attempt.knows_trend && attempt.error_order == last_order_ && last_error_ > 0 && !was_shortened) {
      const double trend =
          static_cast<double>(size_ / last_size_) * std::pow(last_error_ / error, 1.0 / attempt.error_order);
      factor *= std::min(trend, 1.0);
    }
    factor = std::min({factor, attempt.greatest_growth, 1 + allowed_growth_});
    factor = std::clamp(factor, least_factor, just_rejected_ ? 1.0 : greatest_factor);
    if (factor >= least_kept_factor && factor <= attempt.growth_not_worth_it) factor = 1;

    // A step that its limit cut short lowers the wish only as far as its error demands.
    const bool telling = error >= least_telling_error;
    const T kept = !was_shortened ? T(0) : telling ? std::min<T>(wish_, size_ * T(classical)) : wish_;
    wish_ = std::max<T>(size_ * T(factor), kept);
    if (!telling) wish_ = std::min(wish_, longest_blind_);

    allowed_growth_ = std::min(recovery * allowed_growth_, greatest_factor);
    last_order_ = attempt.error_order;
    last_error_ = was_shortened ? 0 : std::max(error, 0.01);  // Gustafsson's floor
    last_size_ = size_;
    longest_next_ = infinity<T>();
    just_rejected_ = false;
  }

  T direction_;
  T longest_;
  T longest_blind_;
  T wish_;          // the step that the errors ask for
  T longest_next_;  // at a start or restart
  T size_ = 0;      // the step proposed
  T last_size_ = 0;
  double last_error_ = 0;  // 0 if it shows no trend
  double allowed_growth_ = greatest_factor;
  int last_order_ = 0;
  bool just_rejected_ = false;
};

}  // namespace odes::detail
