// The search for a pivot, entry by entry and without a branch, which random pivots would mispredict.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <lufac/kernels/block.hpp>

namespace lufac::kernels {

/// The first largest entry so far. Sizes are compared as integers, which is quicker and gives the same order,
/// with NaN above infinity.
struct Pivot {
  std::size_t row;
  std::uint64_t size;

  [[gnu::always_inline]] static std::uint64_t size_of(float x) {
    return std::bit_cast<std::uint32_t>(x) << 1;
  }
  [[gnu::always_inline]] static std::uint64_t size_of(double x) {
    return std::bit_cast<std::uint64_t>(x) << 1;
  }
  [[gnu::always_inline]] static std::uint64_t size_of(const std::complex<double>& z) {
    return size_of(std::abs(z.real()) + std::abs(z.imag()));
  }

  template <Tuned T>
  [[gnu::always_inline]] void consider(std::size_t later_row, const T& entry) {
    const std::uint64_t other = size_of(entry);
    row ^= (row ^ later_row) & -static_cast<std::size_t>(other > size);
    size = other > size ? other : size;
  }
};

}  // namespace lufac::kernels
