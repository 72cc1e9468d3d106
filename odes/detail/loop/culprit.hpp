#pragma once

#include <cstddef>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// Makes a failure concern the variable that keeps an ODE from text from getting past the point: one whose
/// slope is not finite just ahead, or else the one that changes fastest. Only such an f is sure to bear being
/// called off the path.
template <Real T>
Outcome with_culprit(const Task<T>& task, const Point<T>& point, const Outcome& failure) {
  constexpr int looks = 8;  // each 16 times as far ahead, from a rounding error of t
  if (task.equations == nullptr || !task.problem.mass.is_identity() ||
      failure.status == Status::too_many_steps)
    return failure;
  const std::size_t n = task.size();
  std::vector<T> slope(n), y(n), ahead(n);
  task.problem.f(point.t, point.y, slope);
  const auto undefined = [&](const T& t, std::span<const T> state, std::span<const T> f) {
    const std::size_t i = first_non_finite<T>(f);
    return task.naming_term(i, t, state, task.blaming(i, failure));
  };
  if (!all_finite<T>(slope)) return undefined(point.t, point.y, slope);
  T h = task.direction() * shortest_step(point.t);
  for (int look = 0; look < looks; ++look, h *= 16) {
    for (std::size_t i = 0; i < n; ++i) y[i] = point.y[i] + h * slope[i];
    task.problem.f(point.t + h, y, ahead);
    if (!all_finite<T>(ahead)) return undefined(point.t + h, y, ahead);
  }
  const auto rate = [&](std::size_t i) {
    return T(abs(slope[i]) / (abs(point.y[i]) + abs(task.problem.y0[i]) + task.atol[i]));
  };
  std::size_t fastest = 0;
  for (std::size_t i = 1; i < n; ++i) {
    if (rate(i) > rate(fastest)) fastest = i;
  }
  // A variable that moves less than itself in the time so far is not running away.
  if (rate(fastest) * abs(point.t - task.problem.t0) > 1) return task.blaming(fastest, failure);
  return failure;
}

}  // namespace odes::detail
