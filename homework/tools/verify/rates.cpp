// Rates for a table that has only coordinates, from polynomials through neighbouring rows.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "homework/tools/verify/layouts.hpp"

namespace homework::verification {
namespace {

/// At row k, the slope of the polynomial through so many rows, `stride` apart (Lagrange's form).
double slope_at(const std::vector<double>& t, const std::vector<double>& x, std::size_t k, std::size_t stride,
                std::size_t points) {
  const std::size_t after =
      std::min((t.size() - 1 - k) / stride, points - 1 - std::min(k / stride, points / 2));
  const std::size_t first = k - std::min(k / stride, points - 1 - after) * stride;
  double slope = 0;
  for (std::size_t j = first; j <= k + after * stride; j += stride) {
    if (j == k) continue;
    double term = (x[j] - x[k]) / (t[j] - t[k]);
    for (std::size_t m = first; m <= k + after * stride; m += stride)
      term *= m == j || m == k ? 1 : (t[k] - t[m]) / (t[j] - t[m]);
    slope += term;
  }
  return slope;
}

struct Estimate {
  double slope, uncertainty;
};

Estimate estimate(const std::vector<double>& t, const std::vector<double>& x, std::size_t k,
                  std::size_t stride) {
  const std::size_t points = std::clamp<std::size_t>(t.size(), 4, 7);
  const double slope = slope_at(t, x, k, stride, points);
  return {slope, std::abs(slope - slope_at(t, x, k, stride, points - 2))};
}

/// Rows that are close together magnify their rounding, and those far apart miss the curve.
std::size_t best_stride(const std::vector<double>& t, const std::vector<double>& x) {
  std::size_t best = 1;
  double least = INFINITY;
  for (std::size_t stride = 1; 16 * stride <= t.size(); stride *= 2) {
    double sum = 0;
    for (std::size_t k = 0; k < t.size(); k += 1 + t.size() / 100)
      sum += estimate(t, x, k, stride).uncertainty;
    if (sum < least) best = stride;
    least = std::min(least, sum);
  }
  return best;
}

}  // namespace

void derive_rates(const Model& model, const std::vector<Pair>& pairs, Trajectory& table) {
  table.keep_rows([&](std::size_t k) { return k == 0 || table.t[k] > table.t[k - 1]; });
  table.uncertainty.assign(table.t.size(), Vector(model.variables.size()));
  for (const auto& [coordinate, rate] : pairs) {
    table.derived.push_back(rate);
    std::vector<double> x;
    for (const Vector& y : table.y) {
      const bool unwraps = !x.empty() && is_angle(model, coordinate);
      x.push_back(unwraps ? x.back() + std::remainder(y[coordinate] - x.back(), 2 * std::numbers::pi)
                          : y[coordinate]);
    }
    const std::size_t stride = best_stride(table.t, x);
    for (std::size_t k = 0; k < x.size(); ++k) {
      const Estimate found = estimate(table.t, x, k, stride);
      table.y[k][rate] = found.slope;
      table.uncertainty[k][rate] = found.uncertainty;
    }
  }
}

}  // namespace homework::verification
