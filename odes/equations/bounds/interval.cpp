#include <numbers>

#include <odes/equations/bounds/interval.hpp>

namespace odes::equations {
namespace {

using std::numbers::pi;

/// Whether the interval holds `phase` plus a whole number of periods.
bool meets(Interval a, double phase, double period) {
  return std::ceil((a.low - phase) / period) <= std::floor((a.high - phase) / period);
}

Interval at_ends(Op op, Interval a, double b = 0) {
  return Interval::hull(compute(op, a.low, b), compute(op, a.high, b));
}

/// For a function that is monotonic on its domain.
Interval within(Interval domain, Op op, Interval a, double b = 0) {
  if (a.high < domain.low || a.low > domain.high) return NAN;
  return at_ends(op, {std::max(a.low, domain.low), std::min(a.high, domain.high)}, b);
}

Interval wave(Op op, Interval a, double crest) {
  const Interval ends = at_ends(op, a);
  return {meets(a, crest + pi, 2 * pi) ? -1 : ends.low, meets(a, crest, 2 * pi) ? 1 : ends.high};
}

Interval power(Interval a, Interval b) {
  if (!b.is_point()) return bound(Op::exp, b * bound(Op::log, a));
  if (b.low != std::round(b.low)) return within({0, INFINITY}, Op::power, a, b.low);
  if (!a.holds(0) || b.low == 0) return at_ends(Op::power, a, b.low);
  return b.low > 0 ? Interval::hull(at_ends(Op::power, a, b.low), 0) : Interval::everything();
}

}  // namespace

Interval Interval::unbounded_product(Interval a, Interval b) {
  if (a.is_empty() || b.is_empty()) return NAN;
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [from, to] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {from, to};
}

Interval bound(Op op, Interval a, Interval b) {
  if (a.is_point() && b.is_point()) return compute(op, a.low, b.low);
  if (a.is_empty() || b.is_empty()) return NAN;
  switch (op) {
    case Op::sin:
      return wave(op, a, pi / 2);
    case Op::cos:
      return wave(op, a, 0);
    case Op::tan:
      return meets(a, pi / 2, pi) ? Interval::everything() : at_ends(op, a);
    case Op::asin:
    case Op::acos:
      return within({-1, 1}, op, a);
    case Op::log:
    case Op::sqrt:
      return within({0, INFINITY}, op, a);
    case Op::cosh:
      return at_ends(op, {a.least(), a.most()});
    case Op::power:
      return power(a, b);
    case Op::atan2:  // it jumps across the negative axis, and is elsewhere extreme at corners
      if (a.holds(0) && b.low <= 0) return {-pi, pi};
      return Interval::hull(at_ends(op, a, b.low), at_ends(op, a, b.high));
    default:
      return at_ends(op, a);
  }
}

}  // namespace odes::equations
