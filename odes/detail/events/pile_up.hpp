// Noticing that the events which restart a run will never let it get on.
#pragma once

#include <algorithm>

#include <odes/real.hpp>

namespace odes::detail {

/// The pauses between one event's hits, which for a bouncing ball shrink towards a finite time.
template <Real T>
class ShrinkingPauses {
 public:
  void add(const T& t) {
    const T pause = abs(t - last_t_);
    streak_ = pause < last_pause_ ? streak_ + 1 : 0;
    if (streak_ <= 2) longest_ = pause;  // the first may be a long wait for something else
    last_pause_ = pause;
    last_t_ = t;
  }

  /// Beyond this a bounce is lost in the rounding of its height, which goes with the square of the pause.
  [[nodiscard]] bool have_vanished() const {
    return streak_ > 4 && last_pause_ < longest_ * std::max<T>(sqrt(epsilon<T>()), T(1e-8));
  }

  /// A step much longer than the pauses would blur the next bounce; a tiny one would spoil a DAE.
  [[nodiscard]] T longest_step() const {
    return streak_ > 1 ? std::max<T>(4 * last_pause_, longest_ / 1024) : infinity<T>();
  }

 private:
  T last_t_ = infinity<T>();
  T last_pause_ = 0;
  T longest_ = 0;
  int streak_ = 0;
};

/// Hits of any events between which hardly more than rounding passes, as when the path slides along a switch.
template <Real T>
class InstantHits {
 public:
  /// Adds a hit in a step of length h, and returns whether the last ones have all come at once.
  bool add(const T& t, const T& h) {
    if (!(abs(t - first_t_) <= instant_ * std::max<T>(abs(t), abs(h)))) {
      first_t_ = t;
      count_ = 0;
    }
    return ++count_ > most_hits;
  }

 private:
  static constexpr int most_hits = 64;

  T instant_ = pow(epsilon<T>(), T(0.625));  // 2e-10 in double: a few thousand roundings for each hit
  T first_t_ = infinity<T>();
  int count_ = 0;
};

}  // namespace odes::detail
