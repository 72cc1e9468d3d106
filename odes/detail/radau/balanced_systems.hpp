#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <odes/detail/radau/systems.hpp>

namespace odes::detail::radau {

/// Partial pivoting compares rows, and so depends on their units. This scales each by a power of 2, to what
/// the variables' tolerances make of it (Skeel, Journal of the ACM 26, 1979).
template <Real T>
class BalancedSystems final : public Systems<T> {
 public:
  BalancedSystems(const Task<T>& task, Linearization<T>& J, std::unique_ptr<Systems<T>> systems)
      : task_(task), J_(J), systems_(std::move(systems)), tolerances_(task.size()), scales_(task.size()) {}

  /// Call it where J is taken.
  void weigh(std::span<const T> y) {
    for (std::size_t j = 0; j < y.size(); ++j) tolerances_[j] = task_.tolerance(j, abs(y[j]));
  }

  bool factor(const Tableau<T>& tableau, const T& h) override {
    choose_scales(abs(tableau.eigenvalues[0] / h));
    if (!is_scaled_) return systems_->factor(tableau, h);
    J_.change_rows([&](std::size_t i, T& entry) { entry *= scales_[i]; });
    const bool is_regular = systems_->factor(tableau, h);
    J_.change_rows([&](std::size_t i, T& entry) { entry /= scales_[i]; });
    return is_regular;
  }

  void solve(T* W, std::size_t count) override {
    for (std::size_t i = 0; is_scaled_ && i < scales_.size(); ++i) {
      for (std::size_t k = 0; k < slots; ++k) W[i * slots + k] *= scales_[i];
    }
    systems_->solve(W, count);
  }

 private:
  /// Rows within this factor of each other are left as they are.
  static constexpr double harmless_spread = 1e6;
  /// It keeps a row whose variables are all still 0 from overflow.
  static constexpr double widest_spread = 1e120;

  void choose_scales(const T& shift) {
    using std::frexp, std::ldexp;
    std::ranges::fill(scales_, T(0));
    for (std::size_t j = 0; j < scales_.size(); ++j)
      J_.for_column(j, [&](std::size_t i, const T& entry) { scales_[i] += abs(entry) * tolerances_[j]; });
    for (const auto& [row, col, value] : J_.mass()) scales_[row] += shift * abs(value) * tolerances_[col];
    const auto [least, most] = std::ranges::minmax(scales_);
    is_scaled_ = most > T(harmless_spread) * least && isfinite(most);
    for (std::size_t i = 0; is_scaled_ && i < scales_.size(); ++i) {
      int exponent = 0;
      static_cast<void>(frexp(std::min<T>(most / scales_[i], T(widest_spread)), &exponent));
      scales_[i] = ldexp(T(1), exponent);
    }
  }

  const Task<T>& task_;
  Linearization<T>& J_;
  std::unique_ptr<Systems<T>> systems_;
  std::vector<T> tolerances_, scales_;
  bool is_scaled_ = false;
};

}  // namespace odes::detail::radau
