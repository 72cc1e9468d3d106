// A complex number in each of a few SIMD lanes. Not public.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/simd/vector.hpp>

namespace lufac::simd {
inline namespace LUFAC_ISA {

template <std::size_t lanes>
struct PartsOf {
  using Part [[gnu::vector_size(lanes * sizeof(double))]] = double;
  using Mask [[gnu::vector_size(lanes * sizeof(double))]] = std::int64_t;
  using Unaligned [[gnu::vector_size(lanes * sizeof(double)), gnu::aligned(sizeof(double))]] = double;
};

template <std::size_t lanes>
struct ComplexLanes {
  using Part = typename PartsOf<lanes>::Part;
  using Mask = typename PartsOf<lanes>::Mask;
  using Unaligned = typename PartsOf<lanes>::Unaligned;

  static ComplexLanes real(double x) { return {x - Part{}, Part{}}; }

  /// The imaginary parts lie `gap` numbers after the real ones.
  static ComplexLanes load(const double* from, std::size_t gap = lanes) {
    return {*reinterpret_cast<const Unaligned*>(from), *reinterpret_cast<const Unaligned*>(from + gap)};
  }

  void store(double* to, std::size_t gap = lanes) const {
    *reinterpret_cast<Unaligned*>(to) = re;
    *reinterpret_cast<Unaligned*>(to + gap) = im;
  }

  /// a * b + c
  static Part fused(Part a, Part b, Part c) {
#if defined(LUFAC_ISA_avx2) || defined(LUFAC_ISA_avx512)
    if constexpr (lanes == 2) {
      return _mm_fmadd_pd(a, b, c);
    } else {
      return _mm256_fmadd_pd(a, b, c);
    }
#else
    return multiply_add(a, b, c);
#endif
  }

  /// |re| + |im|
  [[nodiscard]] Part magnitude() const {
    const auto abs = [](Part x) { return reinterpret_cast<Part>(reinterpret_cast<Mask>(x) & (~0ULL >> 1)); };
    return abs(re) + abs(im);
  }

  [[nodiscard]] ComplexLanes times(const ComplexLanes& b) const {
    return {fused(re, b.re, -(im * b.im)), fused(re, b.im, im * b.re)};
  }

  [[nodiscard]] ComplexLanes less_product(const ComplexLanes& a, const ComplexLanes& b) const {
    return {fused(a.im, b.im, fused(-a.re, b.re, re)), fused(-a.re, b.im, fused(-a.im, b.re, im))};
  }

  /// Scaled first, so that no square leaves the range.
  [[nodiscard]] ComplexLanes reciprocal() const {
    const Part scale = 1.0 / magnitude();
    const ComplexLanes unit{re * scale, im * scale};
    const Part factor = scale / fused(unit.re, unit.re, unit.im * unit.im);
    return {unit.re * factor, -unit.im * factor};
  }

  /// Exchanges one lane of two stored numbers.
  static void swap_lane(std::size_t lane, double* first, double* second, std::size_t gap = lanes) {
    Mask chosen{};
    for (std::size_t other = 0; other < lanes; ++other) chosen[other] = static_cast<long>(other);
    chosen = chosen == static_cast<long>(lane);
    const ComplexLanes a = load(first, gap);
    const ComplexLanes b = load(second, gap);
    ComplexLanes{chosen ? b.re : a.re, chosen ? b.im : a.im}.store(first, gap);
    ComplexLanes{chosen ? a.re : b.re, chosen ? a.im : b.im}.store(second, gap);
  }

  Part re;
  Part im;
};

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
