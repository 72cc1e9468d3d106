// PA = LU of a matrix that fits in the cache, where swaps and short columns cost more than the arithmetic.
//
// It works on a copy that is stored by rows, so a swap exchanges two pointers. Each panel, one vector wide,
// is turned back into columns for its pivots and divisions. Every entry goes through the same operations as
// in the other kernels, and gets the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/kernels/simd/search.hpp>
#include <lufac/kernels/simd/triangle.hpp>
#include <lufac/kernels/table.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

class FactorByRows {
 public:
  /// A is square. See `largest_by_rows` and `room_by_rows` for its size and that of the aligned memory.
  FactorByRows(const Block<double>& A, std::size_t* p, double* memory)
      : A_(A), n_(A.rows), padded_((n_ + width - 1) / width * width), p_(p), sink_(memory) {
    // With an odd number of vectors in a row, a column is spread over all of the cache.
    const std::size_t length = (padded_ / width | 1) * width;
    for (std::size_t i = 0; i < padded_; ++i) rows_[i] = memory + width + i * length;
  }

  void run() {
    copy_in();
    for (std::size_t first = 0; first < n_; first += width) {
      factor_panel(first);
      std::size_t j = first + width;
      for (; j + 3 * width <= padded_; j += 3 * width) update<3>(first, j);
      if (j + 2 * width == padded_) update<2>(first, j);
      if (j + width == padded_) update<1>(first, j);
    }
    copy_out();
  }

 private:
  using V = Vector<double>;
  using Rows = RowsOf<double>;
  static constexpr std::size_t width = per_vector<double>;

  /// As PivotSearch, but the rows are shown in no order, so it cannot settle a tie.
  struct Search {
    void see(V entries, Rows rows) {
      const V size = absolute(entries);
      found_at = size > largest ? rows : size == largest ? Rows{} - 1 : found_at;
      largest = larger<double>(size, largest);
    }

    V largest{};
    Rows found_at = Rows{} - 1;
  };

  static V load(const double* from) { return Whole<double>::load(from); }
  static void store(double* to, V v) { Whole<double>::store(to, v); }

  /// The rows and columns past n are zeros.
  void copy_in() {
    const Block<double> A = A_;
    for_each_vector<double>(0, n_, [&](std::size_t i, auto access) {
      for (std::size_t first = 0; first < A.cols; first += width) {
        V square[width];
        LUFAC_UNROLL
        for (std::size_t j = 0; j < width; ++j)
          square[j] = first + j < A.cols ? access.load(&A(i, first + j)) : V{};
        transpose<double>(square);
        LUFAC_UNROLL
        for (std::size_t r = 0; r < width; ++r) store(rows_[i + r] + first, square[r]);
      }
    });
  }

  void copy_out() {
    const Block<double> A = A_;
    for_each_vector<double>(0, n_, [&](std::size_t i, auto access) {
      for (std::size_t first = 0; first < A.cols; first += width) {
        V square[width];
        LUFAC_UNROLL
        for (std::size_t r = 0; r < width; ++r) square[r] = load(rows_[i + r] + first);
        transpose<double>(square);
        LUFAC_UNROLL
        for (std::size_t j = 0; j < width; ++j) {
          if (first + j < A.cols) access.store(&A(i, first + j), square[j]);
        }
      }
    });
  }

  /// Row i of the matrix as the panel begins keeps slot i of it. A step swaps only `slot_at_` and `rows_`.
  void factor_panel(std::size_t first) {
    Search search;
    for (std::size_t i = first; i < padded_; i += width) {
      V* const square = panel_ + i;
      V turned[width];
      LUFAC_UNROLL
      for (std::size_t r = 0; r < width; ++r) {
        turned[r] = load(home_[i + r] = rows_[i + r] + first);
        slot_at_[i + r] = place_of_[i + r] = i + r;
      }
      transpose<double>(turned);
      LUFAC_UNROLL
      for (std::size_t j = 0; j < width; ++j) square[j] = turned[j];
      search.see(turned[0], lane_rows<double>() + static_cast<std::int64_t>(i));
    }

    LUFAC_UNROLL
    for (std::size_t k = 0; k < width; ++k) {
      if (first + k < n_) search = eliminate(first, k, search);
    }

    for (std::size_t i = first; i < n_ && first + width < n_; i += width) {
      V square[width];
      LUFAC_UNROLL
      for (std::size_t j = 0; j < width; ++j) square[j] = panel_[i + j];
      transpose<double>(square);
      LUFAC_UNROLL
      for (std::size_t r = 0; r < width; ++r) store(home_[i + r], square[r]);
    }
  }

  [[nodiscard]] double* slot(std::size_t i) {
    return reinterpret_cast<double*>(panel_ + i / width * width) + i % width;
  }

