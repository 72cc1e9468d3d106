// LUfac, Lsolve and Usolve for a small matrix in each SIMD lane. Not public.
//
// They are the textbook loops with selections in place of branches, so each lane picks its own pivots and
// gets the textbook's bits. The flag is raised if any lane fails.
#pragma once

#include <array>
#include <cstddef>

#include <lufac/fixed_matrix.hpp>
#include <lufac/flag.hpp>
#include <lufac/simd/lanes.hpp>

template <>
struct lufac::detail::PivotIndex<lufac::simd::Lanes> {
  using type = simd::Lanes;
};

namespace lufac::simd {
inline namespace LUFAC_ISA {

inline void swap_where(LaneMask mask, Lanes& a, Lanes& b) {
  const Vector<double> first = a.v;
  a.v = mask ? b.v : first;
  b.v = mask ? first : b.v;
}

/// x - x is zero for a finite x, and NaN for any other.
inline Flag flag_unless_finite(const Lanes* values, std::size_t count) {
  Lanes zero = values[0] - values[0];
  for (std::size_t i = 1; i < count; ++i) zero = multiply_add(values[i], 0.0, zero);
  return any(zero.v != 0) ? Flag(Flag::Kind::non_finite) : Flag();
}

template <std::size_t N>
Flag LUfac(FixedMatrix<Lanes, N>& A, std::array<Lanes, N>& p) {
  for (std::size_t k = 0; k < N; ++k) {
    p[k] = static_cast<double>(k);
    if (k + 1 == N) break;
    Lanes largest = abs(A(k, k));
    for (std::size_t i = k + 1; i < N; ++i) {
      const LaneMask better = abs(A(i, k)).v > largest.v;
      largest.v = better ? abs(A(i, k)).v : largest.v;
      p[k].v = better ? broadcast(static_cast<double>(i)) : p[k].v;
    }
    for (std::size_t i = k + 1; i < N; ++i) {
      for (std::size_t j = 0; j < N; ++j) swap_where(p[k].v == static_cast<double>(i), A(k, j), A(i, j));
    }
    const Lanes divisor(largest.v == 0 ? broadcast(1.0) : A(k, k).v);  // a zero column stays as it is
    for (std::size_t i = k + 1; i < N; ++i) {
      A(i, k) = A(i, k) / divisor;
      for (std::size_t j = k + 1; j < N; ++j) A(i, j) = A(i, j) - A(i, k) * A(k, j);
    }
  }
  return flag_unless_finite(A.data(), N * N);
}

template <std::size_t N>
Flag Lsolve(const FixedMatrix<Lanes, N>& LU, const std::array<Lanes, N>& p, std::array<Lanes, N>& b) {
  for (std::size_t k = 0; k < N; ++k) {
    for (std::size_t i = k + 1; i < N; ++i) swap_where(p[k].v == static_cast<double>(i), b[k], b[i]);
  }
  for (std::size_t j = 0; j < N; ++j) {
    for (std::size_t i = j + 1; i < N; ++i) b[i] = b[i] - LU(i, j) * b[j];
  }
  return flag_unless_finite(b.data(), N);
}

template <std::size_t N>
Flag Usolve(const FixedMatrix<Lanes, N>& LU, std::array<Lanes, N>& c) {
  for (std::size_t j = N; j-- > 0;) {
    if (any(LU(j, j).v == 0)) return Flag(Flag::Kind::zero_pivot, j);
  }
  for (std::size_t j = N; j-- > 0;) {
    c[j] = c[j] / LU(j, j);
    for (std::size_t i = 0; i < j; ++i) c[i] = c[i] - LU(i, j) * c[j];
  }
  return flag_unless_finite(c.data(), N);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
