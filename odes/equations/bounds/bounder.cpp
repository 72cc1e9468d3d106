#include <numbers>

#include <odes/equations/bounds/bounder.hpp>
#include <odes/equations/evaluation/evaluator.hpp>

namespace odes::equations {
namespace {

Bound with_rounding(Interval value, Interval slope) {
  return Bound(value, slope + Interval::around(0, rounding_unit / 2 * value.most()));
}

/// Of the function whose value at a is `value`.
Interval derivative(Op op, Interval a, Interval value) {
  switch (op) {
    case Op::sin:
      return bound(Op::cos, a);
    case Op::cos:
      return -bound(Op::sin, a);
    case Op::tan:
      return 1 + square(value);
    case Op::asin:
    case Op::acos:
      return (op == Op::asin ? 1 : -1) / bound(Op::sqrt, 1 - square(a));
    case Op::atan:
      return 1 / (1 + square(a));
    case Op::sinh:
      return bound(Op::cosh, a);
    case Op::cosh:
      return bound(Op::sinh, a);
    case Op::tanh:
      return 1 - square(value);
    case Op::exp:
      return value;
    case Op::log:
      return 1 / a;
    default:
      return 0.5 / value;
  }
}

}  // namespace

// The interpreter finds these by their operands' namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace)
static Bound operator+(const Bound& a, const Bound& b) {
  return with_rounding(a.value + b.value, a.slope + b.slope);
}
static Bound operator-(const Bound& a, const Bound& b) {
  return with_rounding(a.value - b.value, a.slope - b.slope);
}
static Bound operator*(const Bound& a, const Bound& b) {
  if (&a == &b) return with_rounding(square(a.value), 2 * a.value * a.slope);
  return with_rounding(a.value * b.value, a.slope * b.value + a.value * b.slope);
}
static Bound operator/(const Bound& a, const Bound& b) {
  const Interval quotient = a.value / b.value;
  return with_rounding(quotient, (a.slope - quotient * b.slope) / b.value);
}
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

/// What the interpreter needs of bounds.
struct BoundMath {
  using Number = Bound;
  using Pivot = std::size_t;

  [[gnu::noinline]] static Bound compute(Op op, const Bound& a, const Bound& b) {
    const bool has_two = op == Op::power || op == Op::atan2;
    const Interval value = bound(op, a.value, has_two ? b.value : 0);
    if (is_switch(op)) return Bound(value, value.width() > 0 ? Interval::everything() : 0);
    if (op == Op::power) {
      const Interval by_exponent = a.value.low > 0      ? value * bound(Op::log, a.value)
                                   : b.value.is_point() ? 0
                                                        : Interval::everything();
      return with_rounding(value,
                           b.value * bound(op, a.value, b.value - 1) * a.slope + by_exponent * b.slope);
    }
    if (op != Op::atan2) return with_rounding(value, derivative(op, a.value, value) * a.slope);
    if (value.width() >= 2 * std::numbers::pi) return Bound(value, Interval::everything());
    return with_rounding(value,
                         (b.value * a.slope - a.value * b.slope) / (square(a.value) + square(b.value)));
  }
  static Bound sin(const Bound& x) { return compute(Op::sin, x, x); }
  static Bound cos(const Bound& x) { return compute(Op::cos, x, x); }
  static Bound sqrt(const Bound& x) { return compute(Op::sqrt, x, x); }

  static Bound select(const Bound& condition, const Bound& a, const Bound& b) {
    if (condition.value.is_empty()) return condition;
    if (condition.value.is_point()) return condition.value.low == 0 ? b : a;
    return Bound(Interval::hull(a.value, b.value), Interval::everything());
  }

  [[gnu::noinline]] static Bound position(std::size_t n, const Bound* r, const Slot* entries,
                                          const Bound& x) {
    const auto point = [&](std::size_t k) { return r[entries[k]].value.middle(); };
    const Interval value{position_in(n, point, x.value.low), position_in(n, point, x.value.high)};
    if (value.high < 0 || value.low > static_cast<double>(n - 1)) return Bound(value);
    // Across corners it is enough to know that it rises.
    if (std::floor(value.low) != std::floor(value.high)) return Bound(value, Interval(0, INFINITY) * x.slope);
    const auto k = static_cast<std::size_t>(value.low);
    return with_rounding(value, x.slope * (stretch_of_piece(n, k) / (point(k + 1) - point(k))));
  }

