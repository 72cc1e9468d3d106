// The textbook's algorithms for a size known at compile time: unrolled, with no branch on the choice of
// pivot. Real numbers go through the textbook's very operations, so they give its bits.
#pragma once

#include <array>
#include <complex>
#include <cstddef>

#include <lufac/kernels/block.hpp>
#include <lufac/kernels/divisor.hpp>
#include <lufac/kernels/pivot.hpp>
#include <lufac/kernels/unroll.hpp>
#include <lufac/scalar.hpp>

namespace lufac::kernels::unrolled {

template <Real T>
T minus_product(T c, T a, T b) {
  return c - detail::rounded_product(a, b);
}

/// Written out, because the operator calls a library function to look for infinities.
inline std::complex<double> minus_product(std::complex<double> c, std::complex<double> a,
                                          std::complex<double> b) {
  return {c.real() - (a.real() * b.real() - a.imag() * b.imag()),
          c.imag() - (a.imag() * b.real() + a.real() * b.imag())};
}

template <Real T>
T quotient(T a, T b) {
  return a / b;
}

inline std::complex<double> quotient(std::complex<double> a, std::complex<double> b) {
  const ComplexDivisor d(b);
  return {(a.real() * d.w_re - a.imag() * d.w_im) / d.denominator,
          (a.imag() * d.w_re + a.real() * d.w_im) / d.denominator};
}

/// Swaps x[k] with x[row], where k <= row < N, and returns the new x[k].
template <std::size_t N, Tuned T>
[[gnu::always_inline]] inline T bring_up(T* x, std::size_t k, std::size_t row) {
  if constexpr (Real<T> && N <= 2) {  // with no index that varies, x can stay in registers
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    LUFAC_UNROLL
    for (std::size_t i = k + 1; i < N; ++i) {
      const Bits difference = (std::bit_cast<Bits>(x[k]) ^ std::bit_cast<Bits>(x[i])) & -Bits{row == i};
      x[k] = std::bit_cast<T>(std::bit_cast<Bits>(x[k]) ^ difference);
      x[i] = std::bit_cast<T>(std::bit_cast<Bits>(x[i]) ^ difference);
    }
    return x[k];
  } else {
    const T chosen = x[row];
    x[row] = x[k];
    return x[k] = chosen;
  }
}

/// For columns with no gaps between them. Returns whether the factors are finite; see dense.hpp.
template <std::size_t N, Tuned T>
[[gnu::always_inline]] inline bool factor(T* a, std::size_t* p) {
  const Block<T> A{a, N, N, N};
  bool finite = true;
  LUFAC_UNROLL
  for (std::size_t k = 0; k < N; ++k) {
    Pivot pivot{k, Pivot::size_of(A(k, k))};
    LUFAC_UNROLL
    for (std::size_t i = k + 1; i < N; ++i) pivot.consider(i, A(i, k));
    const std::size_t row = pivot.row;
    p[k] = row;
    std::array<T, N> u;
    LUFAC_UNROLL
    for (std::size_t j = 0; j < N; ++j) u[j] = bring_up<N>(&A(0, j), k, row);
    finite &= detail::is_finite(u[k]);
    if (pivot.size == 0) [[unlikely]] {
      // The skipped step carries nothing to the diagonal.
      for (std::size_t j = k + 1; j < N; ++j) finite &= detail::is_finite(A(k, j));
      continue;
    }
    LUFAC_UNROLL
    for (std::size_t i = k + 1; i < N; ++i) {
      const T l = quotient(A(i, k), u[k]);
      A(i, k) = l;
      LUFAC_UNROLL
      for (std::size_t j = k + 1; j < N; ++j) A(i, j) = minus_product(A(i, j), l, u[j]);
    }
  }
  return finite;
}

/// Returns whether the result is finite.
template <std::size_t N, Tuned T>
[[gnu::always_inline]] inline bool solve_lower(const T* L, std::size_t ld, const std::size_t* p, T* b) {
  std::array<T, N> c;
  LUFAC_UNROLL
  for (std::size_t k = 0; k < N; ++k) c[k] = bring_up<N>(b, k, p[k]);
  LUFAC_UNROLL
  for (std::size_t j = 0; j < N; ++j) {
    b[j] = c[j];
    LUFAC_UNROLL
    for (std::size_t i = j + 1; i < N; ++i) c[i] = minus_product(c[i], L[i + j * ld], c[j]);
  }
  return detail::is_finite(c[N - 1]);
}

/// Returns whether the result is finite.
template <std::size_t N, Tuned T>
[[gnu::always_inline]] inline bool solve_upper(const T* U, std::size_t ld, T* c) {
  std::array<T, N> x;
  LUFAC_UNROLL
  for (std::size_t i = 0; i < N; ++i) x[i] = c[i];
  LUFAC_UNROLL
  for (std::size_t step = 1; step <= N; ++step) {
    const std::size_t j = N - step;
    c[j] = x[j] = quotient(x[j], U[j + j * ld]);
    LUFAC_UNROLL
    for (std::size_t i = 0; i < j; ++i) x[i] = minus_product(x[i], U[i + j * ld], x[j]);
  }
  return detail::is_finite(x[0]);
}

}  // namespace lufac::kernels::unrolled
