#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// Divides the span at the times where f may jump, and keeps the calls of f inside the present piece.
template <Real T>
class Breakpoints {
 public:
  explicit Breakpoints(Task<T>& task)
      : task_(task), times_(task.options.breakpoints), piece_start_(task.problem.t0) {
    std::sort(times_.begin(), times_.end(), [&](const T& a, const T& b) { return task.is_before(a, b); });
    if (times_.empty() || task.is_before(times_.back(), task.problem.t_end)) {
      times_.push_back(task.direction() * infinity<T>());
    }
  }

  /// The next breakpoint, which is infinite if there is none.
  [[nodiscard]] const T& next() const { return times_[next_]; }
  [[nodiscard]] const T& piece_start() const { return piece_start_; }

  /// Begins the piece after t. An adaptive run treats each start as a breakpoint, since callers restart it at
  /// their own jumps.
  void start_at(const T& t) {
    bool on_jump = task_.traits.stiff || !task_.options.fixed_step;
    for (; next_ + 1 < times_.size() && !task_.is_before(t + task_.direction() * margin(t), next());
         ++next_) {
      if (abs(next() - t) > margin(t)) continue;
      piece_start_ = t;
      on_jump = true;
    }
    // Near t = 0 an ODE gets past a jump by short steps, and a pole there must stay a named failure.
    if (t == 0 && task_.options.breakpoints.empty() && task_.problem.mass.is_identity()) on_jump = false;
    const T room = std::min<T>(abs(next() - t), abs(task_.problem.t_end - t)) / 2;
    const T first = t + task_.direction() * (on_jump ? std::min(margin(t), room) : T(0));
    const T last = isfinite(next()) ? T(next() - task_.direction() * std::min(margin(next()), room)) : next();
    task_.earliest = std::min(first, last);
    task_.latest = std::max(first, last);
  }

  /// Lets f be called in the part of the piece that lies before t.
  void look_back_from(const T& t) {
    const T first =
        piece_start_ + task_.direction() * std::min<T>(margin(piece_start_), abs(t - piece_start_));
    task_.earliest = std::min(first, t);
    task_.latest = std::max(first, t);
  }

 private:
  /// More than one rounding error, as f may find its own side by arithmetic such as floor(t / 0.1).
  static T margin(const T& t) { return shortest_step(t); }

  Task<T>& task_;
  std::vector<T> times_;
  std::size_t next_ = 0;
  T piece_start_;
};

}  // namespace odes::detail
