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

/// Walks through P_m(2x - 1) for m = 0, 1, ... by Bonnet's recurrence. A Number is T, or SIMD lanes of it.
template <Real T, class Number = T>
class LegendreRecurrence {
 public:
  explicit LegendreRecurrence(const Number& x) : u_(x + x - Number(1)) {}

  [[nodiscard]] const Number& value() const { return value_; }

  /// Returns (2m + 1) times the integral of P_m(2t - 1) from 0 to x, and moves on to m + 1.
  Number next_integral() {
    const Number product = u_ * value_;
    const Number next = product + (product - previous_) * Number(T(m_) / T(m_ + 1));
    Number integral = (next - previous_) * Number(0.5);  // as (2m + 1) P_m = (P_{m+1} - P_{m-1})'
    previous_ = value_;
    value_ = next;
    ++m_;
    return integral;
  }

 private:
  Number u_;
  Number previous_ = Number(-1);  // makes the integral of P_0 vanish at x = 0
  Number value_ = Number(1);
  int m_ = 0;
};

/// P[m] <- P_m(2x - 1).
template <Real T>
void legendre_values(const T& x, std::span<T> P) {
  LegendreRecurrence<T> recurrence(x);
  for (T& value : P) {
    value = recurrence.value();
    recurrence.next_integral();
  }
}

/// I[m] <- (2m + 1) times the integral of P_m(2t - 1) from 0 to x.
template <Real T>
void legendre_integrals(const T& x, std::span<T> I) {
  LegendreRecurrence<T> recurrence(x);
  for (T& integral : I) integral = recurrence.next_integral();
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
