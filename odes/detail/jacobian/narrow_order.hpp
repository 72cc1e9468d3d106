// An order of the variables in which a sparse matrix has a narrow band.
#pragma once

#include <cstddef>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/detail/jacobian/pattern.hpp>

namespace odes::detail {

struct NarrowOrder {
  /// Where each variable, and its equation, stands in the new order.
  std::vector<std::size_t> rank;
  lufac::Band band{};
};

/// For an n x n matrix with these entries.
[[nodiscard]] NarrowOrder narrow_order(std::size_t n, const std::vector<Place>& entries);

}  // namespace odes::detail
