// Sparse Jacobians, through SuiteSparse's UMFPACK. Link pendula::sparse.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <odes/problem.hpp>

namespace odes {

/// Makes RadauIIA and Automatic keep df/dy as a sparse matrix, in place of any band. `entries` are the rows
/// and columns at which it may be nonzero, in any order; the diagonal is added. A run ends as invalid_input
/// if an entry lies outside the matrix, or if it notices that one is missing.
void use_sparse(Problem<double>& problem, std::vector<std::pair<std::size_t, std::size_t>> entries);

}  // namespace odes