  /// The panel's step k. The pivot's row goes home at once. In the panel it is eliminated with the others,
  /// which leaves zeros that no later search can choose.
  [[gnu::always_inline]] Search eliminate(std::size_t first, std::size_t k, const Search& last) {
    V size = PivotSearch<double>::overall(last.largest);
    const unsigned winners = equal_lanes<double>(last.largest, size);
    auto chosen = static_cast<std::size_t>(last.found_at[__builtin_ctz(winners)]);
    const bool is_plain = (winners & (winners - 1)) == 0 && chosen < padded_;
    if (!is_plain) [[unlikely]]
      chosen = first_largest(first + k, k);

    double* const pivot_row = slot(chosen);
    V u[width];
    LUFAC_UNROLL
    for (std::size_t j = k; j < width; ++j) u[j] = splat<V>(pivot_row[j * width]);
    double* const home = home_[chosen];
    LUFAC_UNROLL
    for (std::size_t j = 0; j < width; ++j) home[j] = j < k ? pivot_row[j * width] : u[j][0];
    if (size[0] == 0) [[unlikely]] {  // the zeros and NaN below the pivot are to stay
      size = splat<V>(1.0);
      u[k] = V{};
      for (std::size_t j = k; j < width; ++j) pivot_row[j * width] = 0;
    }
    swap_up(first + k, chosen);

    // The division need not wait to learn the pivot's sign.
    const Rows sign = reinterpret_cast<Rows>(u[k]) & INT64_MIN;
    Search search;
    Rows rows = lane_rows<double>() + static_cast<std::int64_t>(first);
    V* const begin = panel_ + first;
    V* const end = panel_ + padded_;
    for (V* square = begin; square != end; square += width, rows += width) {
      const V l = square[k] = reinterpret_cast<V>(reinterpret_cast<Rows>(square[k] / size) ^ sign);
      if (k + 1 < width) search.see(square[k + 1] = minus_product(square[k + 1], l, u[k + 1]), rows);
    }
    // The other columns are updated while the search is summed up.
    for (V* square = begin; square != end && k + 2 < width; square += width) {
      const V l = square[k];
      LUFAC_UNROLL
      for (std::size_t j = k + 2; j < width; ++j) square[j] = minus_product(square[j], l, u[j]);
    }
    return search;
  }

  /// The slot of the first largest entry of the panel's column k, from that place on. NaN never wins.
  [[gnu::noinline]] std::size_t first_largest(std::size_t place, std::size_t k) {
    std::size_t chosen = slot_at_[place];
    for (double largest = 0; place < n_; ++place) {
      const double size = __builtin_fabs(slot(slot_at_[place])[k * width]);
      if (!(size > largest)) continue;
      largest = size;
      chosen = slot_at_[place];
    }
    return chosen;
  }

  void swap_up(std::size_t place, std::size_t chosen) {
    const std::size_t from = p_[place] = place_of_[chosen];
    place_of_[slot_at_[from] = slot_at_[place]] = from;
    double* const row = rows_[from];
    rows_[from] = rows_[place];
    rows_[place] = row;
    home_[chosen] = sink_;
  }

  /// Applies the panel that starts at column `first` to some vectors of columns from j on.
  template <std::size_t vectors>
  void update(std::size_t first, std::size_t j) {
    V u[width][vectors];
    const auto eliminate_row = [&](double* row, std::size_t steps, V* x) {
      LUFAC_UNROLL
      for (std::size_t v = 0; v < vectors; ++v) x[v] = load(row + j + v * width);
      LUFAC_UNROLL
      for (std::size_t k = 0; k < steps; ++k) {
        LUFAC_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) x[v] = minus_multiple(x[v], u[k][v], row[first + k]);
      }
      LUFAC_UNROLL
      for (std::size_t v = 0; v < vectors; ++v) store(row + j + v * width, x[v]);
    };
    LUFAC_UNROLL
    for (std::size_t k = 0; k < width; ++k) eliminate_row(rows_[first + k], k, u[k]);
    for (std::size_t i = first + width; i < n_; ++i) {
      V x[vectors];
      eliminate_row(rows_[i], width, x);
    }
  }

  Block<double> A_;
  std::size_t n_;
  std::size_t padded_;
  std::size_t* p_;
  double* sink_;
  double* rows_[largest_by_rows];
  /// Squares of the panel, column by column.
  V panel_[largest_by_rows];
  /// Where each slot's entries belong.
  double* home_[largest_by_rows];
  std::size_t slot_at_[largest_by_rows], place_of_[largest_by_rows];
};

inline void factor_by_rows(const Block<double>& A, std::size_t* p, double* memory) {
  FactorByRows(A, p, memory).run();
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
