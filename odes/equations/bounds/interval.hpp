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
    if (a.is_empty() || b.is_empty()) return NAN;
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };  // even infinity
    const auto [from, to] =
        std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return {from, to};
  }
  friend Interval operator/(Interval a, Interval b) {
    if (b.holds(0)) return a.most() == 0 ? a : everything();
    return a.is_point() && b.is_point() ? Interval(a.low / b.low) : a * Interval(1 / b.high, 1 / b.low);
  }

  double low;
  double high;
};

[[nodiscard]] inline Interval square(Interval a) { return {a.least() * a.least(), a.most() * a.most()}; }

/// Of a function of one operand, a switch or a power.
[[nodiscard]] Interval bound(Op op, Interval a, Interval b = 0);

}  // namespace odes::equations
