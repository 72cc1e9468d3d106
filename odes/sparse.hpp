// Sparse Jacobians, through SuiteSparse's UMFPACK. Link pendula::sparse.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <odes/equations.hpp>
#include <odes/problem.hpp>

namespace odes {

/// Makes RadauIIA and Automatic keep df/dy as a sparse matrix, in place of any band. `entries` are the rows
/// and columns at which it may be nonzero, in any order; the diagonal is added. A run ends as invalid_input
/// if an entry lies outside the matrix, or if it notices that one is missing.
void use_sparse(Problem<double>& problem, std::vector<std::pair<std::size_t, std::size_t>> entries);

namespace detail {

inline constexpr std::size_t least_sparse_band = 64;

/// Whether a band is so wide that a sparse matrix may beat our own LU. Never without pendula::sparse.
inline bool may_gain_by_sparse([[maybe_unused]] const Problem<double>& problem) {
#ifdef PENDULA_HAS_SPARSE
  constexpr std::size_t least_size = 300;
  return problem.y0.size() >= least_size && (!problem.band || problem.band->lower >= least_sparse_band);
#else
  return false;
#endif
}

/// Calls use_sparse if so, and if the entries fill less than a tenth of the band.
inline void offer_pattern([[maybe_unused]] Problem<double>& problem,
                          [[maybe_unused]] const std::vector<Place>& entries) {
#ifdef PENDULA_HAS_SPARSE
  const std::size_t n = problem.y0.size();
  if (may_gain_by_sparse(problem) && 10 * entries.size() < n * (problem.band ? problem.band->lower : n))
    use_sparse(problem, entries);
#endif
}

/// The same for a problem from these equations, whose pattern is found only if it may serve.
inline void offer_pattern(Problem<double>& problem, const Equations& equations) {
  if (!may_gain_by_sparse(problem)) return;
  const std::optional<lufac::Band> reordered = equations.compiled().reordered_band();
  if (reordered && reordered->lower < least_sparse_band) return;
  if (const auto pattern = equations.jacobian_pattern()) offer_pattern(problem, *pattern);
}

}  // namespace detail
}  // namespace odes
