#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/radau/kernels.hpp>
#include <odes/detail/radau/systems.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail::radau {

/// The stage values Z of the step in hand and of the last accepted one, and what can be computed from them.
template <Real T>
class Stages {
 public:
  Stages(Task<T>& task, const Linearization<T>& J)
      : task_(task),
        J_(J),
        n_(task.size()),
        in_lanes_(task.equations != nullptr && task.problem.f_batch),
        now_{.Z = AlignedVector<T>(n_ * slots, T(0))},
        last_(now_),
        F_(now_.Z),
        W_(now_.Z),
        kept_Z_(now_.Z),
        MZ_(J.has_identity_mass() ? 0 : n_ * slots, T(0)),
        Y_(n_ * slots),
        f_(n_ * slots),
        start_f_(n_),
        end_f_(n_) {}

  [[nodiscard]] const Tableau<T>& tableau() const { return *now_.tableau; }
  /// M y' where the step starts. The caller sets it for the first step.
  [[nodiscard]] std::span<T> start_f() { return start_f_; }

  /// After a corner of the path, the last step is no guide to the next.
  void forget() { last_.h = 0; }

  /// Starts a step from the last one's polynomial, or from Z = 0.
  void guess(std::size_t s, const T& h, bool extrapolate) {
    if (now_.tableau == nullptr || now_.tableau->s != s) {
      const Tableau<T>& t = *(now_.tableau = &Tableau<T>::of(s));
      now_.coefficients = {s,
                           t.c.data(),
                           t.basis_scale.data(),
                           t.slopes.data(),
                           t.to_systems.data(),
                           t.to_stages.data(),
                           t.probes.data()};
      now_.kernels = kernels<T>(s);
    }
    now_.h = h;
    if (!extrapolate || abs(h) > farthest_guess * abs(last_.h))
      return std::fill(now_.Z.begin(), now_.Z.end(), T(0));
    last_.kernels.extrapolate(last_.coefficients, n_, last_.Z.data(), now_.coefficients.c, T(h / last_.h),
                              now_.Z.data());
  }

  /// With `frozen_time`, all stages take the time of the step's end, and so lie on one side of a jump.
  void set_times(const T& t, const Stride<T>& stride, bool frozen_time) {
    for (std::size_t k = 0; k < tableau().s; ++k) {
      times_[k] = task_.confined(frozen_time ? stride.t_end : stride.time(t, tableau().c[k]));
    }
    if (in_lanes_)
      std::fill(times_.begin() + static_cast<std::ptrdiff_t>(tableau().s), times_.end(), times_[0]);
  }

  /// Evaluates f at every stage.
  void evaluate(const Point<T>& from) {
    if (in_lanes_) return evaluate_in_lanes(from);
    const std::size_t s = tableau().s;
    const std::size_t n = n_;
    now_.kernels.spread(now_.coefficients, n, from.y.data(), now_.Z.data(), Y_.data());
    task_.stats.f_calls += s;
    for (std::size_t k = 0; k < s; ++k) task_.problem.f(times_[k], Y(k), {f_.data() + k * n, n});
    now_.kernels.gather(now_.coefficients, n, f_.data(), F_.data());
  }

  /// Stage k's time, its state and f there, as last evaluated. Only the middle stage is sure to be kept.
  [[nodiscard]] const T& time(std::size_t k) const { return times_[k]; }
  [[nodiscard]] std::span<const T> Y(std::size_t k) const { return {Y_.data() + k * n_, n_}; }
  [[nodiscard]] std::span<const T> f(std::size_t k) const { return {f_.data() + k * n_, n_}; }
  [[nodiscard]] bool f_is_finite() const {
    return in_lanes_ ? all_finite<T>(F_) : all_finite<T>({f_.data(), tableau().s * n_});
  }

  /// One step of Newton's iteration, after evaluate(). Returns its size in units of the allowance.
  double correct(const Point<T>& from, Systems<T>& systems, const Allowance<T>& allowance) {
    now_.kernels.decouple_residual(now_.coefficients, n_, now_.h, mass_times(now_.Z), F_.data(), W_.data());
    systems.solve(W_.data(), tableau().s / 2 + 1);
    const T squares =
        now_.kernels.correct(now_.coefficients, n_, from.y.data(), W_.data(), allowance, now_.Z.data());
    return std::sqrt(static_cast<double>(squares) / static_cast<double>(n_));
  }

  /// Remembers Z, and returns to it.
  void keep() { std::copy(now_.Z.begin(), now_.Z.end(), kept_Z_.begin()); }
  void restore() { std::copy(kept_Z_.begin(), kept_Z_.end(), now_.Z.begin()); }

