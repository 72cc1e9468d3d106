// Householder's reflections (Golub and Van Loan, Matrix Computations, 5.1).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace lufac::detail {

/// The 2-norm, also where the squares would overflow or underflow.
inline double norm2(std::span<const double> x) {
  double sum = 0;
  for (const double entry : x) sum += entry * entry;
  if (std::isnan(sum) || (sum > 1e-280 && sum < 1e280)) return std::sqrt(sum);
  double largest = 0;
  for (const double entry : x) largest = std::max(largest, std::abs(entry));
  if (largest == 0 || std::isinf(largest)) return largest;
  sum = 0;
  for (const double entry : x) sum += (entry / largest) * (entry / largest);
  return largest * std::sqrt(sum);
}

/// Finds I - tau v v' that turns x into a multiple of the first unit vector, and returns tau. That multiple
/// is left in x[0], and v in the rest of x; v[0] is 1 and is not stored.
inline double make_reflector(std::span<double> x) {
  const double rest = norm2(x.subspan(1));
  if (rest == 0) return 0;
  const double first = x[0];
  x[0] = -std::copysign(std::hypot(first, rest), first);
  for (double& entry : x.subspan(1)) entry /= first - x[0];
  return (x[0] - first) / x[0];
}

/// Reflects the v.size() entries of y, which lie `stride` apart.
inline void reflect(std::span<const double> v, double tau, double* y, std::size_t stride = 1) {
  double sum = y[0];
  for (std::size_t i = 1; i < v.size(); ++i) sum += v[i] * y[i * stride];
  sum *= tau;
  y[0] -= sum;
  for (std::size_t i = 1; i < v.size(); ++i) y[i * stride] -= sum * v[i];
}

}  // namespace lufac::detail
