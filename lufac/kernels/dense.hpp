// The tuned routines for dense matrices of any size from 1. Not public.
//
// Each returns whether its result is finite, and looks at n entries to know. No kernel skips a zero, and zero
// times infinity is NaN. So a NaN or infinity spreads down its column of U or along its row of L until it
// reaches the diagonal, and in a solve it spreads to the row that is solved last.
#pragma once

#include <cstddef>

#include <lufac/kernels/block.hpp>

namespace lufac::kernels {

/// Threads and the workspace need the heap, which a FixedMatrix promises not to use.
enum class Heap { allowed, forbidden };

template <Tuned T>
struct Dense {
  static bool factor(const Block<T>& A, std::size_t* p, Heap heap);
  static bool solve_lower(const Block<const T>& L, const std::size_t* p, const Block<T>& B, Heap heap);
  static bool solve_upper(const Block<const T>& U, const Block<T>& C, Heap heap);
};

}  // namespace lufac::kernels