  void whole_change(std::span<T> change) const {
    for (std::size_t i = 0; i < n_; ++i) change[i] = now_.Z[i * slots + tableau().s - 1];
  }

  /// The polynomial's error in variable i, at [i * slots]. It is the defect f - M u' / h, filtered by the
  /// real system so that stiffness does not inflate it (Hairer and Wanner, Solving ODEs II, IV.8). They take
  /// the defect at the start alone, which is blind to the error between the nodes in stiff and algebraic
  /// variables. No polynomial can follow those `at_jump`, where a second filtering removes them.
  const T* estimate_error(const Point<T>& from, const Stride<T>& stride, Systems<T>& systems,
                          bool frozen_time, bool at_jump) {
    now_.kernels.probe(now_.coefficients, n_, now_.Z.data(), F_.data());
    for (std::size_t i = 0; i < n_; ++i) Y_[i] = from.y[i] + F_[i * slots + Tableau<T>::value_inside];
    task_.f(frozen_time ? stride.t_end : stride.time(from.t, tableau().inside), Y(0), {f_.data(), n_});
    const T* const M_probes = mass_times(F_);
    const T per_h = 1 / now_.h;
    for (std::size_t i = 0; i < n_; ++i) {
      W_[i * slots] = f_[i] + tableau().start_weight * start_f_[i] -
                      M_probes[i * slots + Tableau<T>::blended_slope] * per_h;
      end_f_[i] = M_probes[i * slots + Tableau<T>::end_slope] * per_h;
    }
    solve_real(systems);
    if (!at_jump) return W_.data();
    const T* const M_error = mass_times(W_);
    for (std::size_t i = 0; i < n_; ++i)
      W_[i * slots] = M_error[i * slots] * tableau().eigenvalues[0] * per_h;
    solve_real(systems);
    return W_.data();
  }

  void accept() {
    std::swap(now_, last_);
    std::swap(start_f_, end_f_);
  }

  /// Of the accepted step.
  [[nodiscard]] std::size_t degree() const { return last_.tableau->s; }
  void polynomial(const T& theta, std::span<T> change) const {
    std::fill(change.begin(), change.end(), T(0));
    for (std::size_t k = 0; k < degree(); ++k) {
      const T weight = last_.tableau->basis(k, theta);
      for (std::size_t i = 0; i < n_; ++i) change[i] += weight * last_.Z[i * slots + k];
    }
  }

 private:
  /// The last step's polynomial is no guess for a step more than so many times as long.
  static constexpr int farthest_guess = 10;

  struct Collocation {
    AlignedVector<T> Z;
    T h = 0;
    const Tableau<T>* tableau = nullptr;
    Coefficients<T> coefficients{};
    KernelTable<T> kernels{};
  };

  /// The slots are laid out as f_batch wants its points, so equations cost one pass for all the stages.
  void evaluate_in_lanes(const Point<T>& from) {
    for (std::size_t i = 0; i < n_; ++i) {
      const T y = from.y[i];
      for (std::size_t k = 0; k < slots; ++k) W_[i * slots + k] = y + now_.Z[i * slots + k];
    }
    task_.stats.f_calls += tableau().s;
    task_.problem.f_batch(times_, W_, F_);
    const std::size_t middle = tableau().s / 2;
    for (std::size_t i = 0; i < n_; ++i) {
      Y_[middle * n_ + i] = W_[i * slots + middle];
      f_[middle * n_ + i] = F_[i * slots + middle];
    }
  }

  /// M times each slot of X, until the next call.
  const T* mass_times(const AlignedVector<T>& X) {
    if (J_.has_identity_mass()) return X.data();
    const std::vector<typename Mass<T>::Entry>& M = J_.mass();
    now_.kernels.mass_times(M.data(), M.size(), X.data(), MZ_.data());
    return MZ_.data();
  }

  void solve_real(Systems<T>& systems) {
    for (std::size_t i = 0; i < n_; ++i) W_[i * slots + most_systems] = 0;
    systems.solve(W_.data(), 1);
  }

  Task<T>& task_;
  const Linearization<T>& J_;
  std::size_t n_;
  bool in_lanes_;
  Collocation now_;
  Collocation last_;
  AlignedVector<T> F_, W_, kept_Z_, MZ_;  // by slots
  std::vector<T> Y_, f_;                  // stage by stage
  std::vector<T> start_f_, end_f_;
  std::array<T, slots> times_{};
};

}  // namespace odes::detail::radau
