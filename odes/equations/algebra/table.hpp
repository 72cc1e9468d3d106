// The values of Op::position and Op::lookup in any number type. `entry(k)` gives those of a table of n.
#pragma once

#include <cstddef>
#include <limits>

namespace odes::equations {

/// How far the position rises over a piece. The last point must still belong to the last piece.
constexpr double stretch_of_piece(std::size_t n, std::size_t k) { return k + 2 == n ? 0.5 : 1; }

/// Rises with x, and its floor is the piece that holds x, from 0. That is -1 below the table and n - 1 above
/// it. So the corners of a table are those of one floor, which a run locates as it does any other.
template <class Number, class Entry>
Number position_in(std::size_t n, const Entry& entry, const Number& x) {
  if (x < entry(0)) return Number(-0.5);
  if (x > entry(n - 1)) return Number(static_cast<double>(n) - 0.5);
  std::size_t k = 0;
  for (std::size_t end = n - 1; end - k > 1;) {
    const std::size_t middle = (k + end) / 2;
    (x < entry(middle) ? end : k) = middle;
  }
  const Number part = (x - entry(k)) / (entry(k + 1) - entry(k));
  return Number(static_cast<double>(k)) + Number(stretch_of_piece(n, k)) * part;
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
