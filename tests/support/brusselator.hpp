// The periodic Brusselator of Hairer and Wanner, Solving ODEs II, IV.10, on a grid of N x N points.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <odes/problem.hpp>

namespace support {

struct Brusselator {
  /// Of u at the point (i / N, j / N). That of v is the next.
  [[nodiscard]] std::size_t at(std::size_t i, std::size_t j) const { return 2 * (i % N + j % N * N); }
  [[nodiscard]] double place(std::size_t i) const { return static_cast<double>(i) / static_cast<double>(N); }

  void operator()(double t, std::span<const double> y, std::span<double> dy) const {
    const double diffusion = 0.1 * static_cast<double>(N * N);
    for (std::size_t j = 0; j < N; ++j) {
      for (std::size_t i = 0; i < N; ++i) {
        const std::size_t k = at(i, j);
        for (const std::size_t s : {0U, 1U}) {
          dy[k + s] = diffusion * (y[at(i + 1, j) + s] + y[at(i + N - 1, j) + s] + y[at(i, j + 1) + s] +
                                   y[at(i, j + N - 1) + s] - 4 * y[k + s]);
        }
        const bool fed = t >= 1.1 && std::pow(place(i) - 0.3, 2) + std::pow(place(j) - 0.6, 2) <= 0.01;
        dy[k] += 1 + y[k] * y[k] * y[k + 1] - 4.4 * y[k] + (fed ? 5 : 0);
        dy[k + 1] += 3.4 * y[k] - y[k] * y[k] * y[k + 1];
      }
    }
  }

  [[nodiscard]] odes::Problem<double> problem() const {
    odes::Problem<double> result{.f = *this, .t_end = 11.5};
    for (std::size_t k = 0; k < N * N; ++k) {
      result.y0.push_back(22 * place(k / N) * std::pow(1 - place(k / N), 1.5));
      result.y0.push_back(27 * place(k % N) * std::pow(1 - place(k % N), 1.5));
    }
    return result;
  }

  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pattern() const {
    std::vector<std::pair<std::size_t, std::size_t>> entries;
    for (std::size_t row = 0; row < 2 * N * N; ++row) {
      const std::size_t i = row / 2 % N;
      const std::size_t j = row / 2 / N;
      entries.emplace_back(row, row ^ 1);
      for (const std::size_t k : {at(i + 1, j), at(i + N - 1, j), at(i, j + 1), at(i, j + N - 1)})
        entries.emplace_back(row, k + row % 2);
    }
    return entries;
  }

  std::size_t N;
};

}  // namespace support
