// What the interpreter needs of SIMD lanes. Each lane's result depends on that lane alone.
#pragma once

#include <array>

#include <lufac/simd/lanes_lu.hpp>
#include <odes/detail/sin_cos_lanes.hpp>
#include <odes/equations/algebra/table.hpp>
#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
inline namespace LUFAC_ISA {

struct LaneMath {
  using Number = lufac::simd::Lanes;
  using Pivot = Number;
  static constexpr std::size_t width = lufac::simd::LanePacks::width;

  static Number compute(Op op, Number a, Number b) {
    compute_each(op, width, reinterpret_cast<double*>(&a), reinterpret_cast<const double*>(&b));
    return a;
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

  template <std::size_t N = 2>
  static void factor(std::size_t n, const Number* r, const Slot* entries, Number* LU, Number* p) {
    if constexpr (N < LaneEvaluator::largest_matrix) {
      if (n > N) return factor<N + 1>(n, r, entries, LU, p);
    }
    lufac::FixedMatrix<Number, N> A;
    std::array<Number, N> swaps;
    for (std::size_t k = 0; k < N * N; ++k) A.data()[k] = r[entries[k]];
    static_cast<void>(LUfac(A, swaps));  // what it would flag stays in the factors
    for (std::size_t k = 0; k < N; ++k) {
      // Usolve would give up on all lanes for one zero.
      A(k, k).v = A(k, k).v == 0 ? lufac::simd::broadcast(__builtin_nan("")) : A(k, k).v;
      p[k] = swaps[k];
    }
    for (std::size_t k = 0; k < N * N; ++k) LU[k] = A.data()[k];
  }

  template <std::size_t N = 2>
  static void solve(std::size_t n, const Number* LU, const Number* p, const Number* r, const Slot* entries,
                    Number* x) {
    if constexpr (N < LaneEvaluator::largest_matrix) {
      if (n > N) return solve<N + 1>(n, LU, p, r, entries, x);
    }
    lufac::FixedMatrix<Number, N> A;
    std::array<Number, N> swaps;
    std::array<Number, N> b;
    for (std::size_t k = 0; k < N * N; ++k) A.data()[k] = LU[k];
    for (std::size_t k = 0; k < N; ++k) {
      swaps[k] = p[k];
      b[k] = r[entries[k]];
    }
    static_cast<void>(Lsolve(A, swaps, b));  // a lane that fails is left with NaN or infinity
    static_cast<void>(Usolve(A, b));
    for (std::size_t k = 0; k < N; ++k) x[k] = b[k];
  }
};

}  // namespace LUFAC_ISA
}  // namespace odes::equations
