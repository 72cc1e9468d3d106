#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <odes/detail/controller.hpp>
#include <odes/detail/radau/batched_systems.hpp>
#include <odes/detail/radau/consistent_start.hpp>
#include <odes/detail/radau/error_scales.hpp>
#include <odes/detail/radau/policy.hpp>
#include <odes/detail/radau/stages.hpp>

namespace odes::detail::radau {

/// Solves the collocation equations by simplified Newton iteration, and keeps the Jacobian and the factors
/// for as long as they serve (Hairer and Wanner, Solving ODEs II, IV.8). `Method` is RadauIIA.
template <Real T, class Method>
class RadauStepper final : public Stepper<T> {
 public:
  static Abilities abilities(const Method& method) {
    Abilities result{.name = "RadauIIA", .adaptive = true, .newton = true};
    if (const int s = method.stages.value_or(3); s != 3 && s != 5 && s != 7) {
      result.complaint = "RadauIIA takes 3, 5 or 7 stages; leave stages unset to let it choose";
    }
    return result;
  }

  RadauStepper(Task<T>& task, const Method& method)
      : task_(task),
        fixed_step_(task.options.fixed_step.has_value()),
        order_(fixed_step_ ? method.stages.value_or(3) : method.stages),
        J_(task),
        systems_(make_systems(J_, static_cast<std::size_t>(method.stages.value_or(fixed_step_ ? 3 : 7)))),
        stages_(task, J_),
        scales_(task, J_) {}

  Outcome start(Point<T>& point) override {
    Outcome outcome = task_.first_slope(point, stages_.start_f());
    if (!outcome.ok() || J_.has_identity_mass()) return outcome;
    return ConsistentStart<T>(task_, J_, point, stages_.start_f()).establish();
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    tolerance_ = scales_.begin(from.y);
    // With a fixed step the iteration goes on to rounding, so that it does not hide the method's order.
    share_ = fixed_step_ ? std::max(static_cast<double>(epsilon<T>()), 1e-300) : newton_share(tolerance_);
    const std::size_t s = order_.stages(tolerance_);
    const bool at_jump = stands_at_jump(from.t, stride.h);
    frozen_time_ = at_jump && is_instant(from.t, stride.h);
    const bool insist = fixed_step_ || at_jump;
    Attempt result{.status = insist ? solve_insistently(from, stride, s) : solve(from, stride, s),
                   .error_order = static_cast<int>(s) + 1};
    stages_.whole_change(change);
    if (result.status == Status::success && !fixed_step_) {
      result.error = scales_.error_norm(
          stages_.estimate_error(from, stride, *systems_, frozen_time_, at_jump), from.y, change);
      if (tolerance_ > 1e-3 && scales_.highest_index() == 1 && !at_jump && leaps(from.y, change))
        result.status = Status::no_convergence;
      if (std::isnan(result.error)) result.status = Status::non_finite;
      result.caution = 0.9;  // a rejected step costs all its iterations
      result.greatest_growth = convergence_.greatest_growth();
    }
    result.prefers_same_step = result.status == Status::success && convergence_.rate() <= reusable_rate();
    jacobian_serves_ = result.prefers_same_step;
    if (last_h_ != 0) {
      order_.record(result.status == Status::success, result.error,
                    static_cast<double>(T(stride.h / last_h_)));
    }
    after_failure_ = true;  // until accept() says otherwise
    return result;
  }

  void accept() override {
    stages_.accept();
    last_h_ = factored_h_;
    longest_h_ = std::max<T>(longest_h_, abs(last_h_));
    after_failure_ = false;
  }

  void polynomial(const T& theta, std::span<T> change) override { stages_.polynomial(theta, change); }
  [[nodiscard]] std::size_t degree() const override { return stages_.degree(); }

  void diagnose(Outcome& failure) override {
    if (failure.status == Status::invalid_input) {
      failure = J_.failure(failure.status);
    } else if (failure.status == Status::non_finite && bad_jacobian_) {
      failure.message += "; " + J_.failure(failure.status).message;
    } else if (failure.status == Status::too_many_steps) {
      failure.message.resize(failure.message.find(';'));
      failure.message += "; raise max_steps, loosen the tolerances, or check the Jacobian and the band";
    } else if (failure.status != Status::non_finite && !J_.has_identity_mass()) {
      failure.message += "; a DAE also fails like this if problem.index is too low, or its index changes";
    }
  }

 private:
  /// A Jacobian is kept while the iteration contracts this fast. Large matrices are worth more iterations.
  [[nodiscard]] double reusable_rate() const { return J_.band().lower < 32 ? 1e-3 : 0.03; }

  /// Under a loose tolerance, a false solution of the stage equations can be so large that it excuses its own
  /// error.
  static bool leaps(std::span<const T> y, std::span<const T> change) {
    T size = 1;
    for (const T& value : y) size = std::max<T>(size, abs(value));
    return std::any_of(change.begin(), change.end(), [&](const T& value) { return abs(value) > 100 * size; });
  }

  static bool is_instant(const T& t, const T& h) { return abs(h) < 16 * shortest_step(t); }

  /// Whether steps have collapsed as they do where a variable jumps, which no shorter step cures. A DAE is
  /// not left to shrink them further, as M / h would drown J. At a higher index a jump is an impulse, and a
  /// failure.
  [[nodiscard]] bool stands_at_jump(const T& t, const T& h) const {
    if (scales_.highest_index() > 1 || last_h_ == 0) return false;
    return is_instant(t, h) || (after_failure_ && !J_.has_identity_mass() && abs(h) * 1000000 < longest_h_);
  }

