// Convolutions of series in many digits, as dot products of 32-bit integers.
//
// Term j of a series, times 4^j, is about as large as the others. So all are written in one fixed-point form,
// with a row for each limb. A convolution is then an exact dot product for each pair of rows. Order k needs
// only the leading rows, as it adds only 4^-k to the step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <lufac/simd/isa.hpp>
#include <odes/equations/series/recurrences.hpp>
#include <odes/precision.hpp>
#include <odes/real.hpp>

namespace odes::equations {

using Limb = std::int32_t;
inline constexpr int limb_bits = 28;
inline constexpr std::int64_t limb_mask = (std::int64_t{1} << limb_bits) - 1;
/// The limbs in the widest register. The kernel may read so many past the terms that it needs.
inline constexpr std::size_t limbs_per_line = 16;

/// Sums the dot products of row l of a with row m of b, times 2^(-limb_bits (l + m)), for l + m < limbs. The
/// result is that of sums[d] 2^(-limb_bits (d - 1)) for d <= limbs. `sums` has a cache line of room for each.
template <lufac::simd::Isa isa>
void sum_diagonals(const Limb* a, const Limb* b, std::size_t stride, std::size_t terms, std::size_t limbs,
                   std::int64_t* sums);

class LimbSums {
 public:
  explicit LimbSums(std::span<const Recurrences::Roles> roles) : roles_(roles) {}

  /// Sets all series to zero. Results will be right to `bits` of their series' largest term.
  void begin(std::size_t order, int bits);
  void record(Slot series, std::size_t k, const Binary& value);
  /// The sum of left[j] right[k - j], until the next call.
  [[nodiscard]] Binary convolve(Slot left, Slot right, std::size_t k);

  /// The precision that other operations on terms of order k need.
  [[nodiscard]] int bits_for(std::size_t k) const;

 private:
  /// Each magnitude is an exponent of 2 that the value lies below.
  struct Series {
    bool is_zero = true;
    bool is_finite = true;
    /// Of the largest term; of the largest times 4^j; and of what the first row can hold.
    std::int64_t size = 0, top = 0, ceiling = 0;
    /// By so many bits it may outgrow its first term before its rows must move.
    std::int64_t headroom = 0;
    /// The rows. As a right operand it runs backwards, so that a convolution reads both forwards.
    detail::AlignedVector<Limb> left, right;
  };

  /// The rows that term k fills, if the first lies this far above the largest term.
  [[nodiscard]] std::size_t limbs_for(std::size_t k, std::int64_t headroom) const;
  void reserve(detail::AlignedVector<Limb>& rows, std::size_t limbs) const;
  void raise_ceiling(Series& series) const;
  Binary assemble(std::size_t limbs, std::int64_t exponent);

  std::span<const Recurrences::Roles> roles_;
  std::size_t order_ = 0;
  std::size_t stride_ = 0;
  int bits_ = 0;
  /// By how much a series has decayed more slowly than 4^-j, at most.
  std::int64_t excess_ = 0;
  std::vector<Series> series_;
  detail::AlignedVector<std::int64_t> sums_;
  std::vector<std::uint64_t> words_;
};

}  // namespace odes::equations
