// The band routines of textbook_band.hpp. LAPACK's band storage is a dense block whose columns overlap, so
// A(i, j) needs no translation as long as it stays inside the band. Each returns whether its result is
// finite.
#pragma once

#include <cstddef>

#include <lufac/band_matrix.hpp>
#include <lufac/kernels/simd/entries.hpp>
#include <lufac/kernels/simd/panel.hpp>
#include <lufac/kernels/simd/substitution.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

/// Each step's rows start one below the last step's, and a processor must wait to load a vector that overlaps
/// recent stores. So the solves use vectors only on columns that are long enough to hide the wait.
inline constexpr std::size_t shortest_vector_column = 24;

template <Tuned T>
[[gnu::always_inline]] inline void subtract_column(T* y, const T* column, const T x, std::size_t first,
                                                   std::size_t end) {
  if (end - first < shortest_vector_column) return subtract_entries(y, column, x, first, end);
  for_each_vector<T>(first, end, [&](std::size_t i, auto access) {
    access.store(y + i, minus_multiple(access.load(y + i), access.load(column + i), x));
  });
}

template <Tuned T>
bool factor_band(const Block<T>& matrix, Band band, std::size_t* p) {
  const Block<T> A = matrix;
  const std::size_t n = A.rows;
  const std::size_t width = band.lower + band.upper;
  const auto clear_fill_in = [&](std::size_t j) {
    if (j >= n || j <= band.upper) return;
    for_each_vector<T>(j - least(j, width), j - band.upper,
                       [&](std::size_t i, auto access) { access.store(&A(i, j), VectorOf<T>{}); });
  };
  for (std::size_t j = 0; j <= width; ++j) clear_fill_in(j);

  std::size_t col_end = 0;  // no pivot row so far reaches past this
  for (std::size_t k = 0; k < n; ++k) {
    clear_fill_in(k + width + 1);
    const std::size_t row_end = least(n, k + band.lower + 1);
    const std::size_t row = k + pivot_row(&A(k, k), row_end - k);
    p[k] = row;
    const std::size_t reach = least(n, row + band.upper + 1);
    col_end = reach > col_end ? reach : col_end;

    const Divisor<T> pivot = pivot_divisor(A(row, k));
    for (std::size_t j = k; j < col_end; ++j) swap_entries(&A(k, j), &A(row, j));
    const auto eliminate = [&](std::size_t i, auto access) {
      const auto l = quotient(access.load(&A(i, k)), pivot);
      access.store(&A(i, k), l);
      for (std::size_t j = k + 1; j < col_end; ++j) {
        access.store(&A(i, j), minus_multiple(access.load(&A(i, j)), l, A(k, j)));
      }
    };
    const bool odd_row = (row_end - k - 1) % per_vector<T> == 1;
    for_each_vector<T>(k + 1, row_end - odd_row, eliminate);
    if (odd_row) eliminate(row_end - 1, Single<T>());
  }
  bool finite = true;
  for (std::size_t j = 0; j < n; ++j) {
    const std::size_t first = j - least(j, width);
    finite &= all_finite(&A(first, j), least(n, j + band.lower + 1) - first);
  }
  return finite;
}

template <Tuned T>
bool lower_band(const Block<const T>& factors, Band band, const std::size_t* p, T* b) {
  const Block<const T> L = factors;
  for (std::size_t j = 0; j < L.rows; ++j) {
    const T x = b[p[j]];
    swap_entries(b + j, b + p[j]);
    subtract_column(b, &L(0, j), x, j + 1, least(L.rows, j + band.lower + 1));
  }
  return all_finite(b, L.rows);
}

template <Tuned T>
bool upper_band(const Block<const T>& factors, Band band, T* c) {
  const Block<const T> U = factors;
  for (std::size_t j = U.rows; j-- > 0;) {
    divide_entry(c + j, U(j, j));
    subtract_column(c, &U(0, j), c[j], j - least(j, band.lower + band.upper), j);
  }
  return all_finite(c, U.rows);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
