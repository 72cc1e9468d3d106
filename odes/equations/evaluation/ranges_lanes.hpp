// Bounds on an expression over a range of its inputs, in each SIMD lane: midpoint-radius arithmetic (Rump,
// BIT 39, 1999) with no regard for rounding. A radius of NaN or infinity means that nothing is known.
#pragma once

#include <odes/equations/evaluation/math_lanes.hpp>

namespace odes::equations {
inline namespace LUFAC_ISA {

using lufac::simd::Lanes;

/// These two give b if either is NaN.
inline Lanes larger(Lanes a, Lanes b) { return Lanes(a.v > b.v ? a.v : b.v); }
inline Lanes smaller(Lanes a, Lanes b) { return Lanes(a.v < b.v ? a.v : b.v); }
inline Lanes where(lufac::simd::LaneMask mask, Lanes a, Lanes b) { return Lanes(mask ? a.v : b.v); }

struct LaneRange {
  explicit LaneRange(double x) : middle(x), radius(0.0) {}
  LaneRange(Lanes centre, Lanes half_width) : middle(centre), radius(half_width) {}

  static LaneRange between(Lanes a, Lanes b) { return {0.5 * (a + b), 0.5 * abs(b - a)}; }
  static LaneRange unknown() { return {0.0, __builtin_nan("")}; }
  [[nodiscard]] Lanes low() const { return middle - radius; }
  [[nodiscard]] Lanes high() const { return middle + radius; }

  friend LaneRange operator+(LaneRange a, LaneRange b) { return {a.middle + b.middle, a.radius + b.radius}; }
  friend LaneRange operator-(LaneRange a, LaneRange b) { return {a.middle - b.middle, a.radius + b.radius}; }
  friend LaneRange operator*(const LaneRange& a, const LaneRange& b) {
    if (&a == &b) {
      const Lanes least = larger(0.0, abs(a.middle) - a.radius), most = abs(a.middle) + a.radius;
      return between(least * least, most * most);
    }
    return {a.middle * b.middle, abs(a.middle) * b.radius + a.radius * (abs(b.middle) + b.radius)};
  }
  friend LaneRange operator/(LaneRange a, LaneRange b) {
    const Lanes quotient = a.middle / b.middle;
    return {quotient, (a.radius + abs(quotient) * b.radius) / larger(0.0, abs(b.middle) - b.radius)};
  }

  Lanes middle;
  Lanes radius;
};

/// What the interpreter needs of ranges.
struct RangeMath {
  using Number = LaneRange;
  using Pivot = Lanes;

  static Number compute(Op op, const Number& a, const Number& b) {
    if (op == Op::positive || op == Op::nonnegative) {
      const auto is_sure = abs(a.middle).v > a.radius.v || (a.radius.v == 0 && a.middle.v == 0);
      const auto holds = op == Op::positive ? a.middle.v > 0 : a.middle.v >= 0;
      return {where(is_sure, where(holds, 1.0, 0.0), 0.5), where(is_sure, 0.0, 0.5)};
    }
    if (op == Op::atan2 || op == Op::tan) return Number::unknown();
    if (op == Op::cosh) {
      return Number::between(LaneMath::compute(op, larger(0.0, abs(a.middle) - a.radius), 0.0),
                             LaneMath::compute(op, abs(a.middle) + a.radius, 0.0));
    }
    // The rest are monotonic; a power is for a positive base and a fixed exponent.
    Number result =
        Number::between(LaneMath::compute(op, a.low(), b.middle), LaneMath::compute(op, a.high(), b.middle));
    if (op == Op::power)
      result.radius = where(a.low().v > 0 && b.radius.v == 0, result.radius, __builtin_nan(""));
    return result;
  }

  static Number sin(const Number& x) { return {LaneMath::sin(x.middle), x.radius}; }
  static Number cos(const Number& x) { return {LaneMath::cos(x.middle), x.radius}; }
  static Number sqrt(const Number& x) {
    return Number::between(LaneMath::sqrt(x.low()), LaneMath::sqrt(x.high()));
  }

  static Number select(const Number& condition, const Number& a, const Number& b) {
    const auto is_sure = condition.radius.v == 0;
    const Number either = Number::between(smaller(a.low(), b.low()), larger(a.high(), b.high()));
    return {where(is_sure, LaneMath::select(condition.middle, a.middle, b.middle), either.middle),
            where(is_sure, LaneMath::select(condition.middle, a.radius, b.radius),
                  either.radius + 0.0 * (a.middle + a.radius))};
  }

  static Number position(std::size_t n, const Number* r, const Slot* entries, const Number& x) {
    Lanes low = x.low(), high = x.high();
    for (std::size_t lane = 0; lane < LaneMath::width; ++lane) {
      const auto entry = [&](std::size_t k) -> double { return r[entries[k]].middle.v[lane]; };
      low.v[lane] = position_in<double>(n, entry, low.v[lane]);
      high.v[lane] = position_in<double>(n, entry, high.v[lane]);
    }
    return Number::between(low, high);
  }

  /// Nothing is known across a corner.
  static Number lookup(std::size_t n, const Number* r, const Slot* entries, const Number& k) {
    Number result(k.middle, where(k.radius.v == 0, 0.0, __builtin_nan("")));
    for (std::size_t lane = 0; lane < LaneMath::width; ++lane) {
      const auto entry = [&](std::size_t j) -> double { return r[entries[j]].middle.v[lane]; };
      result.middle.v[lane] = entry_of<double>(n, entry, k.middle.v[lane]);
    }
    return result;
  }

  static void factor(std::size_t /*n*/, const Number* /*r*/, const Slot* /*entries*/, Number* /*LU*/,
                     Pivot* /*p*/) {}
  static void solve(std::size_t n, const Number* /*LU*/, const Pivot* /*p*/, const Number* /*r*/,
                    const Slot* /*entries*/, Number* x) {
    for (std::size_t k = 0; k < n; ++k) x[k] = Number::unknown();
  }
};

}  // namespace LUFAC_ISA
}  // namespace odes::equations

template <>
struct odes::detail::SinCos<odes::equations::LaneRange> {
  static SinAndCos<equations::LaneRange> of(const equations::LaneRange& x) {
    return {equations::RangeMath::sin(x), equations::RangeMath::cos(x)};
  }
};
