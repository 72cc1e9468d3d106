// An order of its rows and columns in which a sparse matrix has a narrow band.
#pragma once

#include <cstddef>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/detail/jacobian/pattern.hpp>

namespace odes::detail {

struct NarrowOrder {
  /// Where each stands in the new order. The two differ, as a DAE's row need not belong to the variable of
  /// its number.
  std::vector<std::size_t> rows, columns;
  lufac::Band band{};
};

/// For an n x n matrix with these entries.
[[nodiscard]] NarrowOrder narrow_order(std::size_t n, const std::vector<Place>& entries);

}  // namespace odes::detail
