#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <odes/detail/radau/kernels.hpp>
#include <odes/detail/radau/systems.hpp>

namespace odes::detail::radau {

/// How wrong each variable may be, in the error estimate and in Newton's iteration.
///
/// A variable of index k is found by differentiating k - 1 times, so its errors are 1 / h^(k - 1) times those
/// of the others, and its tolerance is widened to match (Hairer and Wanner, Solving ODEs II, VII.8). That
/// rule depends on the units, so such a variable is also allowed the error that the others' tolerance causes
/// in it. And no variable of a DAE is asked for less than the rounding of the equations leaves it.
template <Real T>
class ErrorScales {
 public:
  ErrorScales(Task<T>& task, const Linearization<T>& J)
      : task_(task),
        J_(J),
        n_(task.size()),
        highest_index_(task.highest_index()),
        gains_(n_, T(1)),
        noise_(n_, T(0)),
        error_{noise_, noise_},
        newton_(error_),
        response_(n_ * slots, T(0)),
        later_f_(n_) {}

  [[nodiscard]] int highest_index() const { return highest_index_; }

  /// Starts a step from y. Returns the tolerance as a fraction of the variable that it binds most tightly.
  double begin(std::span<const T> y) {
    y_ = y;
    T most = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      if (y[i] != 0 && task_.index(i) == 1)
        most = std::max<T>(most, abs(y[i]) / task_.tolerance(i, abs(y[i])));
    }
    relative_tolerance_ = most > 0 ? T(1 / most) : T(task_.given_atol()[0] + task_.options.rtol);
    return static_cast<double>(relative_tolerance_);
  }

  /// Sets the scales of a step in which differentiating multiplies errors by `gain`. Newton's iteration may
  /// leave `share` of the tolerance.
  void prepare(const T& gain, double share) {
    T part = T(share);
    // What the iteration leaves in the positions kicks the velocities by that times the gain, and the kicks
    // add up.
    if (highest_index_ > 1) part = std::min<T>(part, 1 / (kicks * gain));
    const T tolerance_in_roundings = std::min<T>(relative_tolerance_, T(loosest_passed_on)) / epsilon<T>();
    for (std::size_t i = 0; i < n_; ++i) {
      const int k = task_.index(i);
      gains_[i] = k == 1 ? T(1) : k == 2 ? gain : T(gain * gain);
      const T widening = std::max<T>(gains_[i], T(1));
      const T noise = gains_[i] * noise_[i];
      const T absolute = widening * task_.atol[i] + (k > 1 ? T(noise * tolerance_in_roundings) : T(0));
      const T relative = widening * task_.options.rtol;
      error_.absolute[i] = absolute + (minds_noise() ? noise_margin : 0) * noise + tiny_;
      error_.relative[i] = relative + 4 * epsilon<T>();
      const T resolved =
          highest_index_ > 1 ? absolute : std::clamp<T>(abs(y_[i]), T(least_resolved) * absolute, absolute);
      const T own_part = k == 1 ? part : std::min<T>(part, T(most_left) / (widening * relative_tolerance_));
      newton_.absolute[i] = own_part * resolved + noise + tiny_;
      newton_.relative[i] = own_part * relative + epsilon<T>();
    }
  }

  [[nodiscard]] Allowance<T> newton_allowance() const {
    return {newton_.absolute.data(), newton_.relative.data()};
  }

