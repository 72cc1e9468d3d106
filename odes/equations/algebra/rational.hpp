#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>

namespace odes::equations {

/// A fraction in lowest terms whose parts are exact as doubles, so that one division rounds it correctly.
/// Arithmetic gives nothing where the result would not be one.
struct Rational {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  static std::optional<Rational> of(std::int64_t numerator, std::int64_t denominator) {
    constexpr std::int64_t largest = std::int64_t{1} << 53;
    if (denominator == 0 || numerator == INT64_MIN || denominator == INT64_MIN) return std::nullopt;
    const std::int64_t divisor = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    const Rational result{numerator / divisor, denominator / divisor};
    if (std::abs(result.numerator) > largest || result.denominator > largest) return std::nullopt;
    return result;
  }

  bool operator==(const Rational&) const = default;
  Rational operator-() const { return {-numerator, denominator}; }

  friend std::optional<Rational> operator*(const Rational& a, const Rational& b) {
    std::int64_t above = 0;
    std::int64_t below = 0;
    if (__builtin_mul_overflow(a.numerator, b.numerator, &above)) return std::nullopt;
    if (__builtin_mul_overflow(a.denominator, b.denominator, &below)) return std::nullopt;
    return of(above, below);
  }

  friend std::optional<Rational> operator/(const Rational& a, const Rational& b) {
    return a * Rational{b.denominator, b.numerator};
  }

  friend std::optional<Rational> operator+(const Rational& a, const Rational& b) {
    std::int64_t left = 0;
    std::int64_t right = 0;
    std::int64_t below = 0;
    const bool overflows = __builtin_mul_overflow(a.numerator, b.denominator, &left) ||
                           __builtin_mul_overflow(b.numerator, a.denominator, &right) ||
                           __builtin_mul_overflow(a.denominator, b.denominator, &below) ||
                           __builtin_add_overflow(left, right, &left);
    return overflows ? std::nullopt : of(left, below);
  }
};

}  // namespace odes::equations