  /// An old Jacobian that fails is renewed before the step is blamed.
  Status solve(const Point<T>& from, const Stride<T>& stride, std::size_t s) {
    const int most_iterations = 7 + 3 * static_cast<int>(s) / 2 + extra_iterations();
    for (bool renew = !jacobian_serves_;; renew = true) {
      stages_.guess(s, stride.h, true);
      Status status = iterate(from, stride, renew, most_iterations, false);
      // A wild guess can leave a Jacobian and a state so large that they hide both the residual and the
      // error. So what it led to must stand a new Jacobian and a much stricter test.
      const bool wild = scales_.highest_index() == 1 && convergence_.first_size() * share_ * tolerance_ > 0.2;
      if (status == Status::success && renew && wild) {
        share_ *= 1e-6;
        status = iterate(from, stride, true, 2 * most_iterations, false);
      }
      if (status == Status::success || renew) return status;
    }
  }

  /// For a step that cannot be shortened. Whenever the iteration fails, it goes back to its first correction
  /// and takes a new Jacobian there, which makes it a full Newton iteration for as long as that is needed.
  Status solve_insistently(const Point<T>& from, const Stride<T>& stride, std::size_t s) {
    const int most_iterations = 50 + 2 * extra_iterations();
    Status status = Status::success;
    bool renew = !jacobian_serves_;
    for (const auto& [extrapolate, rounds] : {std::pair{true, 2}, {false, 50}}) {
      stages_.guess(s, stride.h, extrapolate);
      for (int round = 0; round < rounds; ++round) {
        const Status latest = iterate(from, stride, std::exchange(renew, true), most_iterations, true);
        if (latest == Status::success) return latest;
        if (round == 0 || latest == Status::no_convergence) status = latest;
        if (convergence_.iterations() == 0) break;
        stages_.restore();
      }
    }
    return status;
  }

  /// More digits than double has take more iterations.
  [[nodiscard]] int extra_iterations() const {
    return share_ < 1e-8 ? static_cast<int>(-std::log10(std::max(share_, 1e-300))) - 8 : 0;
  }

  Status iterate(const Point<T>& from, const Stride<T>& stride, bool renew_jacobian, int most_iterations,
                 bool keep_first) {
    convergence_ = Convergence(most_iterations, share_);
    stages_.evaluate(from, stride, frozen_time_);
    bad_jacobian_ = false;
    if (const Status status = prepare(from, stride, renew_jacobian); status != Status::success) return status;
    for (;; stages_.evaluate(from, stride, frozen_time_)) {
      using Verdict = Convergence::Verdict;
      const double size = stages_.correct(from, *systems_, scales_.newton_allowance());
      if (keep_first && convergence_.iterations() == 0) stages_.keep();
      const Verdict verdict = convergence_.judge(size);
      if (verdict == Verdict::proceed) continue;
      if (verdict == Verdict::converged) return Status::success;
      if (verdict == Verdict::stuck && size <= scales_.rounding_level(from.y)) return Status::success;
      // A fixed step aims at rounding, which a noisy f may deny it. The tolerance then decides.
      const bool tolerable = size < 0.01 * convergence_.first_size() && size * share_ < 0.01 * tolerance_;
      if (fixed_step_ && tolerable) return Status::success;
      return stages_.f_is_finite() ? Status::no_convergence : Status::non_finite;
    }
  }

  /// Makes the factors and the scales fit the step. The Jacobian is taken in the middle of the step, where it
  /// is nearest to those of all the stages.
  Status prepare(const Point<T>& from, const Stride<T>& stride, bool renew_jacobian) {
    const Tableau<T>& tableau = stages_.tableau();
    const std::size_t middle = tableau.s / 2;
    const T t = frozen_time_ ? stride.t_end : stride.time(from.t, tableau.c[middle]);
    if (renew_jacobian) {
      factored_stages_ = 0;
      if (!all_finite(stages_.f(middle))) return Status::non_finite;
      const Status status = J_.update(t, stages_.Y(middle), stages_.f(middle));
      if (status != Status::success) return status;
    }
    // Steps of one size differ by the rounding of t.
    if (factored_stages_ != tableau.s || abs(stride.h - factored_h_) > abs(stride.h) * T(1e-6)) {
      ++task_.stats.factorizations;
      factored_h_ = stride.h;
      factored_stages_ = systems_->factor(tableau, stride.h) ? tableau.s : 0;
      if (factored_stages_ == 0) {
        bad_jacobian_ = !J_.is_finite();
        return bad_jacobian_ ? Status::non_finite : Status::singular_matrix;
      }
    }
    const T gain = 2 * tableau.eigenvalues[0] / abs(stride.h);
    scales_.prepare(gain, share_);
    if (scales_.noise_is_due(after_failure_)) {
      const T t_beside = stride.time(t, abs(epsilon<T>() * t / stride.h));
      scales_.measure_noise(*systems_, stages_.Y(middle), stages_.f(middle), t_beside);
      scales_.prepare(gain, share_);
    }
    return Status::success;
  }

  Task<T>& task_;
  bool fixed_step_;
  OrderSelector order_;
  Linearization<T> J_;
  std::unique_ptr<Systems<T>> systems_;
  Stages<T> stages_;
  ErrorScales<T> scales_;
  T factored_h_ = 0;
  T last_h_ = 0;
  T longest_h_ = 0;
  std::size_t factored_stages_ = 0;
  double tolerance_ = 0;  // relative to the variables
  double share_ = 0;
  Convergence convergence_{0, 0};
  bool jacobian_serves_ = false;
  bool bad_jacobian_ = false;
  bool after_failure_ = false;
  bool frozen_time_ = false;
};

}  // namespace odes::detail::radau
