// The band routines of textbook_band.hpp. Each returns whether its result is finite. LAPACK's band storage is
// a dense block whose columns overlap, so A(i, j) needs no translation inside the band.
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

/// Completes a step that has been made in the first two columns of A, in one pass with all the multipliers in
/// registers: `wholes` full vectors of them, and then those that `last` moves. The rows are updated unswapped
/// and the pivot's row is put right afterwards, so that no vector waits for the swap.
template <std::size_t wholes, Tuned T, class Access>
[[gnu::always_inline]] inline void update_short_columns(const Block<T> A, std::size_t row, Access last) {
  constexpr std::size_t last_row = 1 + wholes * per_vector<T>;
  VectorOf<T> l[wholes];
  LUFAC_UNROLL
  for (std::size_t v = 0; v < wholes; ++v) l[v] = Whole<T>::load(&A(1 + v * per_vector<T>, 0));
  const auto l_last = last.load(&A(last_row, 0));
  const auto l_swapped = Single<T>::load(&A(row, 0));
  for (std::size_t j = 2; j < A.cols; ++j) {
    const T u = A(row, j);
    const auto top = Single<T>::load(&A(0, j));
    LUFAC_UNROLL
    for (std::size_t v = 0; v < wholes; ++v) {
      T* const a = &A(1 + v * per_vector<T>, j);
      Whole<T>::store(a, minus_multiple(Whole<T>::load(a), l[v], u));
    }
    last.store(&A(last_row, j), minus_multiple(last.load(&A(last_row, j)), l_last, u));
    Single<T>::store(&A(row, j), minus_multiple(top, l_swapped, u));
    A(0, j) = u;
  }
}

inline constexpr std::size_t most_wholes = 4;

/// Picks the instance for A's height, which is more than one vector and at most most_wholes and one more.
template <std::size_t wholes = 1, Tuned T>
[[gnu::always_inline]] inline void update_short_columns(const Block<T> A, std::size_t row) {
  const std::size_t rest = A.rows - 1 - wholes * per_vector<T>;
  if (rest == 1) return update_short_columns<wholes>(A, row, Single<T>());
  if (rest <= per_vector<T>) return update_short_columns<wholes>(A, row, Partial<T>(rest));
  if constexpr (wholes < most_wholes) update_short_columns<wholes + 1>(A, row);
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
    const Block<T> window = A.part(k, k, row_end - k, col_end - k);
    const bool is_short =
        window.rows > 1 + per_vector<T> && window.rows <= 1 + (most_wholes + 1) * per_vector<T>;
    Pivot next = eliminate(is_short ? window.column_range(0, 2) : window, row - k);
    if (is_short) update_short_columns(window, row - k);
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
