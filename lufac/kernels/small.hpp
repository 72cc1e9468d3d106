// The unrolled routines for a size that is known only at run time. Not public.
#pragma once

#include <cstddef>

#include <lufac/kernels/block.hpp>

namespace lufac::kernels {

/// Past this the vector kernels are faster.
template <Tuned T>
inline constexpr std::size_t largest_small = std::floating_point<T> ? 8 : 6;

template <Tuned T>
struct SmallKernels {
  bool (*factor)(T* A, std::size_t* p);
  bool (*solve_lower)(const T* L, std::size_t ld, const std::size_t* p, T* b);
  bool (*solve_upper)(const T* U, std::size_t ld, T* c);
};

/// For n from 1 to largest_small.
template <Tuned T>
const SmallKernels<T>& small_kernels(std::size_t n);

}  // namespace lufac::kernels
