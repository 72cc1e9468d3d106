// LUfac, Lsolve and Usolve for a small matrix in each SIMD lane. Not public.
//
// They are the textbook loops with selections in place of branches, so each lane picks its own pivots and
// gets the textbook's bits. The flag is raised if any lane fails.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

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

/// A matrix or a vector whose size is known only at run time, and whose entries lie `stride` apart.
template <std::size_t stride>
struct LaneView {
  [[nodiscard]] std::size_t size() const { return n; }
  [[nodiscard]] LaneView data() const { return *this; }
  Lanes& operator[](std::size_t k) const { return first[stride * k]; }
  Lanes& operator()(std::size_t i, std::size_t j) const { return (*this)[i + j * n]; }

  Lanes* first;
  std::size_t n;
};

/// A std::array beside a FixedMatrix, or a LaneView beside another.
template <class Vector>
concept LaneVector = std::same_as<decltype(std::declval<Vector&>()[0]), Lanes&>;

/// 0 x is zero for a finite x, and NaN for any other.
template <class Values>
Flag flag_unless_finite(Values values, std::size_t count) {
  Lanes zero = values[0] * 0.0;
  for (std::size_t i = 1; i < count; ++i) zero = multiply_add(values[i], 0.0, zero);
  return any(zero.v != 0) ? Flag(Flag::Kind::non_finite) : Flag();
}

template <class Matrix, LaneVector Column>
Flag LUfac(Matrix& A, Column& p) {
  const std::size_t n = p.size();
  for (std::size_t k = 0; k < n; ++k) {
    p[k] = static_cast<double>(k);
    if (k + 1 == n) break;
    Lanes largest = abs(A(k, k));
    for (std::size_t i = k + 1; i < n; ++i) {
      const LaneMask better = abs(A(i, k)).v > largest.v;
      largest.v = better ? abs(A(i, k)).v : largest.v;
      p[k].v = better ? broadcast(static_cast<double>(i)) : p[k].v;
    }
    for (std::size_t i = k + 1; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) swap_where(p[k].v == static_cast<double>(i), A(k, j), A(i, j));
    }
    const Lanes divisor(largest.v == 0 ? broadcast(1.0) : A(k, k).v);  // a zero column stays as it is
    for (std::size_t i = k + 1; i < n; ++i) {
      A(i, k) = A(i, k) / divisor;
      for (std::size_t j = k + 1; j < n; ++j) A(i, j) = A(i, j) - A(i, k) * A(k, j);
    }
  }
  return flag_unless_finite(A.data(), n * n);
}

template <class Matrix, LaneVector Column>
Flag Lsolve(const Matrix& LU, const Column& p, Column& b) {
  const std::size_t n = b.size();
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) swap_where(p[k].v == static_cast<double>(i), b[k], b[i]);
  }
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j + 1; i < n; ++i) b[i] = b[i] - LU(i, j) * b[j];
  }
  return flag_unless_finite(b.data(), n);
}

template <class Matrix, LaneVector Column>
Flag Usolve(const Matrix& LU, Column& c) {
  const std::size_t n = c.size();
  for (std::size_t j = n; j-- > 0;) {
    if (any(LU(j, j).v == 0)) return Flag(Flag::Kind::zero_pivot, j);
  }
  for (std::size_t j = n; j-- > 0;) {
    c[j] = c[j] / LU(j, j);
    for (std::size_t i = 0; i < j; ++i) c[i] = c[i] - LU(i, j) * c[j];
  }
  return flag_unless_finite(c.data(), n);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
