#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/limits.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail {

/// Whether f jumps near the point, and by enough to hold the steps down to the length h. A difference of f
/// that bisection cannot shrink is a jump. `way` is the direction in which the path moves, per unit of time.
template <Real T>
bool f_jumps_near(Task<T>& task, const Point<T>& point, std::span<const T> way, const T& h) {
  constexpr int halvings = 24;
  const std::size_t n = task.size();
  std::vector<T> y(n);
  const auto slope_at = [&](const T& time) {
    std::vector<T> f(n);
    for (std::size_t i = 0; i < n; ++i) y[i] = point.y[i] + time * way[i];
    task.f(point.t, y, f);
    return f;
  };
  const auto gap = [&](const std::vector<T>& a, const std::vector<T>& b) {
    T largest = 0;
    for (std::size_t i = 0; i < n; ++i) {
      if (a[i] != b[i]) largest = std::max<T>(largest, abs(a[i] - b[i]) / task.tolerance(i, abs(point.y[i])));
    }
    return largest;
  };
  for (const int steps : {4, 256}) {
    T low = -steps * h;
    T high = steps * h;
    std::vector<T> f_low = slope_at(low);
    std::vector<T> f_high = slope_at(high);
    const T whole = gap(f_low, f_high);
    for (int k = 0; k < halvings && 8 * gap(f_low, f_high) > whole; ++k) {
      const T middle = (low + high) / 2;
      std::vector<T> f_middle = slope_at(middle);
      const bool in_lower_half = gap(f_low, f_middle) > gap(f_middle, f_high);
      (in_lower_half ? high : low) = middle;
      (in_lower_half ? f_high : f_low) = std::move(f_middle);
    }
    const T left = gap(f_low, f_high);  // it grows at a pole
    if (8 * left > whole && left < 8 * whole && 1000 * whole * h > 1) return true;
  }
  return false;
}

/// Ends an adaptive run that moves so slowly that it must hit the step limit, once the cause is known: a jump
/// of f that the path slides along, events that never pause, or stiffness under an explicit method.
template <Real T>
class StallWatch {
 public:
  explicit StallWatch(Task<T>& task) : task_(task), last_{task.problem.t0, 0, 0} {}

  /// Forgets all signs of a stall.
  void reset(const T& t) {
    last_ = {t, task_.stats.accepted, task_.stats.f_calls};
    chatter_signs_ = stiff_signs_ = 0;
    actions_ = 0;
    stall_pace_ = 0;
  }

  void count_action() { ++actions_; }
  [[nodiscard]] bool is_due() const { return task_.stats.f_calls - last_.f_calls >= calls_per_look; }

  /// Call it after an accepted step from `before` to `now`. The run is to reach `target` in `steps_left`.
  Outcome look(const Stepper<T>& stepper, const Point<T>& before, const Point<T>& now, const T& target,
               std::uint64_t steps_left, bool has_muted_switch) {
    const std::uint64_t steps = task_.stats.accepted - last_.accepted;
    const bool mostly_actions = 4 * std::exchange(actions_, 0) > steps;
    const T pace = abs(now.t - last_.t) / T(steps);
    // How many times too slow the run is. An endless one should at least be able to double its time.
    const T distance = abs(now.t - (isfinite(target) ? target : task_.problem.t0));
    const auto slowness = static_cast<double>(T(distance / (pace * T(steps_left))));
    if (!(slowness > 1)) {
      reset(now.t);
      return {};
    }
    chatter_signs_ = has_muted_switch || is_at_jump(before, now, pace) ? chatter_signs_ + 1
                                                                       : std::max(chatter_signs_ - 1, 0);
    if (chatter_signs_ >= 2) return chatter(now.t);
    if (pace > 2 * stall_pace_) {  // it is gaining speed
      stall_pace_ = pace;
      stall_start_ = last_.accepted;
    }
    stall_pace_ = std::min(stall_pace_, pace);
    last_ = {now.t, task_.stats.accepted, task_.stats.f_calls};

    // A stiff or busy spell may pass. The slower the run, the less it is worth waiting for that.
    stiff_signs_ = std::max(stiff_signs_ + (!task_.traits.stiff && stepper.stiffness() > 0.5 ? 1 : -1), 0);
    const auto waited = static_cast<double>(task_.stats.accepted - stall_start_);
    const bool hopeless = isfinite(target) && waited >= least_wait && waited * slowness >= 100 * least_wait;
    if (!hopeless || task_.options.max_steps) return {};
    if (mostly_actions)
      return chattering("events come too fast to reach the end", static_cast<double>(now.t));
    if (stiff_signs_ < 3) return {};
    return {Status::too_many_steps,
            "the problem is stiff at t = " + show(now.t) + ": " + std::string(task_.traits.name) +
                " would need about " + show(round(T(abs(target - now.t) / pace))) + " more steps",
            Remedy::stiff_method,
            either({suggest("use ", task_.terms().stiff_method),
                    suggest("set ", task_.terms().max_steps, " to go on regardless")})};
  }

  /// Whether a jump of f lies within a few tolerances of `now`, or a few steps of this length.
  bool is_at_jump(const Point<T>& before, const Point<T>& now, const T& step = 0) {
    const std::vector<T> way = way_of(before, now);
    T h = infinity<T>();
    for (std::size_t i = 0; i < way.size(); ++i) {
      if (way[i] != 0) h = std::min<T>(h, task_.tolerance(i, abs(now.y[i])) / abs(way[i]));
    }
    return isfinite(h) && f_jumps_near<T>(task_, now, way, std::max(h, step));
  }

  static Outcome chatter(const T& t) {
    return chattering("the path chatters along a jump of f", static_cast<double>(t));
  }

 private:
  /// A look takes up to a hundred calls of f, and only when the run is too slow.
  static constexpr std::uint64_t calls_per_look = 8192;
  static constexpr double least_wait = 1e4;  // steps

  struct Mark {
    T t;
    std::uint64_t accepted;
    std::uint64_t f_calls;
  };

  std::vector<T> way_of(const Point<T>& before, const Point<T>& now) {
    std::vector<T> way(task_.size(), T(0));
    if (task_.problem.mass.is_identity()) {
      task_.f(now.t, now.y, way);
    } else if (now.t != before.t) {
      for (std::size_t i = 0; i < way.size(); ++i) {
        way[i] = (now.unwrapped[i] - before.unwrapped[i]) / (now.t - before.t);
      }
    }
    return way;
  }

  Task<T>& task_;
  Mark last_;
  T stall_pace_ = 0;  // the shortest mean step of this stall
  std::uint64_t stall_start_ = 0;
  std::uint64_t actions_ = 0;
  int chatter_signs_ = 0;
  int stiff_signs_ = 0;
};

}  // namespace odes::detail
