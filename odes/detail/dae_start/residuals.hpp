#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/dae_start/constraints.hpp>

namespace odes::detail::dae {

/// Measures by how much a point misses each constraint.
template <Real T>
class Residuals {
 public:
  struct Residual {
    T value = 0;
    /// What rounding and differencing may have added.
    T uncertainty = 0;
  };

  /// f and J are those at (t, y). f may be called from t to `reach`; if they are equal, hidden constraints go
  /// unchecked.
  Residuals(Task<T>& task, const Linearization<T>& J, const T& t, std::span<const T> y, std::span<const T> f,
            const T& reach)
      : task_(task),
        n_(task.size()),
        J_(J),
        t_(t),
        reach_(reach),
        y_(y),
        f_(f),
        f_rounding_(n_, T(0)),
        least_rounding_(f_rounding_) {
    for (std::size_t j = 0; j < n_; ++j) {
      f_rounding_[j] += 2 * epsilon<T>() * abs(f[j]);
      J.for_column(j, [&](std::size_t i, const T& entry) {
        f_rounding_[i] += 2 * epsilon<T>() * abs(entry * y[j]);
        least_rounding_[i] += epsilon<T>() * abs(entry) * typical_size(task, j);
      });
    }
  }

  std::vector<Residual> of(const Constraints<T>& constraints) {
    // Along a line whose slope solves M y' = f, only the constraints' own rows of f - M y' are left.
    const std::vector<T> slope = constraints.slope(f_);
    std::vector<T> unexplained(f_.begin(), f_.end());
    for (const auto& [row, col, value] : J_.mass()) unexplained[row] -= value * slope[col];

    std::vector<Residual> residuals;
    for (const Constraint<T>& constraint : constraints.all) {
      residuals.push_back({combine(constraint.weights[0], unexplained), rounding(constraint.weights[0])});
    }
    if (constraints.index > 1) add_derivatives(constraints.all, slope, residuals);
    return residuals;
  }

 private:
  static T combine(const typename Constraint<T>::Weights& weights, std::span<const T> values) {
    T sum = 0;
    for (const auto& [i, weight] : weights) sum += weight * values[i];
    return sum;
  }

  [[nodiscard]] T rounding(const typename Constraint<T>::Weights& weights) const {
    T sum = 0;
    for (const auto& [i, weight] : weights) sum += abs(weight) * f_rounding_[i];
    return sum;
  }

  /// Adds the terms in the first and second derivatives of f along the line. The time scale is unknown, so
  /// one-sided differences are taken at doubling distances, and each constraint keeps its least uncertain.
  void add_derivatives(const std::vector<Constraint<T>>& constraints, const std::vector<T>& slope,
                       std::vector<Residual>& residuals) {
    const T span = isfinite(reach_) ? T(abs(reach_ - t_)) : T(abs(t_) + 1000);
    const T direction = reach_ < t_ ? -1 : 1;
    std::vector<Residual> best(residuals.size(), {T(0), std::numeric_limits<T>::infinity()});
    std::vector<T> last(residuals.size(), not_a_number<T>());
    std::vector<bool> settled(residuals.size());
    std::array<std::vector<T>, 3> rise;  // of f at the distances d, 2d and 4d
    rise.fill(std::vector<T>(n_, not_a_number<T>()));
    std::vector<T> y(n_);
    // Distances that are powers of two add to t without rounding.
    T distance = 1;
    while (distance < 64 * shortest_step(t_)) distance *= 2;
    while (distance > std::max<T>(64 * shortest_step(t_), std::min<T>(span, T(1)) * T(1e-9))) distance /= 2;
    for (bool open = true; open && distance <= span; distance *= 2) {
      const T d = direction * distance / 4;
      std::rotate(rise.begin(), rise.begin() + 1, rise.end());
      for (std::size_t i = 0; i < n_; ++i) y[i] = y_[i] + 4 * d * slope[i];
      task_.f(std::clamp<T>(t_ + 4 * d, std::min(t_, reach_), std::max(t_, reach_)), y, rise[2]);
      for (std::size_t i = 0; i < n_; ++i) rise[2][i] -= f_[i];

      open = false;
      for (std::size_t k = 0; k < constraints.size(); ++k) {
        if (constraints[k].depth == 0 || settled[k]) continue;
        const Residual terms = difference(constraints[k], rise, d);
        const T change = abs(terms.value - std::exchange(last[k], terms.value));
        if (terms.uncertainty + 4 * change < best[k].uncertainty)
          best[k] = {terms.value, T(terms.uncertainty + 4 * change)};
        settled[k] = change > 1000 * terms.uncertainty;  // from here on truncation only grows
        open = open || !settled[k];
      }
    }
    for (std::size_t k = 0; k < constraints.size(); ++k) {
      if (constraints[k].depth == 0) continue;
      residuals[k].value += best[k].value;
      residuals[k].uncertainty += best[k].uncertainty;
    }
  }

  /// From the cubic through the rises at 0, d, 2d and 4d. The uncertainty is that of rounding.
  [[nodiscard]] Residual difference(const Constraint<T>& constraint,
                                    const std::array<std::vector<T>, 3>& rise, const T& d) const {
    constexpr std::array<std::array<int, 3>, 2> twelfths{{{32, -12, 1}, {-48, 30, -3}}};
    Residual sum;
    T scale = 12;
    for (std::size_t order = 1; order < highest_index; ++order) {
      scale *= d;
      for (const auto& [i, weight] : constraint.weights[order]) {
        const std::array<int, 3>& w = twelfths[order - 1];
        sum.value += weight * (w[0] * rise[0][i] + w[1] * rise[1][i] + w[2] * rise[2][i]) / scale;
        const T noise = f_rounding_[i] + least_rounding_[i] + epsilon<T>() * abs(rise[2][i]);
        sum.uncertainty += abs(weight / scale) * 50 * noise;
      }
    }
    return sum;
  }

  Task<T>& task_;
  std::size_t n_;
  const Linearization<T>& J_;
  T t_;
  T reach_;
  std::span<const T> y_;
  std::span<const T> f_;
  std::vector<T> f_rounding_;
  std::vector<T> least_rounding_;  // where y is zero, f may still be a difference of larger terms
};

}  // namespace odes::detail::dae
