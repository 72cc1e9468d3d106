#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <odes/detail/dae_start/consistent_start.hpp>
#include <odes/detail/jacobian/spectral_radius.hpp>
#include <odes/detail/radau/newton_iteration.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail::radau {

/// A step of Radau IIA: choose the order, solve for the stages, and estimate the error.
template <Real T>
class RadauStepper final : public Stepper<T> {
 public:
  /// `Method` is RadauIIA or BackwardEuler.
  template <class Method>
  RadauStepper(Task<T>& task, const Method& method)
      : task_(task),
        fixed_step_(task.options.fixed_step.has_value()),
        order_(fixed_step_ ? method.stages.value_or(3) : method.stages, task.problem.sparsity != nullptr),
        matrices_(task, static_cast<std::size_t>(method.stages.value_or(fixed_step_ ? 3 : 7))),
        stages_(task, matrices_.jacobian()),
        scales_(task, matrices_.jacobian()),
        newton_(matrices_, stages_, scales_, fixed_step_) {}

  Outcome start(Point<T>& point, const Start<T>& start) override {
    stages_.forget();
    last_h_ = overhang_ = 0;
    if (start.is_stiff) matrices_.judge(false, 1);  // its Jacobian is from before
    Outcome outcome = task_.first_slope(point, stages_.start_f());
    if (!outcome.ok() || !is_dae()) return outcome;
    matrices_.drop_factors();
    return dae::ConsistentStart<T>(task_, matrices_.jacobian(), point, stages_.start_f(), start).establish();
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    h_ = stride.h;
    is_sliver_ =
        scales_.highest_index() > 1 && !is_retry_ && abs(overhang_ + h_) < T(sliver_part) * abs(last_h_);
    if (is_sliver_) return extrapolate(change);
    if (std::exchange(overhang_, T(0)) != 0) task_.f(from.t, from.y, stages_.start_f());

    const double tolerance = scales_.begin(from.y);
    const bool at_jump = stands_at_jump(from.t);
    const StageEquations<T> step{
        from, stride, order_.stages(tolerance), tolerance, at_jump && is_instant(from.t), is_retry_};
    Attempt result{.status = fixed_step_ || at_jump ? newton_.solve_insistently(step) : newton_.solve(step),
                   .error_order = static_cast<int>(step.stages) + 1};
    stages_.whole_change(change);
    if (result.status == Status::success && !fixed_step_) estimate_error(step, at_jump, change, result);

    const bool solved = result.status == Status::success;
    matrices_.judge(solved, newton_.convergence().rate());
    result.growth_not_worth_it = matrices_.growth_not_worth_it();
    if (last_h_ != 0) order_.record(solved, result.error, static_cast<double>(T(h_ / last_h_)));
    is_retry_ = true;  // until accept() says otherwise
    return result;
  }

  void accept() override {
    is_retry_ = false;
    if (is_sliver_) {
      overhang_ += h_;
      return;
    }
    stages_.accept();
    last_h_ = h_;
    longest_h_ = std::max<T>(longest_h_, abs(h_));
  }

  void polynomial(const T& theta, std::span<T> change) override {
    if (!is_sliver_) return stages_.polynomial(theta, change);
    for (std::size_t i = 0; i < change.size(); ++i) change[i] = theta * sliver_change_[i];
  }

  [[nodiscard]] std::size_t degree() const override { return stages_.degree(); }

  [[nodiscard]] bool allows_for_noise() const override { return true; }

  [[nodiscard]] double stiffness() const override {
    constexpr double explicit_boundary = 6.1;  // DormandPrince8's
    return static_cast<double>(T(abs(last_h_) * radius_.of(matrices_.jacobian()))) / explicit_boundary;
  }

