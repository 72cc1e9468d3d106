// Legendre polynomials on [0, 1], from which the collocation methods get their coefficients in any precision.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

#include <odes/real.hpp>

namespace odes::detail {

/// P[m] <- P_m(2x - 1), by Bonnet's recurrence.
template <Real T>
void legendre_values(const T& x, std::span<T> P) {
  const T u = 2 * x - 1;
  P[0] = 1;
  if (P.size() > 1) P[1] = u;
  for (std::size_t m = 1; m + 1 < P.size(); ++m) {
    // The quotient does not wait for the recurrence, which keeps division off its critical path.
    const T product = u * P[m];
    P[m + 1] = product + (product - P[m - 1]) * (T(m) / T(m + 1));
  }
}

/// I[m] <- (2m + 1) times the integral of P_m(2t - 1) from 0 to x, for all m but the last, which is scratch.
template <Real T>
void legendre_integrals(const T& x, std::span<T> I) {
  legendre_values(x, I);
  T previous = -1;
  for (std::size_t m = 0; m + 1 < I.size(); ++m) {
    const T integral = (I[m + 1] - previous) / 2;  // (2m + 1) P_m = (P_{m+1} - P_{m-1})'
    previous = I[m];
    I[m] = integral;
  }
}

/// The zero of P_s - shift * P_{s-1} near `guess`, by Newton's method. Gauss's nodes have shift 0, Radau's 1.
template <Real T>
T legendre_zero(std::size_t s, int shift, double guess) {
  std::vector<T> P(s + 1);
  T x = T(guess);
  const auto slope = [&](std::size_t m) -> T {
    return m == 0 ? T(0) : T(T(m) * (P[m - 1] - (2 * x - 1) * P[m]) / (2 * x * (1 - x)));
  };
  for (int polishing = 0, round = 0; polishing < 2 && round < 100; ++round) {
    legendre_values<T>(x, P);
    const T correction = (P[s] - shift * P[s - 1]) / (slope(s) - shift * slope(s - 1));
    x -= correction;
    if (correction * correction < epsilon<T>()) ++polishing;
  }
  return x;
}

}  // namespace odes::detail
