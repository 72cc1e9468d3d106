// Several complex matrices of one shape, laid out for complex_lanes_lu.hpp. Not public.
#pragma once

#include <cstddef>

#include <lufac/band_matrix.hpp>

namespace lufac::simd {

/// An entry is `batch_size` real parts followed by as many imaginary parts.
inline constexpr std::size_t batch_size = 4;
inline constexpr std::size_t batch_entry = 2 * batch_size;

/// Entry (i, j) starts at origin[(i + j * stride) * batch_entry]. The room for fill-in must come zeroed.
struct ComplexBatch {
  double* origin;
  std::size_t stride;
  std::size_t n;
  Band band;
  /// How many of the lanes matter. The others must hold regular matrices.
  std::size_t count;
  /// Lane l swapped rows k and p[k * batch_size + l].
  std::size_t* p;
  /// Column j of the factors is zero above row top[j], and from row bottom[j] on.
  std::size_t* top;
  std::size_t* bottom;
};

}  // namespace lufac::simd
