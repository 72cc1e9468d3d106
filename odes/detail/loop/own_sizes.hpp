#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <odes/detail/loop/first_sizes.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

/// Nothing smaller is controlled, which leaves room for tolerances above underflow.
template <Real T>
T least_size() {
  return std::max<T>(T(1e-270), std::numeric_limits<T>::min() / epsilon<T>());
}

/// A series sees f's rounding error only at its start. A Runge-Kutta method sees it magnified in its error.
template <Real T>
T noise_margin(const T& rtol) {
  return rtol < 64 * epsilon<T>() ? T(1) / 16 : T(16);
}

enum class Rest {
  no,
  yes,
  /// As well, but a drift that rounding hides could change the state visibly in the time.
  within_rounding,
};

/// Keeps a task's absolute tolerances as Options::own_atol asks.
template <Real T>
class OwnSizes {
 public:
  explicit OwnSizes(Task<T>& task)
      : task_(task),
        parts_(task.given_atol()),
        first_(rates_of(task.problem.mass, task.size())),
        margin_(noise_margin(task.options.rtol)),
        sizes_(task.size(), T(0)),
        noise_(sizes_),
        last_(task.problem.t0, task.problem.y0) {
    for (std::size_t i = 0; i < task.size(); ++i) families_.push_back(task.equations->family_of(i));
  }

  /// At each start and restart, once the branches are chosen.
  void start(const Point<T>& point) {
    take_in(point);
    const T rest = task_.problem.t_end - point.t;
    std::vector<T> found(task_.size());
    for (std::size_t i = 0; i < found.size(); ++i) found[i] = sizes_[families_[i]];
    quick_time_ = first_.find(
        [&](const T& t, std::span<const T> y, std::span<T> f) { task_.f(t, y, f); }, point.t, point.y,
        isfinite(rest) ? rest : T(task_.direction() * std::max<T>(abs(point.t), T(1))), found);
    for (std::size_t i = 0; i < found.size(); ++i) raise(i, found[i]);
    set_tolerances(point, 0);
    next_measurement_ = 0;
  }

  /// One in which little happens, from the last start.
  [[nodiscard]] const T& quick_time() const { return quick_time_; }

  /// Before each attempt, with its length; or with 0 if the method allows for noise by itself.
  void prepare(const Point<T>& from, const T& h) {
    take_in(from);
    if (follows_decays_ && from.t != last_.t) follow_decays(from);
    const bool after_rejection = std::exchange(rejected_, task_.stats.rejected) != task_.stats.rejected;
    const bool is_due = h != 0 && (after_rejection || task_.stats.accepted >= next_measurement_);
    if (!is_due && !set_tolerances(from, h)) return;
    measure_noise(from, h);
    set_tolerances(from, h);
  }

  /// Whether f is only rounding noise up to that time, and so much of it that steps would do harm. It looks
  /// only now and then, and bounds have no more digits than a double.
  Rest rest_until(const Point<T>& point, const T& t) {
    constexpr std::uint64_t steps_per_look = 8;
    // Once at rest, it is not woken by a nudge of a few last digits.
    const double leeway = has_rested_ ? 64 : 1;
    if (!std::is_same_v<T, double> ||
        (!has_rested_ && task_.stats.accepted % steps_per_look != steps_per_look - 1))
      return Rest::no;
    std::vector<T> doubts(sizes_.size());
    for (std::size_t i = 0; i < doubts.size(); ++i) doubts[i] = abs(point.y[i]) + plain_tolerance(i) / unit_;
    if (!(task_.equations->lookout().unrest(static_cast<double>(point.t), static_cast<double>(t),
                                            in_double<T>(point.y), in_double<T>(doubts)) <= leeway))
      return Rest::no;
    const std::vector<T> terms = task_.terms_of_f(point.t, point.y, point.y);
    T drift = 0;  // as a part of the sizes
    for (std::size_t i = 0; i < terms.size(); ++i)
      drift =
          std::max<T>(drift, unit_ * terms[i] * abs(t - point.t) / std::max(sizes_[families_[i]], least_));
    has_rested_ = has_rested_ || drift > task_.options.rtol;
    return !has_rested_ ? Rest::no : drift > T(1e-3) ? Rest::within_rounding : Rest::yes;
  }

