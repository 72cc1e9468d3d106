#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <odes/detail/radau/error_scales.hpp>
#include <odes/detail/radau/newton_matrices.hpp>
#include <odes/detail/radau/policy.hpp>
#include <odes/detail/radau/stages.hpp>

namespace odes::detail::radau {

/// The collocation equations of one step.
template <Real T>
struct StageEquations {
  const Point<T>& from;
  const Stride<T>& stride;
  std::size_t stages;
  /// The tolerance, relative to the variables.
  double tolerance;
  /// Whether all stages take the time of the step's end, and so lie on one side of a jump.
  bool frozen_time;
  /// Whether the last attempt failed.
  bool is_retry;
};

/// Solves them by simplified Newton iteration (Hairer and Wanner, Solving ODEs II, IV.8).
template <Real T>
class NewtonIteration {
 public:
  NewtonIteration(NewtonMatrices<T>& matrices, Stages<T>& stages, ErrorScales<T>& scales, bool fixed_step)
      : matrices_(matrices), stages_(stages), scales_(scales), fixed_step_(fixed_step) {}

  /// Of the last iteration.
  [[nodiscard]] const Convergence& convergence() const { return convergence_; }

  /// Gives up early, since a shorter step is the cheaper cure. An old Jacobian is renewed before that.
  Status solve(const StageEquations<T>& step) {
    choose_share(step);
    // Hairer and Wanner allow 7 iterations; more stages converge more slowly, over longer steps.
    const int most_iterations = 7 + 3 * static_cast<int>(step.stages) / 2 + extra_iterations();
    for (bool renew = !matrices_.jacobian_serves(step.stages, step.stride.h);; renew = true) {
      stages_.guess(step.stages, step.stride.h, true);
      Status status = iterate(step, renew, most_iterations, false);
      if (status == Status::success && renew && guess_was_wild(step)) {
        share_ *= share_after_wild_guess;
        status = iterate(step, true, 2 * most_iterations, false);
      }
      if (status == Status::no_convergence && renew) scales_.suspect_noise();
      if (status == Status::success || renew) return status;
    }
  }

  /// For a step that cannot be shortened. Whenever the iteration fails, it goes back to its first correction
  /// and takes a new Jacobian there, which makes it a full Newton iteration for as long as that is needed.
  Status solve_insistently(const StageEquations<T>& step) {
    choose_share(step);
    const int most_iterations = insistent_rounds + 2 * extra_iterations();
    Status status = Status::success;
    bool renew = !matrices_.jacobian_serves(step.stages, step.stride.h);
    for (const auto& [extrapolate, rounds] : {std::pair{true, 2}, {false, insistent_rounds}}) {
      stages_.guess(step.stages, step.stride.h, extrapolate);
      for (int round = 0; round < rounds; ++round) {
        const Status latest = iterate(step, std::exchange(renew, true), most_iterations, true);
        if (latest == Status::success) return latest;
        if (round == 0 || latest == Status::no_convergence) status = latest;
        if (convergence_.iterations() == 0) break;
        stages_.restore();
      }
    }
    return status;
  }

 private:
  /// Enough for Newton's method to come down an exponential or a square from far away.
  static constexpr int insistent_rounds = 50;
  /// A guess is wild if it needs a correction of this part of the variables. It can leave a Jacobian and a
  /// state so large that they hide both the residual and the error, so its result must pass a new Jacobian
  /// and a much stricter test.
  static constexpr double wild_correction = 0.2;
  static constexpr double share_after_wild_guess = 1e-6;
  /// A fixed step aims at rounding, which a noisy f may deny it. It is then enough that the corrections have
  /// fallen to this part both of the first one and of the tolerance.
  static constexpr double tolerable_part = 0.01;

  /// With a fixed step the iteration goes on to rounding, so that it does not hide the method's order.
  void choose_share(const StageEquations<T>& step) {
    share_ = fixed_step_ ? std::max(static_cast<double>(epsilon<T>()), 1e-300) : newton_share(step.tolerance);
  }

  [[nodiscard]] bool guess_was_wild(const StageEquations<T>& step) const {
    return scales_.highest_index() == 1 &&
           convergence_.first_size() * share_ * step.tolerance > wild_correction;
  }

  /// One more for each digit of the share past the eighth.
  [[nodiscard]] int extra_iterations() const {
    return share_ < 1e-8 ? static_cast<int>(-std::log10(std::max(share_, 1e-300))) - 8 : 0;
  }

  Status iterate(const StageEquations<T>& step, bool renew_jacobian, int most_iterations, bool keep_first) {
    using Verdict = Convergence::Verdict;
    convergence_ = Convergence(most_iterations, share_);
    stages_.set_times(step.from.t, step.stride, step.frozen_time);
    stages_.evaluate(step.from);
    if (const Status status = prepare(step, renew_jacobian); status != Status::success) return status;
    for (;; stages_.evaluate(step.from)) {
      const double size = stages_.correct(step.from, matrices_.systems(), scales_.newton_allowance());
      if (keep_first && convergence_.iterations() == 0) stages_.keep();
      const Verdict verdict = convergence_.judge(size);
      if (verdict == Verdict::proceed) continue;
      if (verdict == Verdict::converged) return Status::success;
      if (verdict == Verdict::stuck && size <= scales_.rounding_level(step.from.y)) return Status::success;
      if (fixed_step_ &&
          size < tolerable_part * std::min(convergence_.first_size(), step.tolerance / share_)) {
        return Status::success;
      }
      return stages_.f_is_finite() ? Status::no_convergence : Status::non_finite;
    }
  }

  /// Makes the factors and the scales fit the step. The Jacobian is taken in the middle of the step, where it
  /// is nearest to those of all the stages.
  Status prepare(const StageEquations<T>& step, bool renew_jacobian) {
    const Stride<T>& stride = step.stride;
    const Tableau<T>& tableau = stages_.tableau();
    const std::size_t middle = tableau.s / 2;
    const T& t = stages_.time(middle);
    Status status = Status::success;
    if (renew_jacobian) status = matrices_.renew_jacobian(t, stages_.Y(middle), stages_.f(middle));
    if (status == Status::success) status = matrices_.factor(tableau, stride.h);
    if (status != Status::success) return status;

    const T gain = 2 * tableau.eigenvalues[0] / abs(stride.h);
    scales_.prepare(gain, share_);
    if (scales_.noise_is_due(step.is_retry)) {
      const T t_beside = stride.time(t, abs(epsilon<T>() * t / stride.h));
      scales_.measure_noise(matrices_.systems(), stages_.Y(middle), stages_.f(middle), t_beside);
      scales_.prepare(gain, share_);
    }
    return Status::success;
  }

  NewtonMatrices<T>& matrices_;
  Stages<T>& stages_;
  ErrorScales<T>& scales_;
  bool fixed_step_;
  double share_ = 0;  // of the tolerance, that the iteration may leave
  Convergence convergence_{0, 0};
};

}  // namespace odes::detail::radau
