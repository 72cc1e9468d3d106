// Gaussian elimination on a few columns, a vector of rows at a time.
#pragma once

#include <cstddef>

#include <lufac/kernels/simd/entries.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

template <Tuned T>
inline constexpr std::size_t panel_width = Complex<T> ? 4 : 8;

/// Finds the first largest entry of a column that is shown to it from the top, vector by vector. Each lane
/// keeps its own best. NaN never wins, so the answer is always a row of the column.
template <Tuned T>
class PivotSearch {
 public:
  void see(VectorOf<T> entries) {
    V size = absolute(entries);
    if constexpr (Complex<T>) size += exchange<1>(size);
    found_in_ = size > largest_ ? seen_ : found_in_;
    largest_ = size > largest_ ? size : largest_;
    seen_ += 1;
  }

  /// Counted from the first row seen.
  [[nodiscard]] std::size_t row() const {
    constexpr unsigned first_lanes = Complex<T> ? 0x5555 : 0xffff;
    unsigned winners = equal_lanes<RealOf<T>>(largest_, overall<per_vector<T> / 2>(largest_)) & first_lanes;
    std::size_t first = ~std::size_t{0};
    do {
      const auto lane = static_cast<std::size_t>(__builtin_ctz(winners));
      first =
          least(first, static_cast<std::size_t>(found_in_[lane]) * per_vector<T> + lane / lanes_per_entry<T>);
      winners &= winners - 1;
    } while (winners != 0);
    return first;
  }

 private:
  using V = VectorOf<T>;
  using Counts = decltype(V{} < V{});

  /// The largest entry, in every lane.
  template <std::size_t distance>
  static V overall(V v) {
    if constexpr (distance == 0) {
      return v;
    } else {
      const V other = exchange<distance * lanes_per_entry<T>>(v);
      return overall<distance / 2>(other > v ? other : v);
    }
  }

  V largest_{};
  Counts found_in_{};
  Counts seen_{};
};

template <Tuned T>
[[gnu::always_inline]] inline std::size_t pivot_row(const T* column, std::size_t rows) {
  PivotSearch<T> search;
  for_each_vector<T>(0, rows, [&](std::size_t i, auto access) { search.see(access.load(column + i)); });
  return search.row();
}

/// What to divide a column by. Below a zero pivot there are only zeros and NaN, which are to stay.
template <Tuned T>
[[gnu::always_inline]] inline Divisor<T> pivot_divisor(const T& pivot) {
  if (pivot == T(0)) [[unlikely]]
    return Divisor<T>(T(1));
  return Divisor<T>(pivot);
}

/// PA = LU for a block of at most panel_width columns, and at least as many rows.
template <Tuned T>
void factor_panel(const Block<T>& panel, std::size_t* p) {
  const Block<T> A = panel;
  std::size_t row = pivot_row(A.data, A.rows);
  for (std::size_t k = 0; k < A.cols; ++k) {
    p[k] = row;
    const Divisor<T> pivot = pivot_divisor(A(row, k));
    for (std::size_t j = 0; j < A.cols; ++j) swap_entries(&A(k, j), &A(row, j));

    PivotSearch<T> next;  // it rides along, to save a pass over the rows
    for_each_vector<T>(k + 1, A.rows, [&](std::size_t i, auto access) {
      const VectorOf<T> l = quotient(access.load(&A(i, k)), pivot);
      const auto update = [&](std::size_t j) {
        const VectorOf<T> a = minus_multiple(access.load(&A(i, j)), l, A(k, j));
        access.store(&A(i, j), a);
        return a;
      };
      if (k + 1 < A.cols) next.see(update(k + 1));
      for (std::size_t j = k + 2; j < A.cols; ++j) update(j);
      access.store(&A(i, k), l);
    });
    if (k + 1 < A.cols) row = k + 1 + next.row();
  }
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
