#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <odes/detail/task.hpp>

namespace odes::detail {

/// A guess at the first step from two values of f (Hairer, Norsett and Wanner, Solving ODEs I, II.4, whose
/// constants these are). f may be called up to the time `reach`.
template <Real T>
T guess_first_step(Task<T>& task, const Point<T>& start, const T& reach) {
  T span = isfinite(task.problem.t_end) ? T(abs(task.problem.t_end - start.t)) : T(1);
  // Short steps magnify rounding in variables of a higher index, so there the step is found from above.
  if (task.highest_index() > 1) return span;
  if (!task.problem.mass.is_identity()) return std::min<T>(span / 100, T(1e-3));  // f is not y' there

  const auto norm = [&](const std::vector<T>& v) {
    T largest = 0;
    for (std::size_t i = 0; i < v.size(); ++i) {
      const T tolerance = task.tolerance(i, abs(start.y[i]));
      if (tolerance > 0) largest = std::max<T>(largest, abs(v[i]) / tolerance);
    }
    return largest;
  };
  std::vector<T> f0(task.size());
  std::vector<T> f1(task.size());
  std::vector<T> y1(task.size());
  task.f(start.t, start.y, f0);
  const T size = norm(start.y);
  const T slope = norm(f0);
  const T probe =
      std::min<T>(abs(reach - start.t) / 2, size < 1e-5 || slope < 1e-5 ? T(1e-6) : T(size / slope / 100));

  const T h = task.direction() * probe;
  for (std::size_t i = 0; i < y1.size(); ++i) y1[i] = start.y[i] + h * f0[i];
  task.f(start.t + h, y1, f1);
  for (std::size_t i = 0; i < f1.size(); ++i) f1[i] -= f0[i];
  const T rate = std::max<T>(slope, norm(f1) / probe);
  return rate > 0 && isfinite(rate) ? std::min<T>(100 * probe, pow(T(100 * rate), T(-0.2))) : probe;
}

}  // namespace odes::detail
