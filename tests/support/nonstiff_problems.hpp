// Two orbits of Hairer, Norsett and Wanner's Solving ODEs I (II.0 and II.10), for tests and benchmarks.
#pragma once

#include <cmath>
#include <span>

#include <odes/problem.hpp>

namespace support {

/// It returns to its start at t_end.
inline odes::Problem<double> arenstorf() {
  const auto f = [](double, std::span<const double> y, std::span<double> dy) {
    const double m = 0.012277471;
    const auto cube_of_distance = [&](double x) {
      return (x * x + y[1] * y[1]) * std::sqrt(x * x + y[1] * y[1]);
    };
    const double a = cube_of_distance(y[0] + m);
    const double b = cube_of_distance(y[0] - 1 + m);
    dy[0] = y[2];
    dy[1] = y[3];
    dy[2] = y[0] + 2 * y[3] - (1 - m) * (y[0] + m) / a - m * (y[0] - 1 + m) / b;
    dy[3] = y[1] - 2 * y[2] - (1 - m) * y[1] / a - m * y[1] / b;
  };
  return {.f = f,
          .y0 = {0.994, 0, 0, -2.00158510637908252240537862224},
          .t_end = 17.0652165601579625588917206249};
}

/// Seven stars of masses 1 to 7 in a plane: all x, all y, and then their velocities.
template <class T = double>
odes::Problem<T> pleiades() {
  const auto f = [](T, std::span<const T> u, std::span<T> du) {
    for (std::size_t i = 0; i < 7; ++i) {
      du[i] = u[14 + i];
      du[7 + i] = u[21 + i];
      du[14 + i] = du[21 + i] = 0;
      for (std::size_t j = 0; j < 7; ++j) {
        if (j == i) continue;
        const T dx = u[j] - u[i];
        const T dy = u[7 + j] - u[7 + i];
        const T pull = static_cast<T>(j + 1) / ((dx * dx + dy * dy) * std::sqrt(dx * dx + dy * dy));
        du[14 + i] += pull * dx;
        du[21 + i] += pull * dy;
      }
    }
  };
  return {.f = f,
          .y0 = {3, 3, -1, -3, 2, -2,   2,    3, -3, 2, 0,     0, -4, 4,
                 0, 0, 0,  0,  0, 1.75, -1.5, 0, 0,  0, -1.25, 1, 0,  0},
          .t_end = 3};
}

}  // namespace support
