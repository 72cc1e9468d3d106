#pragma once

#include <cstddef>
#include <memory>
#include <span>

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
                                        : make_systems<T>)(J_, most_stages)) {}

  [[nodiscard]] Linearization<T>& jacobian() { return J_; }
  [[nodiscard]] const Linearization<T>& jacobian() const { return J_; }
  [[nodiscard]] Systems<T>& systems() { return *systems_; }

  /// Whether the last iteration converged so well that the next can do without a new Jacobian.
  [[nodiscard]] bool jacobian_serves() const { return serves_; }
  /// Whether the last failure to factor was due to a Jacobian that is not finite.
  [[nodiscard]] bool jacobian_is_bad() const { return is_bad_; }

  /// `rate` is the factor by which that iteration's corrections shrank.
  void judge(bool converged, double rate) {
    const double if_dense = J_.band().lower < wide_band ? reusable_rate : reusable_rate_if_wide;
    serves_ = converged && rate <= (J_.pattern() ? reusable_rate_if_sparse : if_dense);
  }

  /// See Attempt.
  [[nodiscard]] double growth_not_worth_it() const {
    return !serves_ ? 0 : J_.pattern() ? kept_growth_if_sparse : kept_growth;
  }

  /// Call it after changing jacobian().
  void drop_factors() { factored_stages_ = 0; }

  Status renew_jacobian(const T& t, std::span<const T> y, std::span<const T> f) {
    drop_factors();
    is_bad_ = false;
    return all_finite(f) ? J_.update(t, y, f) : Status::non_finite;
  }

  /// Makes the factors fit the step.
  Status factor(const Tableau<T>& tableau, const T& h) {
    if (factored_stages_ == tableau.s && abs(h - factored_h_) <= abs(h) * T(same_step))
      return Status::success;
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
  /// Factoring a sparse matrix costs as much as some twenty iterations.
  static constexpr double reusable_rate_if_sparse = 0.2;
  static constexpr double kept_growth_if_sparse = 3;
  /// Steps of one size still differ by the rounding of t.
  static constexpr double same_step = 1e-6;

  Task<T>& task_;
  Linearization<T> J_;
  std::unique_ptr<Systems<T>> systems_;
  T factored_h_ = 0;
  std::size_t factored_stages_ = 0;  // 0 if there are no factors
  bool serves_ = false;
  bool is_bad_ = false;
};

}  // namespace odes::detail::radau
