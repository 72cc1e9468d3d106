#include <lufac/simd/vector.hpp>
#include <odes/equations/series/limb_sums.hpp>

namespace odes::equations {
namespace {

// A pack's lanes hold every other limb of a row, and `add_product` multiplies them to 64 bits.
#if defined(LUFAC_ISA_avx512) || defined(LUFAC_ISA_avx2)
using LimbPack = lufac::simd::Vector<std::int64_t>;
LimbPack load(const Limb* from) { return reinterpret_cast<LimbPack>(lufac::simd::load(from)); }
LimbPack upper_halves(LimbPack pack) {
  return reinterpret_cast<LimbPack>(reinterpret_cast<lufac::simd::Vector<std::uint64_t>>(pack) >> 32);
}
constexpr std::size_t limb_lanes = sizeof(LimbPack) / sizeof(std::int64_t);
constexpr std::size_t limbs_per_lane = 2;
#else
using LimbPack = std::int64_t;
LimbPack upper_halves(LimbPack pack) { return pack; }
constexpr std::size_t limb_lanes = 1;
constexpr std::size_t limbs_per_lane = 1;
LimbPack load(const Limb* from) { return *from; }
#endif

void add_product(LimbPack& sum, LimbPack a, LimbPack b) {
#if defined(LUFAC_ISA_avx512)
  sum += reinterpret_cast<LimbPack>(
      _mm512_maskz_mul_epi32(0xFF, reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
  asm("" : "+v"(sum));  // or GCC reorders the sums, and runs out of registers
#elif defined(LUFAC_ISA_avx2)
  sum += reinterpret_cast<LimbPack>(
      _mm256_mul_epi32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  asm("" : "+x"(sum));
#else
  sum += a * b;
#endif
}

/// The rows of each operand that are multiplied at once, with a register for each diagonal.
constexpr std::size_t tile = lufac::simd::compiled_isa == lufac::simd::Isa::avx512 ? 6 : 4;
/// So many terms keep a lane's sum along a diagonal of a tile below 2^63.
constexpr std::size_t longest_chunk = 80 * limb_lanes;

/// Adds the first `count` diagonals of a tile to sums[1], sums[2] and so on, with their carries one place up.
template <std::size_t count = 2 * tile - 1>
void add_tile(std::size_t wanted, const Limb* a, const Limb* b, std::size_t stride, std::size_t terms,
              LimbPack* sums) {
  if constexpr (count > 1) {
    if (wanted < count) return add_tile<count - 1>(wanted, a, b, stride, terms, sums);
  }
  constexpr std::size_t rows = count < tile ? count : tile;
  LimbPack diagonals[count] = {};
  for (std::size_t j = 0; j < terms; j += limbs_per_lane * limb_lanes) {
    LimbPack left[rows];
    LimbPack right[rows];
#pragma GCC unroll 8
    for (std::size_t m = 0; m < rows; ++m) {
      left[m] = load(a + m * stride + j);
      right[m] = load(b + m * stride + j);
    }
    // The even terms, and then the odd ones.
#pragma GCC unroll 2
    for (std::size_t half = 0; half < limbs_per_lane; ++half) {
#pragma GCC unroll 8
      for (std::size_t l = 0; l < rows; ++l) {
#pragma GCC unroll 8
        for (std::size_t m = 0; m < rows; ++m) {
          if (l + m < count) add_product(diagonals[l + m], left[l], right[m]);
        }
      }
#pragma GCC unroll 8
      for (std::size_t m = 0; m < rows; ++m)
        left[m] = upper_halves(left[m]), right[m] = upper_halves(right[m]);
    }
  }
#pragma GCC unroll 16
  for (std::size_t d = 0; d < count; ++d) {
    sums[d] += diagonals[d] >> limb_bits;
    sums[d + 1] += diagonals[d] & limb_mask;
  }
}

}  // namespace

template <lufac::simd::Isa isa>
void sum_diagonals(const Limb* a, const Limb* b, std::size_t stride, std::size_t terms, std::size_t limbs,
                   std::int64_t* sums) {
  auto* const packs = reinterpret_cast<LimbPack*>(sums);
  for (std::size_t d = 0; d <= limbs; ++d) packs[d] = LimbPack{};
  for (std::size_t j = 0; j < terms; j += longest_chunk) {
    const std::size_t count = terms - j < longest_chunk ? terms - j : longest_chunk;
    for (std::size_t l = 0; l < limbs; l += tile) {
      for (std::size_t m = 0; l + m < limbs; m += tile) {
        add_tile(limbs - l - m, a + l * stride + j, b + m * stride + j, stride, count, packs + l + m);
      }
    }
  }
  for (std::size_t d = 0; d <= limbs; ++d) {
    std::int64_t sum = 0;
    for (std::size_t k = 0; k < limb_lanes; ++k) sum += sums[d * limb_lanes + k];
    sums[d] = sum;
  }
}

template void sum_diagonals<lufac::simd::compiled_isa>(const Limb*, const Limb*, std::size_t, std::size_t,
                                                       std::size_t, std::int64_t*);

}  // namespace odes::equations
