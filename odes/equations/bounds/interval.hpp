// Interval arithmetic (Moore, Interval Analysis, 1966) in double, with no outward rounding.
#pragma once

#include <algorithm>
#include <cmath>

#include <odes/equations/algebra/operation.hpp>

namespace odes::equations {

/// The values that an expression takes where it is defined. The ends are NaN if that is nowhere.
struct Interval {
  Interval(double x = 0) : low(x), high(x) {}
  Interval(double from, double to) : low(from), high(to) {}

  static Interval around(double middle, double radius) { return {middle - radius, middle + radius}; }
  static Interval hull(Interval a, Interval b) {
    return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)};
  }
  static Interval everything() { return {-HUGE_VAL, HUGE_VAL}; }

  [[nodiscard]] bool is_empty() const { return std::isnan(low); }
  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool holds(double x) const { return low <= x && x <= high; }
  [[nodiscard]] double middle() const { return is_point() ? low : low / 2 + high / 2; }
  [[nodiscard]] double width() const { return is_point() ? 0 : high - low; }
  /// The largest and the smallest absolute value.
  [[nodiscard]] double most() const { return std::max(std::abs(low), std::abs(high)); }
  [[nodiscard]] double least() const { return holds(0) ? 0 : std::min(std::abs(low), std::abs(high)); }

  friend Interval operator-(Interval a) { return {-a.high, -a.low}; }
  friend Interval operator+(Interval a, Interval b) {
    const Interval sum{a.low + b.low, a.high + b.high};
    return std::isnan(sum.low) == std::isnan(sum.high) ? sum : everything();
  }
  friend Interval operator-(Interval a, Interval b) { return a + -b; }
  friend Interval operator*(Interval a, Interval b) {
    const double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    if (std::isnan((p + q) + (r + s))) [[unlikely]]
      return unbounded_product(a, b);
    return {std::min(std::min(p, q), std::min(r, s)), std::max(std::max(p, q), std::max(r, s))};
  }
  friend Interval operator/(Interval a, Interval b) {
    if (b.holds(0)) return a.most() == 0 ? a : everything();
    return a.is_point() && b.is_point() ? Interval(a.low / b.low) : a * Interval(1 / b.high, 1 / b.low);
  }

  double low;
  double high;

 private:
  /// Zero times infinity is zero here.
  static Interval unbounded_product(Interval a, Interval b);
};

[[nodiscard]] inline Interval square(Interval a) { return {a.least() * a.least(), a.most() * a.most()}; }

/// Of a function of one operand, a switch or a power.
[[nodiscard]] Interval bound(Op op, Interval a, Interval b = 0);

}  // namespace odes::equations
