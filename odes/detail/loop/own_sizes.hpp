#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <odes/detail/loop/first_sizes.hpp>
#include <odes/detail/loop/variable_sizes.hpp>

namespace odes::detail {

/// A series sees f's rounding error only at its start. A Runge-Kutta method sees it magnified in its error.
template <Real T>
T noise_margin(const T& rtol) {
  return rtol < 64 * epsilon<T>() ? T(1) / 16 : T(16);
}

/// Keeps a task's absolute tolerances as Options::own_atol asks.
template <Real T>
class OwnSizes {
 public:
  explicit OwnSizes(Task<T>& task)
      : task_(task),
        parts_(task.given_atol()),
        first_(rates_of(task.problem.mass, task.size())),
        margin_(noise_margin(task.options.rtol)),
        sizes_(task),
        noise_(task.size(), T(0)) {}

  /// At each start and restart, once the branches are chosen.
  void start(const Point<T>& point) {
    sizes_.take_in(point);
    const T rest = task_.problem.t_end - point.t;
    std::vector<T> found(task_.size());
    for (std::size_t i = 0; i < found.size(); ++i) found[i] = sizes_[i];
    quick_time_ = first_.find(
        [&](const T& t, std::span<const T> y, std::span<T> f) { task_.f(t, y, f); }, point.t, point.y,
        isfinite(rest) ? rest : T(task_.direction() * std::max<T>(abs(point.t), T(1))), found);
    for (std::size_t i = 0; i < found.size(); ++i) sizes_.raise(i, found[i]);
    set_tolerances(point, 0);
    next_measurement_ = 0;
  }

  /// One in which little happens, from the last start.
  [[nodiscard]] const T& quick_time() const { return quick_time_; }

  /// Before each attempt, with its length; or with 0 if the method allows for noise by itself.
  void prepare(const Point<T>& from, const T& h) {
    sizes_.take_in(from);
    const bool after_rejection = std::exchange(rejected_, task_.stats.rejected) != task_.stats.rejected;
    const bool is_due = h != 0 && (after_rejection || task_.stats.accepted >= next_measurement_);
    if (is_due || set_tolerances(from, h)) measure_noise(from, h);
  }

  /// Whether f is only rounding noise up to that time, and so much of it that steps would do harm. It looks
  /// only now and then, and bounds have no more digits than a double.
  bool rests_until(const Point<T>& point, const T& t) {
    constexpr std::uint64_t steps_per_look = 8;
    // Once at rest, it is not woken by a nudge of a few last digits.
    const double leeway = has_rested_ ? 1024 : 1;
    if (!std::is_same_v<T, double> ||
        (!has_rested_ && task_.stats.accepted % steps_per_look != steps_per_look - 1))
      return false;
    std::vector<T> doubts(task_.size());
    for (std::size_t i = 0; i < doubts.size(); ++i)
      doubts[i] = abs(point.y[i]) + plain_tolerance(i, sizes_[i]) / unit_;
    if (!task_.equations->lookout().is_at_rest(static_cast<double>(point.t), static_cast<double>(t),
                                               in_double<T>(point.y), in_double<T>(doubts), leeway))
      return false;
    const std::vector<T> terms = task_.terms_of_f(point.t, point.y, point.y);
    for (std::size_t i = 0; i < terms.size(); ++i)
      has_rested_ = has_rested_ || unit_ * terms[i] * abs(t - point.t) > task_.options.rtol * sizes_.peak(i);
    return has_rested_;
  }

 private:
  static constexpr std::uint64_t steps_per_measurement = 32;
  /// Noise is passed on from one variable to the next so many times, by those of which a step's noise is this
  /// part.
  static constexpr int most_rounds = 4;
  static constexpr double noisy_part = 1e-7;

  [[nodiscard]] T plain_tolerance(std::size_t i, const T& size) const {
    return std::min<T>(task_.options.atol[i], parts_[i] * std::max(size, least_));
  }

  /// Returns whether noise has set one.
  bool set_tolerances(const Point<T>& point, const T& h) {
    const T gain = margin_ * abs(h) * unit_;
    bool is_noisy = false;
    for (std::size_t i = 0; i < noise_.size(); ++i) {
      task_.atol[i] = plain_tolerance(i, sizes_[i]);
      if (gain * noise_[i] <= task_.tolerance(i, abs(point.y[i]))) continue;
      task_.atol[i] = gain * noise_[i];
      is_noisy = true;
    }
    return is_noisy;
  }

  void measure_noise(const Point<T>& point, const T& h) {
    next_measurement_ = task_.stats.accepted + steps_per_measurement;
    measure_noise_at(point.t, point.y, h);
    if (!set_tolerances(point, h)) return;
    // It may be huge at one point, as under a root at 0. So it must be as large a little way into the step.
    const std::vector<T> at_start = noise_;
    std::vector<T> y(noise_.size());
    task_.f(point.t, point.y, y);
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = point.y[i] + h / 8 * y[i];
    measure_noise_at(point.t + h / 8, y, h);
    for (std::size_t i = 0; i < y.size(); ++i) noise_[i] = std::min(noise_[i], at_start[i]);
    set_tolerances(point, h);
  }

  void measure_noise_at(const T& t, std::span<const T> y, const T& h) {
    std::vector<T> doubts(y.size());
    std::vector<bool> is_noise(y.size());
    for (std::size_t i = 0; i < y.size(); ++i) doubts[i] = abs(y[i]);
    for (int round = 0; round < most_rounds; ++round) {
      const std::vector<T> terms = task_.terms_of_f(t, y, doubts);
      bool has_found = false;
      for (std::size_t i = 0; i < y.size(); ++i) {
        if (is_noise[i]) continue;
        noise_[i] = terms[i];
        if (!(unit_ * abs(h) * noise_[i] > T(noisy_part) * doubts[i])) continue;
        doubts[i] = abs(h) * noise_[i];
        is_noise[i] = has_found = true;
      }
      if (!has_found) return;
    }
  }

  Task<T>& task_;
  const Tolerance<T>& parts_;
  FirstSizes<T> first_;
  T margin_;
  T quick_time_ = 0;
  T unit_ = epsilon<T>();
  T least_ = least_size<T>();
  VariableSizes<T> sizes_;
  std::vector<T> noise_;  // of f, in units of epsilon
  std::uint64_t next_measurement_ = 0;
  std::uint64_t rejected_ = 0;
  bool has_rested_ = false;
};

}  // namespace odes::detail
