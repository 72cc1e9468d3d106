#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// The variable that keeps an ODE from text from getting past the point: one whose slope is not finite just
/// ahead, or else the one that changes fastest. Only such an f is sure to bear being called off the path.
template <Real T>
std::optional<std::size_t> find_culprit(const Task<T>& task, const Point<T>& point, Status status) {
  constexpr int looks = 8;  // each 16 times as far ahead, from a rounding error of t
  if (task.equations == nullptr || !task.problem.mass.is_identity() || status == Status::too_many_steps)
    return {};
  const std::size_t n = task.size();
  std::vector<T> slope(n), y(n), ahead(n);
  task.problem.f(point.t, point.y, slope);
  if (!all_finite<T>(slope)) return first_non_finite<T>(slope);
  T h = task.direction() * shortest_step(point.t);
  for (int look = 0; look < looks; ++look, h *= 16) {
    for (std::size_t i = 0; i < n; ++i) y[i] = point.y[i] + h * slope[i];
    task.problem.f(point.t + h, y, ahead);
    if (!all_finite<T>(ahead)) return first_non_finite<T>(ahead);
  }
  const auto rate = [&](std::size_t i) {
    return T(abs(slope[i]) / (abs(point.y[i]) + abs(task.problem.y0[i]) + task.atol[i]));
  };
  std::size_t fastest = 0;
  for (std::size_t i = 1; i < n; ++i) {
    if (rate(i) > rate(fastest)) fastest = i;
  }
  // A variable that moves less than itself in the time so far is not running away.
  if (rate(fastest) * abs(point.t - task.problem.t0) > 1) return fastest;
  return {};
}

}  // namespace odes::detail
