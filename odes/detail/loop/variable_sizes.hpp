#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// Nothing smaller is controlled, which leaves room for tolerances above underflow.
template <Real T>
T least_size() {
  return std::max<T>(T(1e-270), std::numeric_limits<T>::min() / epsilon<T>());
}

/// To what part of its peak a decay is followed. Each factor of e takes a step or more, which only a stiff
/// model, that is never solved to rounding, would feel.
template <Real T>
T decay_depth(const T& rtol, bool is_steep_at_zero) {
  return rtol < 64 * epsilon<T>() || is_steep_at_zero ? T(0) : T(1e-36);
}

/// The size of each variable, of which its absolute tolerance is a part. It is the largest so far, but
/// follows a decay down: an event or an output may depend on what is left, or it may grow again.
template <Real T>
class VariableSizes {
 public:
  explicit VariableSizes(const Task<T>& task)
      : task_(task),
        sizes_(task.size(), T(0)),
        peaks_(sizes_),
        is_shared_(task.size()),
        last_(task.problem.t0, task.problem.y0) {
    for (std::size_t i = 0; i < task.size(); ++i) {
      families_.push_back(task.equations->family_of(i));
      if (families_[i] != i) is_shared_[i] = is_shared_[families_[i]] = true;
      headrooms_.push_back(std::max<T>(task.options.rtol / task.given_atol()[i], T(1)));
    }
  }

  /// 0 if it has none yet.
  [[nodiscard]] const T& operator[](std::size_t i) const { return sizes_[families_[i]]; }
  [[nodiscard]] const T& peak(std::size_t i) const { return peaks_[families_[i]]; }

  void raise(std::size_t i, const T& size) {
    const std::size_t first = families_[i];
    if (size > sizes_[first]) peaks_[first] = std::max(peaks_[first], sizes_[first] = size);
  }

  void take_in(const Point<T>& point) {
    for (std::size_t i = 0; i < sizes_.size(); ++i) raise(i, abs(point.y[i]));
    if (!follows_decays_ || point.t == last_.t) return;
    follow_decays(point);
    last_.t = point.t;
    last_.y = point.y;
  }

 private:
  void follow_decays(const Point<T>& point) {
    const T steps = abs((point.t - task_.problem.t0) / (point.t - last_.t));
    bool has_vanished = false;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      const T size = abs(point.y[i]), fall = abs(last_.y[i]) - size;
      if (is_shared_[i] || !(fall > 0)) continue;
      const bool is_steady = fall * steps < most_growths_ * size;
      if (!is_steady) sizes_[i] = peaks_[i];
      if (is_steady && (point.y[i] > 0) == (last_.y[i] > 0))
        sizes_[i] = std::min<T>(sizes_[i], std::max<T>(headrooms_[i] * size, depth_ * peaks_[i]));
      has_vanished = has_vanished || sizes_[i] < std::min(least_, peaks_[i]);
    }
    // Newton's method fails on a variable below its tolerance where f is infinitely steep, unless all that
    // drives it is far below its own.
    if (!has_vanished || !task_.equations->is_steep_at_zero()) return;
    follows_decays_ = false;
    sizes_ = peaks_;
  }

  const Task<T>& task_;
  T least_ = least_size<T>();
  /// A fall that is so quick beside the time so far is one to 0 in a finite time, and cannot be followed.
  /// With more digits a step is longer, and falls further.
  T most_growths_ =
      T(1e7) * sqrt(epsilon<T>() < epsilon<double>() ? T(epsilon<double>() / epsilon<T>()) : T(1));
  T depth_ = decay_depth(task_.options.rtol, task_.equations->is_steep_at_zero());
  std::vector<std::size_t> families_;
  std::vector<T> sizes_, peaks_;  // at the first of each family
  /// By which a falling variable's size stays above it, so that its absolute tolerance is like the relative
  /// one.
  std::vector<T> headrooms_;
  std::vector<bool> is_shared_;
  Point<T> last_;
  bool follows_decays_ = true;
};

}  // namespace odes::detail
