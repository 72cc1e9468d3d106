#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <odes/detail/radau/balanced_systems.hpp>
#include <odes/detail/radau/batched_systems.hpp>

namespace odes::detail::radau {

/// The Jacobian and the factors made from it, each kept for as long as it serves (Hairer and Wanner, Solving
/// ODEs II, IV.8).
template <Real T>
class NewtonMatrices {
 public:
  NewtonMatrices(Task<T>& task, std::size_t most_stages)
      : task_(task),
        J_(task),
        systems_((task.problem.sparsity ? task.problem.sparsity->make_systems
                                        : make_systems<T>)(J_, most_stages)) {
    // Only a model from text knows its variables' sizes, and a float has no room for the scales.
    if (task.equations == nullptr || std::is_same_v<T, float>) return;
    auto balanced = std::make_unique<BalancedSystems<T>>(task, J_, std::move(systems_));
    balanced_ = balanced.get();
    systems_ = std::move(balanced);
  }

  [[nodiscard]] Linearization<T>& jacobian() { return J_; }
  [[nodiscard]] const Linearization<T>& jacobian() const { return J_; }
  [[nodiscard]] Systems<T>& systems() { return *systems_; }

  /// Whether the last iteration converged so well that this step can do without a new Jacobian. A sparse one
  /// costs little beside its factors, so it is renewed with them.
  [[nodiscard]] bool jacobian_serves(std::size_t stages, const T& h) const {
    return serves_ && (!J_.pattern() || factors_fit(stages, h));
  }
  /// Whether the last failure to factor was due to a Jacobian that is not finite.
  [[nodiscard]] bool jacobian_is_bad() const { return is_bad_; }

  /// `rate` is the factor by which that iteration's corrections shrank.
  void judge(bool converged, double rate) {
    const double if_dense = J_.band().lower < wide_band ? reusable_rate : reusable_rate_if_wide;
    serves_ = converged && rate <= (J_.pattern() ? reusable_rate_if_sparse : if_dense);
  }

  /// See Attempt.
  [[nodiscard]] double growth_not_worth_it() const {
    if (!serves_) return 0;
    if (!J_.pattern()) return kept_growth;
    // Dear factors are kept until the steps that this has wasted have cost as much as new ones would.
    const double useful_part = 1 - sparse_factors_in_steps / uses_;
    return std::max(kept_growth, 1 / std::max(useful_part, 1 / kept_growth_if_sparse));
  }

  /// Call it after changing jacobian().
  void drop_factors() { factored_stages_ = 0; }

  Status renew_jacobian(const T& t, std::span<const T> y, std::span<const T> f) {
    drop_factors();
    is_bad_ = false;
    if (balanced_ != nullptr) balanced_->weigh(y);
    return all_finite(f) ? J_.update(t, y, f) : Status::non_finite;
  }

  /// Makes the factors fit the step.
  Status factor(const Tableau<T>& tableau, const T& h) {
    ++uses_;
    if (factors_fit(tableau.s, h)) return Status::success;
    uses_ = 1;
    ++task_.stats.factorizations;
    factored_h_ = h;
    factored_stages_ = systems_->factor(tableau, h) ? tableau.s : 0;
    if (factored_stages_ != 0) return Status::success;
    is_bad_ = !J_.is_finite();
    return is_bad_ ? Status::non_finite : Status::singular_matrix;
  }

 private:
  /// Hairer and Wanner's bound for small problems. Wide matrices are worth more iterations.
  static constexpr double reusable_rate = 1e-3;
  static constexpr double reusable_rate_if_wide = 0.03;
  static constexpr std::size_t wide_band = 32;
  /// Hairer and Wanner's bound on a growth of the step that is not worth new factors.
  static constexpr double kept_growth = 1.2;
  /// Factoring a sparse matrix costs as much as so many steps. The rate must stay below the one at which
  /// Convergence lets the step grow by `kept_growth`, or an old Jacobian could hold the step down for ever.
  static constexpr double sparse_factors_in_steps = 8;
  static constexpr double reusable_rate_if_sparse = 0.1;
  static constexpr double kept_growth_if_sparse = 3;
  /// Steps of one size still differ by the rounding of t.
  static constexpr double same_step = 1e-6;

  [[nodiscard]] bool factors_fit(std::size_t stages, const T& h) const {
    return factored_stages_ == stages && abs(h - factored_h_) <= abs(h) * T(same_step);
  }

  Task<T>& task_;
  Linearization<T> J_;
  std::unique_ptr<Systems<T>> systems_;
  BalancedSystems<T>* balanced_ = nullptr;
  T factored_h_ = 0;
  std::size_t factored_stages_ = 0;  // 0 if there are no factors
  double uses_ = 0;                  // of the factors
  bool serves_ = false;
  bool is_bad_ = false;
};

}  // namespace odes::detail::radau
