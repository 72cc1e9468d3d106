// Factorization and substitution by halves (Toledo's recursive LU), on one thread. Halving turns nearly all
// the work into matrix products, and fits every cache without knowing its size.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <lufac/kernels/block.hpp>
#include <lufac/kernels/table.hpp>
#include <lufac/scalar.hpp>

namespace lufac::kernels::recursive {

/// About half of n, in whole units, so that only the last piece is ragged. `unit` is a power of two below n.
inline std::size_t first_half(std::size_t n, std::size_t unit) { return (n / 2 + unit - 1) & ~(unit - 1); }

template <std::size_t cols, bool fetches_next, Tuned T>
void swap_rows_of(T* a, std::size_t ld, const std::size_t* p, std::size_t first, std::size_t end) {
  for (std::size_t k = first; k < end; ++k) {
    const std::size_t row = p[k];
    if (row == k) continue;
    for (std::size_t j = cols; fetches_next && j < 2 * cols; ++j) __builtin_prefetch(a + row + j * ld, 1, 2);
    // Loads before stores: with ld a power of two, the processor takes the columns for one another.
    std::array<std::pair<T, T>, cols> entries;
    for (std::size_t j = 0; j < cols; ++j) entries[j] = {a[k + j * ld], a[row + j * ld]};
    for (std::size_t j = 0; j < cols; ++j) {
      a[k + j * ld] = entries[j].second;
      a[row + j * ld] = entries[j].first;
    }
  }
}

/// Makes the swaps [first, end) of the record, in a few columns at a time, which stay in the cache.
template <Tuned T>
void swap_rows(const Block<T>& A, const std::size_t* p, std::size_t first, std::size_t end) {
  std::size_t j = 0;
  const bool is_far = A.cols * A.ld * sizeof(T) > (1 << 20);  // beyond the second cache
  for (; is_far && j + 8 <= A.cols; j += 4) swap_rows_of<4, true>(&A(0, j), A.ld, p, first, end);
  for (; j + 4 <= A.cols; j += 4) swap_rows_of<4, false>(&A(0, j), A.ld, p, first, end);
  for (; j < A.cols; ++j) swap_rows_of<1, false>(&A(0, j), A.ld, p, first, end);
}

/// B <- inv(L) B
template <Tuned T>
void solve_lower(const KernelTable<T>& kernels, const Block<const T>& L, const Block<T>& B) {
  const std::size_t n = L.rows;
  if (n <= kernels.triangle_size) return kernels.lower_triangle(L, B);
  const std::size_t h = first_half(n, kernels.triangle_size);
  solve_lower(kernels, L.part(0, 0, h, h), B.row_range(0, h));
  kernels.subtract_product(B.row_range(h, n), L.part(h, 0, n - h, h), B.row_range(0, h));
  solve_lower(kernels, L.part(h, h, n - h, n - h), B.row_range(h, n));
}

/// C <- inv(U) C
template <Tuned T>
void solve_upper(const KernelTable<T>& kernels, const Block<const T>& U, const Block<T>& C) {
  const std::size_t n = U.rows;
  if (n <= kernels.triangle_size) return kernels.upper_triangle(U, C);
  const std::size_t h = first_half(n, kernels.triangle_size);
  solve_upper(kernels, U.part(h, h, n - h, n - h), C.row_range(h, n));
  kernels.subtract_product(C.row_range(0, h), U.part(0, h, h, n - h), C.row_range(h, n));
  solve_upper(kernels, U.part(0, 0, h, h), C.row_range(0, h));
}

/// Does to the columns `right` what the elimination of the columns `left` would have done.
template <Tuned T>
void catch_up(const KernelTable<T>& kernels, const Block<const T>& left, const std::size_t* p,
              const Block<T>& right) {
  const std::size_t h = left.cols;
  swap_rows(right, p, 0, h);
  solve_lower(kernels, left.row_range(0, h), right.row_range(0, h));
  kernels.subtract_product(right.row_range(h, right.rows), left.row_range(h, left.rows),
                           right.row_range(0, h));
}

/// PA = LU for a block with at least as many rows as columns.
template <Tuned T>
void factor(const KernelTable<T>& kernels, const Block<T>& A, std::size_t* p) {
  const std::size_t n = A.cols;
  constexpr std::size_t panel_width = Complex<T> ? 4 : 8;
  const bool too_short_to_halve = n <= 16 && A.rows <= 24;
  if (n <= panel_width || too_short_to_halve) return kernels.factor_panel(A, p);
  const std::size_t h = first_half(n, panel_width);
  const Block<T> left = A.column_range(0, h);
  const Block<T> right = A.column_range(h, n);
  factor(kernels, left, p);
  catch_up<T>(kernels, left, p, right);
  factor(kernels, right.row_range(h, A.rows), p + h);
  for (std::size_t k = h; k < n; ++k) p[k] += h;
  swap_rows(left, p, h, n);
}

}  // namespace lufac::kernels::recursive
