// Gaussian elimination on a few columns, a vector of rows at a time.
#pragma once

#include <cstddef>

#include <lufac/kernels/simd/search.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

/// What to divide a column by. Below a zero pivot there are only zeros and NaN, which are to stay.
template <Tuned T>
[[gnu::always_inline]] inline Divisor<T> pivot_divisor(const T& pivot) {
  if (Pivot::size_of(pivot) == 0) [[unlikely]]
    return Divisor<T>(T(1));
  return Divisor<T>(pivot);
}

/// The first step of the elimination of A, which has two columns or more, with the pivot in `row`. Returns
/// the pivot of the second step.
///
/// A short column costs the time from one pivot to the next, so nothing on that path waits for memory: the
/// first two columns are swapped in registers, and the second is searched while it is updated.
template <Tuned T>
[[gnu::always_inline]] inline Pivot eliminate(const Block<T> A, std::size_t row) {
  using V = VectorOf<T>;
  const T pivot = A(row, 0);
  const T beside_pivot = A(row, 1);
  const Divisor<T> divisor = pivot_divisor(pivot);
  for (std::size_t j = 2; j < A.cols; ++j) swap_entries(&A(0, j), &A(row, j));

  const auto update = [&](std::size_t i, auto access, auto first, auto second) {
    const auto l = quotient(first, divisor);
    second = minus_multiple(second, l, beside_pivot);
    // Backwards, as a partial store reaches over the top of the next column and would hold up its loads.
    for (std::size_t j = A.cols - 1; j >= 2; --j) {
      access.store(&A(i, j), minus_multiple(access.load(&A(i, j)), l, A(0, j)));
    }
    access.store(&A(i, 1), second);
    access.store(&A(i, 0), l);
    return second;
  };

  // A vector's division and search take as long as those of a few single entries.
  const std::size_t below = A.rows - 1;
  const std::size_t singles = below <= 3 ? below : below % per_vector<T> == 1;
  Pivot next{1, 0};
  if (singles < below) {
    PivotSearch<T> search;
    const V top_first = repeated(A(0, 0));
    const V top_second = repeated(A(0, 1));
    RowsOf<T> from_pivot = lane_rows<T>() + 1 - static_cast<RowOf<T>>(row);
    for_each_vector<T>(1, A.rows - singles, [&](std::size_t i, auto access) {
      search.see(update(i, access, from_pivot == 0 ? top_first : access.load(&A(i, 0)),
                        from_pivot == 0 ? top_second : access.load(&A(i, 1))));
      from_pivot += per_vector<T>;
    });
    next = search.result(1);
  }
  for (std::size_t i = A.rows - singles; i < A.rows; ++i) {
    const std::size_t source = i & -static_cast<std::size_t>(i != row);
    update(i, Single<T>(), Single<T>::load(&A(source, 0)), Single<T>::load(&A(source, 1)));
    next.consider(i, A(i, 1));
  }
  A(0, 0) = pivot;
  A(0, 1) = beside_pivot;
  return next;
}

/// PA = LU for a block with at least as many rows as columns.
template <Tuned T>
void factor_panel(const Block<T>& panel, std::size_t* p) {
  const Block<T> A = panel;
  const std::size_t last = A.cols - 1;
  std::size_t row = find_pivot(A.data, A.rows).row;
  for (std::size_t k = 0; k < last; ++k) {
    p[k] = row;
    row = k + eliminate(A.part(k, k, A.rows - k, A.cols - k), row - k).row;
    for (std::size_t j = 0; j < k; ++j) swap_entries(&A(k, j), &A(p[k], j));
  }
  p[last] = row;
  const Divisor<T> divisor = pivot_divisor(A(row, last));
  for (std::size_t j = 0; j <= last; ++j) swap_entries(&A(last, j), &A(row, j));
  for_each_vector<T>(last + 1, A.rows, [&](std::size_t i, auto access) {
    access.store(&A(i, last), quotient(access.load(&A(i, last)), divisor));
  });
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