 private:
  static constexpr std::uint64_t steps_per_measurement = 32;
  /// Noise is passed on from one variable to the next so many times.
  static constexpr int most_rounds = 4;

  void raise(std::size_t i, const T& size) {
    T& shared = sizes_[families_[i]];
    if (size > shared) shared = size;
  }

  void take_in(const Point<T>& point) {
    for (std::size_t i = 0; i < sizes_.size(); ++i) raise(i, abs(point.y[i]));
  }

  /// Below its tolerance a variable may take either sign, and Newton's method fails where f is infinitely
  /// steep. So a steady decay is followed all the way down. One that quickens, to reach 0 in a finite time,
  /// cannot be.
  void follow_decays(const Point<T>& point) {
    constexpr double headroom = 1e6, most_growths = 1e4;
    const T steps = abs((point.t - task_.problem.t0) / (point.t - last_.t));
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      const T size = abs(point.y[i]), fall = abs(last_.y[i]) - size;
      peaks_[i] = std::max(peaks_[i], sizes_[i]);
      if (families_[i] == i && fall > 0 && point.y[i] / last_.y[i] > 0 &&
          fall * steps < T(most_growths) * size)
        sizes_[i] = std::min<T>(sizes_[i], T(headroom) * size);
      // Near underflow, what drives it is so far below the usual tolerances that these do no harm.
      follows_decays_ = follows_decays_ && (sizes_[i] >= least_ || sizes_[i] == peaks_[i]);
    }
    for (std::size_t i = 0; !follows_decays_ && i < sizes_.size(); ++i)
      sizes_[i] = std::max(sizes_[i], peaks_[i]);
    last_ = point;
  }

  [[nodiscard]] T plain_tolerance(std::size_t i) const {
    return std::min<T>(task_.options.atol[i], parts_[i] * std::max(sizes_[families_[i]], least_));
  }

  /// Returns whether noise has set one.
  bool set_tolerances(const Point<T>& point, const T& h) {
    const T gain = margin_ * abs(h) * unit_;
    bool is_noisy = false;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      task_.atol[i] = plain_tolerance(i);
      if (gain * noise_[i] <= task_.tolerance(i, abs(point.y[i]))) continue;
      task_.atol[i] = gain * noise_[i];
      is_noisy = true;
    }
    return is_noisy;
  }

  void measure_noise(const Point<T>& point, const T& h) {
    next_measurement_ = task_.stats.accepted + steps_per_measurement;
    std::vector<T> doubts(sizes_.size());
    std::vector<bool> is_noise(sizes_.size());
    for (std::size_t i = 0; i < doubts.size(); ++i) doubts[i] = abs(point.y[i]);
    for (int round = 0; round < most_rounds; ++round) {
      noise_ = task_.terms_of_f(point.t, point.y, doubts);
      bool has_found = false;
      for (std::size_t i = 0; i < doubts.size(); ++i) {
        if (is_noise[i] || !(abs(h) * noise_[i] > 1024 * doubts[i])) continue;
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
  std::vector<std::size_t> families_;
  std::vector<T> sizes_;  // at the first of each family
  std::vector<T> noise_;  // of f, in units of epsilon
  bool follows_decays_ = task_.equations->is_steep_at_zero();
  std::vector<T> peaks_ = sizes_;  // from which the sizes have then fallen
  Point<T> last_;
  std::uint64_t next_measurement_ = 0;
  std::uint64_t rejected_ = 0;
  bool has_rested_ = false;
};

}  // namespace odes::detail
