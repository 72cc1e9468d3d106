// The storage of complex_lanes_lu.hpp, which factors several complex band matrices together. Not public.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/band_matrix.hpp>

namespace lufac::simd {

/// An entry of a right-hand side is `batch_size` real parts followed by as many imaginary parts.
inline constexpr std::size_t batch_size = 4;
inline constexpr std::size_t batch_entry = 2 * batch_size;

/// A row's columns are the bits of one word, so the two bandwidths must add up to less than this.
inline constexpr std::size_t batch_row_span = 64;

/// What step k of the elimination did.
struct BatchStep {
  /// Each lane swapped rows k and k + p[lane].
  std::uint8_t p[batch_size];
  bool lanes_agree;
  /// How many entries it left in L's column and in U's row, beside the diagonal.
  std::uint8_t lower, upper;
};

/// One triangle's nonzero entries, in the order of the steps, and their distances from the diagonal.
struct PackedTriangle {
  double* entries;
  std::uint8_t* distances;
  std::size_t count;
};

/// The factors of the matrices that share a register.
struct PackedFactors {
  BatchStep* steps;
  PackedTriangle L, U;
};

struct ComplexBatch {
  std::size_t n;
  Band band;
  /// How many matrices there are. Spare lanes must hold regular ones.
  std::size_t count;
  /// The rows under elimination: band.lower + 1 of `row_length` entries. It is all zeros between calls.
  double* window;
  std::size_t row_length;
  /// The second serves lanes 2 and 3 where a register holds only two.
  PackedFactors factors[2];
};

}  // namespace lufac::simd
