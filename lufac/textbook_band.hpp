// The algorithms of textbook.hpp with their loops cut to the band (Golub and Van Loan, 4.3).
// A swap leaves the multipliers of earlier steps in place, so Lsolve interleaves swaps and eliminations.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include <lufac/band_matrix.hpp>
#include <lufac/textbook.hpp>

namespace lufac::textbook {

template <Scalar T>
void LUfac(BandMatrix<T>& A, std::span<std::size_t> p) {
  const std::size_t n = A.rows();
  const auto [lower, upper] = A.band();
  for (std::size_t j = upper + 1; j < n; ++j) {  // the room for fill-in
    std::fill(A.column(j) + (j - std::min(j, lower + upper)), A.column(j) + (j - upper), T(0));
  }
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t row_end = std::min(n, k + lower + 1);
    T* const l = A.column(k);
    p[k] = k;
    for (std::size_t i = k + 1; i < row_end; ++i) {
      if (magnitude(l[i]) > magnitude(l[p[k]])) p[k] = i;
    }
    if (magnitude(l[p[k]]) == 0) continue;

    std::swap(l[k], l[p[k]]);
    for (std::size_t i = k + 1; i < row_end; ++i) l[i] /= l[k];
    for (std::size_t j = k + 1; j < std::min(n, k + lower + upper + 1); ++j) {
      T* const a = A.column(j);
      std::swap(a[k], a[p[k]]);
      for (std::size_t i = k + 1; i < row_end; ++i) a[i] -= rounded_product(l[i], a[k]);
    }
  }
}

template <Scalar T>
void Lsolve(const BandMatrix<T>& L, std::span<const std::size_t> p, std::span<T> b) {
  const std::size_t n = L.rows();
  for (std::size_t j = 0; j < n; ++j) {
    std::swap(b[j], b[p[j]]);
    for (std::size_t i = j + 1; i < std::min(n, j + L.band().lower + 1); ++i) {
      b[i] -= rounded_product(L.column(j)[i], b[j]);
    }
  }
}

template <Scalar T>
void Usolve(const BandMatrix<T>& U, std::span<T> c) {
  const std::size_t upper = U.band().lower + U.band().upper;
  for (std::size_t j = U.rows(); j-- > 0;) {
    c[j] /= U.column(j)[j];
    for (std::size_t i = j - std::min(j, upper); i < j; ++i) c[i] -= rounded_product(U.column(j)[i], c[j]);
  }
}

}  // namespace lufac::textbook