  void diagnose(Outcome& failure) override {
    if (failure.status == Status::invalid_input) {
      failure = matrices_.jacobian().failure(failure.status);
    } else if (failure.status == Status::non_finite && matrices_.jacobian_is_bad()) {
      const Outcome jacobian = matrices_.jacobian().failure(failure.status);
      failure.cause += ": " + jacobian.cause;
      failure.advice = jacobian.advice;
    } else if (failure.status != Status::non_finite && failure.status != Status::too_many_steps && is_dae()) {
      failure.advice += "; a DAE also fails like this if " +
                        either({suggest("", task_.terms().index, " is too low"), "its index changes"});
    }
  }

 private:
  /// A rejected step costs all its iterations, so the next is chosen a little shorter than the error allows.
  static constexpr double caution = 0.9;
  /// Under a tolerance looser than this, a false solution of the stage equations can be so large that it
  /// excuses its own error. A change of so many times the state is then refused.
  static constexpr double loose_tolerance = 1e-3;
  static constexpr int greatest_leap = 100;
  /// Steps that have collapsed to this part of the longest one stand at a jump.
  static constexpr double collapsed_part = 1e-6;
  /// Above index 1, a step divides rounding errors by h or its square. One that is less than this part of the
  /// last, as before a nearby breakpoint, is better served by the last one's polynomial.
  static constexpr double sliver_part = 1.0 / 64;

  [[nodiscard]] bool is_dae() const { return !matrices_.jacobian().has_identity_mass(); }
  [[nodiscard]] bool is_instant(const T& t) const { return abs(h_) < 16 * shortest_step(t); }

  /// Whether steps have collapsed as they do where a variable jumps, which no shorter step cures. A DAE is
  /// not left to shrink them further, as M / h would drown J. At a higher index a jump is an impulse, and a
  /// failure.
  [[nodiscard]] bool stands_at_jump(const T& t) const {
    if (scales_.highest_index() > 1 || longest_h_ == 0) return false;
    return is_instant(t) || (is_retry_ && is_dae() && abs(h_) < T(collapsed_part) * longest_h_);
  }

  Attempt extrapolate(std::span<T> change) {
    sliver_change_.resize(change.size());
    stages_.polynomial(1 + overhang_ / last_h_, sliver_change_);
    stages_.polynomial(1 + (overhang_ + h_) / last_h_, change);
    for (std::size_t i = 0; i < change.size(); ++i) sliver_change_[i] = change[i] -= sliver_change_[i];
    return {};
  }

  void estimate_error(const StageEquations<T>& step, bool at_jump, std::span<const T> change,
                      Attempt& result) {
    const T* const error =
        stages_.estimate_error(step.from, step.stride, matrices_.systems(), step.frozen_time, at_jump);
    result.error = scales_.error_norm(error, step.from.y, change);
    const bool may_be_false = step.tolerance > loose_tolerance && scales_.highest_index() == 1 && !at_jump;
    if (may_be_false && leaps(step.from.y, change)) result.status = Status::no_convergence;
    if (std::isnan(result.error)) result.status = Status::non_finite;
    result.caution = caution;
    result.greatest_growth = newton_.convergence().greatest_growth();
  }

  static bool leaps(std::span<const T> y, std::span<const T> change) {
    T size = 1;
    for (const T& value : y) size = std::max<T>(size, abs(value));
    return std::any_of(change.begin(), change.end(),
                       [&](const T& value) { return abs(value) > greatest_leap * size; });
  }

  Task<T>& task_;
  bool fixed_step_;
  OrderSelector order_;
  NewtonMatrices<T> matrices_;
  Stages<T> stages_;
  ErrorScales<T> scales_;
  NewtonIteration<T> newton_;
  mutable SpectralRadius<T> radius_;
  T h_ = 0;
  T last_h_ = 0;  // 0 after a start
  T longest_h_ = 0;
  bool is_retry_ = false;
  bool is_sliver_ = false;
  T overhang_ = 0;  // how far slivers have gone past the last full step
  std::vector<T> sliver_change_;
};

}  // namespace odes::detail::radau
