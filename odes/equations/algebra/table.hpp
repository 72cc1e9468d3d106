// The values of Op::position and Op::lookup in any number type. `entry(k)` gives those of a table of n.
#pragma once

#include <cstddef>
#include <limits>

namespace odes::equations {

/// The position keeps a margin at each end of the table, so that the ends belong to their pieces.
constexpr double start_of_piece(std::size_t k) { return k == 0 ? 0.25 : static_cast<double>(k); }
/// How far it rises over a piece.
constexpr double stretch_of_piece(std::size_t n, std::size_t k) {
  return (k + 2 == n ? 0.75 : 1) - (k == 0 ? 0.25 : 0);
}

/// Rises with x, and its floor is the piece that holds x, from 0. That is -1 below the table and n - 1 above
/// it. So the corners of a table are those of one floor, which a run locates as it does any other.
template <class Number, class Entry>
Number position_in(std::size_t n, const Entry& entry, const Number& x) {
  // Rounding may carry a path that comes to rest at an end so far beyond it.
  constexpr double slack = 1e-10;
  std::size_t k = 0;
  for (std::size_t end = n - 1; end - k > 1;) {
    const std::size_t middle = (k + end) / 2;
    (x < entry(middle) ? end : k) = middle;
  }
  const Number part = (x - entry(k)) / (entry(k + 1) - entry(k));
  if (part < Number(-slack)) return Number(-0.5);
  if (part > Number(1 + slack)) return Number(static_cast<double>(n) - 0.5);
  return Number(start_of_piece(k)) + Number(stretch_of_piece(n, k)) * part;
}

/// NaN outside the table.
template <class Number, class Entry>
Number entry_of(std::size_t n, const Entry& entry, const Number& k) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  const auto row = static_cast<double>(k);
  return row >= 0 && row < static_cast<double>(n) ? Number(entry(static_cast<std::size_t>(row)))
                                                  : Number(not_a_number);
}

}  // namespace odes::equations
