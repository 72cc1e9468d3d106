// The search for a pivot, a vector of rows at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/kernels/pivot.hpp>
#include <lufac/kernels/simd/entries.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

/// Row numbers as wide as a lane.
template <Tuned T>
using RowOf = std::conditional_t<std::same_as<T, float>, std::int32_t, std::int64_t>;
template <Tuned T>
using RowsOf = Vector<RowOf<T>>;

/// Which entry of a vector each lane belongs to.
template <Tuned T>
[[gnu::always_inline]] inline RowsOf<T> lane_rows() {
  RowsOf<T> rows{};
  LUFAC_UNROLL
  for (std::size_t lane = 0; lane < simd::width<RealOf<T>>; ++lane) rows[lane] = lane / lanes_per_entry<T>;
  return rows;
}

/// Finds the first largest entry of a column that is shown to it from the top, vector by vector. Each lane
/// keeps its own best. NaN never wins, so the answer is always a row of the column.
template <Tuned T>
class PivotSearch {
 public:
  using V = VectorOf<T>;

  void see(VectorOf<T> entries) {
    V size = absolute(entries);
    if constexpr (Complex<T>) size += exchange<1>(size);
    found_at_ = size > largest_ ? rows_ : found_at_;
    largest_ = larger<RealOf<T>>(size, largest_);
    rows_ += per_vector<T>;
  }

  /// `top` is the first row that was seen.
  [[nodiscard]] Pivot result(std::size_t top) const {
    constexpr unsigned first_lanes = Complex<T> ? 0x5555 : 0xffff;
    const V largest = overall(largest_);
    unsigned winners = equal_lanes<RealOf<T>>(largest_, largest) & first_lanes;
    auto first = static_cast<std::size_t>(found_at_[__builtin_ctz(winners)]);
    for (winners &= winners - 1; winners != 0; winners &= winners - 1) {  // only if there is a tie
      first = least(first, static_cast<std::size_t>(found_at_[__builtin_ctz(winners)]));
    }
    return {top + first, Pivot::size_of(largest[0])};
  }

  /// The largest entry, in every lane.
  template <std::size_t distance = per_vector<T> / 2>
  static V overall(V v) {
    if constexpr (distance == 0) {
      return v;
    } else {
      const V other = exchange<distance * lanes_per_entry<T>>(v);
      return overall<distance / 2>(larger<RealOf<T>>(other, v));
    }
  }

 private:
  V largest_{};
  RowsOf<T> found_at_ = lane_rows<T>();
  RowsOf<T> rows_ = lane_rows<T>();
};

/// Of the rows [0, rows) of a column.
template <Tuned T>
[[gnu::always_inline]] inline Pivot find_pivot(const T* column, std::size_t rows) {
  PivotSearch<T> search;
  for_each_vector<T>(0, rows, [&](std::size_t i, auto access) { search.see(access.load(column + i)); });
  return search.result(0);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
