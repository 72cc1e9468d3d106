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

/// As subtract_entries.
template <int direction, Tuned T>
[[gnu::always_inline]] inline void subtract_column(T* y, const T* column, const T x, std::size_t count) {
  if (count < shortest_vector_column) return subtract_entries<direction>(y, column, x, count);
  T* const y_top = direction > 0 ? y + 1 : y - count;
  const T* const column_top = direction > 0 ? column + 1 : column - count;
  for_each_vector<T>(0, count, [&](std::size_t i, auto access) {
    access.store(y_top + i, minus_multiple(access.load(y_top + i), access.load(column_top + i), x));
  });
}

template <Tuned T>
bool factor_band(const Block<T>& matrix, Band band, std::size_t* p) {
  const Block<T> A = matrix;
  const std::size_t n = A.rows;
  if (band.lower == 0) {  // it is U already
    bool finite = true;
    for (std::size_t j = 0; j < n; ++j) {
      p[j] = j;
      finite &= all_finite(&A(j - least(j, band.upper), j), least(j, band.upper) + 1);
    }
    return finite;
  }

  const std::size_t width = band.lower + band.upper;
  const auto clear_fill_in = [&](std::size_t j) {
    if (j >= n || j <= band.upper) return;
    for_each_vector<T>(j - least(j, width), j - band.upper,
                       [&](std::size_t i, auto access) { access.store(&A(i, j), VectorOf<T>{}); });
  };
  for (std::size_t j = 0; j <= width; ++j) clear_fill_in(j);

  // Every step updates the next column at least, so NaN and infinity reach the diagonal as in dense.hpp.
  bool finite = true;
  std::size_t col_end = 0;  // no pivot row so far reaches past this
  std::size_t row = find_pivot(A.data, band.lower + 1).row;
  for (std::size_t k = 0; k + 1 < n; ++k) {
    clear_fill_in(k + width + 1);
    p[k] = row;
    col_end = least(n, greatest(col_end, greatest(row + band.upper + 1, k + 2)));
    const std::size_t row_end = least(n, k + band.lower + 1);
    Pivot next = eliminate(A.part(k, k, row_end - k, col_end - k), row - k);
    if (row_end < n) next.consider(row_end - k, A(row_end, k + 1));  // this row enters the band
    row = k + next.row;
    finite &= is_finite(A(k, k));
  }
  p[n - 1] = n - 1;
  return finite && is_finite(A(n - 1, n - 1));
}

template <Tuned T>
bool lower_band(const Block<const T>& factors, Band band, const std::size_t* p, T* b) {
  const Block<const T> L = factors;
  for (std::size_t j = 0; j < L.rows; ++j) {
    const T x = b[p[j]];
    swap_entries(b + j, b + p[j]);
    subtract_column<1>(b + j, &L(j, j), x, least(band.lower, L.rows - 1 - j));
  }
  return all_finite(b, L.rows);
}

template <Tuned T>
bool upper_band(const Block<const T>& factors, Band band, T* c) {
  const Block<const T> U = factors;
  for (std::size_t j = U.rows; j-- > 0;) {
    divide_entry(c + j, U(j, j));
    subtract_column<-1>(c + j, &U(j, j), c[j], least(j, band.lower + band.upper));
  }
  return all_finite(c, U.rows);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
