#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// What takes no more than so many of the shortest steps may be done at once.
inline constexpr int last_digits_of_an_instant = 1024;

template <Real T>
struct Tangent {
  std::vector<T> slope;
  /// Only its time and its unwrapped state are set.
  Point<T> end;
};

/// Where the steps of an ODE have collapsed: the straight line on, for as long as the tolerances cannot tell
/// it from the path.
template <Real T>
std::optional<Tangent<T>> harmless_tangent(Task<T>& task, const Point<T>& from, const T& limit) {
  constexpr double longest = 1e-7;  // of the time so far
  constexpr int tolerances = 64;
  if (!task.problem.mass.is_identity() || task.stats.accepted == 0 || task.options.fixed_step) return {};
  Tangent<T> tangent{std::vector<T>(task.size()), from};
  task.f(from.t, from.y, tangent.slope);
  T length = std::min<T>(T(longest) * abs(from.t - task.problem.t0), abs(limit - from.t));
  for (std::size_t i = 0; i < task.size(); ++i) {
    const T speed = abs(tangent.slope[i]);
    const T excused = std::max<T>(tolerances * task.tolerance(i, abs(from.y[i])),
                                  last_digits_of_an_instant * shortest_step(from.t) * speed);
    if (length * speed > excused) length = excused / speed;
  }
  tangent.end.t += task.direction() * length;
  if (!all_finite<T>(tangent.slope) || tangent.end.t == from.t) return {};
  for (std::size_t i = 0; i < task.size(); ++i)
    tangent.end.unwrapped[i] += (tangent.end.t - from.t) * tangent.slope[i];
  return tangent;
}

}  // namespace odes::detail