  static Bound lookup(std::size_t n, const Bound* r, const Slot* entries, const Bound& k) {
    const double low = std::max(k.value.low, 0.0), high = std::min(k.value.high, static_cast<double>(n - 1));
    if (!(low <= high)) return Bound(NAN);
    if (k.value.is_point()) return r[entries[static_cast<std::size_t>(low)]];
    Interval all = NAN;
    for (auto j = static_cast<std::size_t>(low); j <= static_cast<std::size_t>(high); ++j)
      all = Interval::hull(all, r[entries[j]].value);
    return Bound(all, Interval::everything());
  }

  /// The entries are kept as they are, as each solution needs them.
  static void factor(std::size_t n, const Bound* r, const Slot* entries, Bound* M, Pivot* /*p*/) {
    for (std::size_t k = 0; k < n * n; ++k) M[k] = r[entries[k]];
  }

  /// With R the inverse of M's middle and x = R b there, the error e obeys e = R (b - M x) + (I - R M) e
  /// (Krawczyk, Computing 4, 1969). It is at most twice the first term while the second is small.
  [[gnu::noinline]] static void solve(std::size_t n, const Bound* M, const Pivot* /*p*/, const Bound* r,
                                      const Slot* entries, Bound* x) {
    lufac::Matrix<double> LU(n, n), R(n, n);
    std::vector<std::size_t> p;
    for (std::size_t k = 0; k < n * n; ++k) LU.data()[k] = M[k].value.middle();
    bool is_known = lufac::LUfac(LU, p).ok();
    for (std::size_t j = 0; j < n && is_known; ++j) {
      R(j, j) = 1;
      ScalarMath<double>::substitute(n, LU.data(), p.data(), &R(0, j));
    }
    const auto times_inverse = [&](const auto& side) {
      std::vector<Interval> product(n);
      for (std::size_t j = 0; j < n; ++j) {
        const Interval entry = side(j);
        for (std::size_t i = 0; i < n; ++i) product[i] = product[i] + R(i, j) * entry;
      }
      return product;
    };
    const auto row_times = [&](std::size_t i, const std::vector<Interval>& u, const auto& part) {
      Interval sum;
      for (std::size_t j = 0; j < n; ++j) sum = sum + part(M[i + j * n]) * u[j];
      return sum;
    };
    const auto spread = [](const Bound& entry) { return Interval::around(0, entry.value.width() / 2); };
    const auto solution = [&](const auto& side) {
      std::vector<Interval> u = times_inverse(side);
      const std::vector<Interval> first =
          times_inverse([&](std::size_t i) { return row_times(i, u, spread); });
      const std::vector<Interval> second =
          times_inverse([&](std::size_t i) { return row_times(i, first, spread); });
      for (std::size_t i = 0; i < n; ++i) {
        is_known = is_known && 2 * second[i].most() <= first[i].most();
        u[i] = u[i] + 2 * first[i];
      }
      return u;
    };
    const std::vector<Interval> values = solution([&](std::size_t i) { return r[entries[i]].value; });
    const std::vector<Interval> slopes = solution([&](std::size_t i) {
      return r[entries[i]].slope - row_times(i, values, [](const Bound& entry) { return entry.slope; });
    });
    for (std::size_t i = 0; i < n; ++i)
      x[i] = is_known ? with_rounding(values[i], slopes[i])
                      : Bound(Interval::everything(), Interval::everything());
  }
};

}  // namespace
}  // namespace odes::equations

template <>
struct odes::detail::SinCos<odes::equations::Bound> {
  static SinAndCos<equations::Bound> of(const equations::Bound& x) {
    using equations::Op, equations::with_rounding;
    const equations::Interval sine = bound(Op::sin, x.value), cosine = bound(Op::cos, x.value);
    return {with_rounding(sine, cosine * x.slope), with_rounding(cosine, -sine * x.slope)};
  }
};

namespace odes::equations {

Bounder::Bounder(const Program& program, std::span<const double> symbols)
    : program_(&program), registers_(program.registers), swaps_(program.swaps) {
  const auto constant = [](double x) {
    return std::abs(x) < 1e6 && x == std::round(x) ? Bound(x) : Bound::rounded(x);
  };
  for (const auto& [slot, number] : program.numbers) registers_[slot] = constant(number.value);
  if (program.pi != none) registers_[program.pi] = constant(std::numbers::pi);
  for (const auto& [slot, from] : program.symbols) registers_[slot] = constant(symbols[from]);
  run_code(0, program.setup, nullptr);
}

/// Operands that were passed to calls would go through memory in halves, which stalls the processor.
[[gnu::flatten]] void Bounder::run_code(std::size_t begin, std::size_t end, const Bound* branches) {
  interpret<BoundMath>(code_of(*program_, begin, end), registers_.data(), swaps_.data(), branches);
}

}  // namespace odes::equations
