// What the interpreter needs of SIMD lanes. Each lane's result depends on that lane alone.
#pragma once

#include <array>

#include <lufac/simd/lanes_lu.hpp>
#include <odes/detail/sin_cos_lanes.hpp>
#include <odes/equations/algebra/table.hpp>
#include <odes/equations/evaluation/exp_log_lanes.hpp>
#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
inline namespace LUFAC_ISA {

struct LaneMath {
  using Number = lufac::simd::Lanes;
  using Pivot = Number;
  static constexpr std::size_t width = lufac::simd::LanePacks::width;

  static Number compute(Op op, Number a, Number b) {
    using lufac::simd::Isa, lufac::simd::LaneMask;
    LaneMask is_done{};
    Number result = 0.0;
    if (op == Op::exp) {
      is_done = ExpLog::is_ordinary_exponent(a);
      result = ExpLog::exp(a);
    } else if (op == Op::log) {
      is_done = ExpLog::is_ordinary_base(a);
      result = ExpLog::log(a).high;
    } else if (op == Op::tanh) {
      is_done = abs(a).v >= 0;
      result = ExpLog::tanh(a);
    } else if (op == Op::power && lufac::simd::compiled_isa != Isa::baseline) {  // it needs fused products
      const auto [high, low] = ExpLog::log_of_power(a, b);
      is_done = ExpLog::is_ordinary_base(a) & ExpLog::is_ordinary_exponent(high) & (abs(b).v < 16);
      result = ExpLog::exp(high, low);
    }
    if (!lufac::simd::any(~is_done)) return result;
    compute_each(op, width, reinterpret_cast<double*>(&a), reinterpret_cast<const double*>(&b));
    return Number(is_done ? result.v : a.v);
  }
  static Number sin(Number x) { return detail::SinCos<Number>::of(x).sin; }
  static Number cos(Number x) { return detail::SinCos<Number>::of(x).cos; }
  static Number sqrt(Number x) {
    for (std::size_t k = 0; k < width; ++k) x.v[k] = __builtin_sqrt(x.v[k]);
    return x;
  }
  static Number select(Number condition, Number a, Number b) {
    return Number(condition.v == 0 ? b.v : condition.v == 1 ? a.v : condition.v);
  }

  static Number position(std::size_t n, const Number* r, const Slot* entries, Number x) {
    for (std::size_t lane = 0; lane < width; ++lane)
      x.v[lane] = position_in<double>(
          n, [&](std::size_t k) -> double { return r[entries[k]].v[lane]; }, x.v[lane]);
    return x;
  }
  static Number lookup(std::size_t n, const Number* r, const Slot* entries, Number k) {
    for (std::size_t lane = 0; lane < width; ++lane)
      k.v[lane] = entry_of<double>(
          n, [&](std::size_t j) -> double { return r[entries[j]].v[lane]; }, k.v[lane]);
    return k;
  }

  /// Registers lie `stride` apart. The smallest sizes have code of their own, which keeps to the processor's
  /// registers.
  template <std::size_t stride = 1, std::size_t N = 2>
  [[gnu::flatten]] static void factor(std::size_t n, const Number* r, const Slot* entries, Number* LU,
                                      Number* p) {
    const View<stride> factors{LU, n}, swaps{p, n};
    if constexpr (N > largest_unrolled) {
      for (std::size_t k = 0; k < n * n; ++k) factors[k] = r[stride * entries[k]];
      factor_in_place(factors, swaps);
    } else if (n > N) {
      factor<stride, N + 1>(n, r, entries, LU, p);
    } else {
      lufac::FixedMatrix<Number, N> A;
      std::array<Number, N> order;
      for (std::size_t k = 0; k < N * N; ++k) A.data()[k] = r[stride * entries[k]];
      factor_in_place(A, order);
      for (std::size_t k = 0; k < N; ++k) swaps[k] = order[k];
      for (std::size_t k = 0; k < N * N; ++k) factors[k] = A.data()[k];
    }
  }

  template <std::size_t stride = 1, std::size_t N = 2>
  [[gnu::flatten]] static void solve(std::size_t n, Number* LU, Number* p, const Number* r,
                                     const Slot* entries, Number* x) {
    View<stride> factors{LU, n}, swaps{p, n}, solution{x, n};
    if constexpr (N > largest_unrolled) {
      for (std::size_t k = 0; k < n; ++k) solution[k] = r[stride * entries[k]];
      solve_in_place(factors, swaps, solution);
    } else if (n > N) {
      solve<stride, N + 1>(n, LU, p, r, entries, x);
    } else {
      lufac::FixedMatrix<Number, N> A;
      std::array<Number, N> order, b;
      for (std::size_t k = 0; k < N * N; ++k) A.data()[k] = factors[k];
      for (std::size_t k = 0; k < N; ++k) {
        order[k] = swaps[k];
        b[k] = r[stride * entries[k]];
      }
      solve_in_place(A, order, b);
      for (std::size_t k = 0; k < N; ++k) solution[k] = b[k];
    }
  }

 private:
  static constexpr std::size_t largest_unrolled = 3;
  template <std::size_t stride>
  using View = lufac::simd::LaneView<stride>;

  template <class Matrix, class Column>
  static void factor_in_place(Matrix& A, Column& swaps) {
    static_cast<void>(LUfac(A, swaps));  // what it would flag stays in the factors
    // Usolve would give up on all lanes for one zero.
    for (std::size_t k = 0; k < swaps.size(); ++k)
      A(k, k).v = A(k, k).v == 0 ? lufac::simd::broadcast(__builtin_nan("")) : A(k, k).v;
  }

  template <class Matrix, class Column>
  static void solve_in_place(const Matrix& LU, const Column& swaps, Column& b) {
    static_cast<void>(Lsolve(LU, swaps, b));  // a lane that fails is left with NaN or infinity
    static_cast<void>(Usolve(LU, b));
  }
};

}  // namespace LUFAC_ISA
}  // namespace odes::equations