  /// The size of a correction that rounding alone could cause.
  [[nodiscard]] double rounding_level(std::span<const T> y) const {
    T level = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const T rounding = 16 * epsilon<T>() * abs(y[i]) + 4 * gains_[i] * noise_[i] + tiny_;
      level = std::max<T>(level, rounding / newton_.at(i, abs(y[i])));
    }
    return static_cast<double>(level);
  }

  /// The root mean square of the errors, which lie `slots` apart, over their tolerances.
  [[nodiscard]] double error_norm(const T* error, std::span<const T> y, std::span<const T> change) const {
    double sum = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const T size = std::max<T>(abs(y[i]), abs(y[i] + change[i]));
      const auto ratio = static_cast<double>(T(error[i * slots] / error_.at(i, size)));
      sum += ratio * ratio;
    }
    return std::sqrt(sum / static_cast<double>(n_));
  }

  /// Call it after prepare(). The noise changes slowly, so it is measured often only while it matters.
  [[nodiscard]] bool noise_is_due(bool after_failure) {
    if (!minds_noise() && steps_to_measurement_ == 0) return false;
    return --steps_to_measurement_ <= 0 || after_failure;
  }

  /// Any other ODE's noise is measured only once the iteration has failed, as it does where a variable rests
  /// at zero between large ones.
  void suspect_noise() { steps_to_measurement_ = 1; }

  /// Solves for the effect on each variable of rounding y and t in f. `t_beside` is a rounding error from t.
  void measure_noise(Systems<T>& systems, std::span<const T> y, std::span<const T> f, const T& t_beside) {
    task_.f(t_beside, y, later_f_);
    std::fill(noise_.begin(), noise_.end(), T(0));
    for (std::size_t i = 0; i < n_; ++i) later_f_[i] = abs(later_f_[i] - f[i]);
    for (std::size_t j = 0; j < n_; ++j) {
      const T rounding = epsilon<T>() * abs(y[j]);
      J_.for_column(j, [&](std::size_t i, const T& entry) { later_f_[i] += abs(entry) * rounding; });
    }
    if (task_.options.own_atol) {
      const std::vector<T> terms = task_.terms_of_f(t_beside, y, y);
      for (std::size_t i = 0; i < n_; ++i)
        later_f_[i] = std::max<T>(later_f_[i], epsilon<T>() * std::max<T>(terms[i] / 4, abs(f[i])));
    }
    bool matters = false;
    for (const bool scrambled : {false, true}) {  // with one pattern of signs, effects could cancel
      for (std::size_t i = 0; i < n_; ++i) {
        const bool negative = scrambled && (i * 0x9E3779B9 & 0x80000000) != 0;
        response_[i * slots] = negative ? T(-later_f_[i]) : later_f_[i];
        response_[i * slots + most_systems] = 0;
      }
      systems.solve(response_.data(), 1);
      for (std::size_t i = 0; i < n_; ++i) {
        const T noise = abs(response_[i * slots]) / gains_[i];
        if (isfinite(noise) && noise > noise_[i]) noise_[i] = noise;
        matters = matters || noise * gains_[i] > T(noise_matters_from) * error_.at(i, abs(y[i]));
      }
    }
    steps_to_measurement_ = matters              ? 1
                            : highest_index_ > 1 ? steps_per_measurement / 4
                                                 : steps_per_measurement;
  }

 private:
  /// A variable below atol is still solved for to a share of its own size, down to this part of atol. Else
  /// the iteration may leave it with the wrong sign, from which reactions run away.
  static constexpr double least_resolved = 1e-4;
  /// About so many steps' kicks add up before the constraints damp them.
  static constexpr int kicks = 10;
  /// A looser tolerance than this, passed on to the multipliers, would leave them without any control.
  static constexpr double loosest_passed_on = 1e-3;
  /// However wide its tolerance, the iteration leaves at most this part of a variable of higher index. More
  /// would grow in the next step's guess, until an f that is nonlinear in it no longer converges.
  static constexpr double most_left = 1e-4;
  /// The error estimate combines several noisy values.
  static constexpr int noise_margin = 8;
  /// Noise above this part of the tolerance is measured at each step, and other noise now and then.
  static constexpr double noise_matters_from = 0.01;
  static constexpr int steps_per_measurement = 16;

  /// Whether the tolerances give way to noise. Those that a user gave for an ODE are honoured.
  [[nodiscard]] bool minds_noise() const { return !J_.has_identity_mass() || task_.options.own_atol; }

  struct Scale {
    std::vector<T> absolute, relative;
    [[nodiscard]] T at(std::size_t i, const T& size) const { return absolute[i] + relative[i] * size; }
  };

  Task<T>& task_;
  const Linearization<T>& J_;
  std::size_t n_;
  int highest_index_;
  T tiny_ = std::numeric_limits<T>::min() / epsilon<T>();
  std::vector<T> gains_;
  std::vector<T> noise_;  // over gains_, which makes it nearly independent of h
  Scale error_, newton_;
  std::span<const T> y_;  // where the step starts
  T relative_tolerance_ = 0;
  std::vector<T> response_, later_f_;
  int steps_to_measurement_ = 0;
};

}  // namespace odes::detail::radau
