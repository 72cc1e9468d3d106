// Substitution with a triangle as small as a vector, on many right-hand sides. A square of them is
// transposed in registers, so that each lane solves one.
#pragma once

#include <cstddef>

#include <lufac/kernels/simd/entries.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

enum class Triangle { unit_lower, upper };

/// Of two rows of `lanes` lanes, cut into groups of `group`: the even groups of both in turn, or the odd.
template <std::size_t lanes, std::size_t group, bool odd>
constexpr int interleaved(std::size_t lane) {
  const std::size_t even_source = (lane & group) == 0 ? lane : lanes + lane - group;
  return static_cast<int>(odd ? even_source + group : even_source);
}

/// Exchanges the off-diagonal quarters of the square, then those of each quarter, and so on.
template <Tuned T, std::size_t half = per_vector<T> / 2>
[[gnu::always_inline]] inline void transpose(VectorOf<T>* square) {
  if constexpr (half > 0) {
    constexpr std::size_t lanes = simd::width<RealOf<T>>;
    LUFAC_UNROLL
    for (std::size_t i = 0; i < per_vector<T>; ++i) {
      if ((i & half) != 0) continue;
      const VectorOf<T> a = square[i];
      const VectorOf<T> b = square[i + half];
      square[i] = shuffle<interleaved<lanes, half * lanes_per_entry<T>, false>>(a, b);
      square[i + half] = shuffle<interleaved<lanes, half * lanes_per_entry<T>, true>>(a, b);
    }
    transpose<T, half / 2>(square);
  }
}

/// B <- inv(A) B, where A is a triangle of at most per_vector rows.
template <Triangle triangle, Tuned T>
void solve_triangle(const Block<const T>& factors, const Block<T>& right_sides) {
  constexpr std::size_t size = per_vector<T>;
  const Block<const T> A = factors;
  const Block<T> B = right_sides;
  const Partial<T> rows(A.rows);
  for (std::size_t first = 0; first < B.cols; first += size) {
    VectorOf<T> x[size];
    LUFAC_UNROLL
    for (std::size_t j = 0; j < size; ++j) x[j] = rows.load(&B(0, least(first + j, B.cols - 1)));
    transpose<T>(x);
    LUFAC_UNROLL
    for (std::size_t step = 0; step < size; ++step) {
      const std::size_t i = triangle == Triangle::upper ? size - 1 - step : step;
      if (i >= A.rows) continue;
      if constexpr (triangle == Triangle::upper) {
        x[i] = quotient(x[i], Divisor<T>(A(i, i)));
        LUFAC_UNROLL
        for (std::size_t above = 0; above < i; ++above)
          x[above] = minus_multiple(x[above], x[i], A(above, i));
      } else {
        LUFAC_UNROLL
        for (std::size_t k = 0; k < i; ++k) x[i] = minus_multiple(x[i], x[k], A(i, k));
      }
    }
    transpose<T>(x);
    LUFAC_UNROLL
    for (std::size_t j = 0; j < size; ++j) rows.store(&B(0, least(first + j, B.cols - 1)), x[j]);
  }
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
