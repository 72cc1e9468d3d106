// A number type that is one double in each SIMD lane, so that generic formulas run on all lanes. Not public.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <lufac/simd/vector.hpp>

namespace lufac::simd {
inline namespace LUFAC_ISA {

struct Lanes {
  Lanes() = default;
  Lanes(double x) : v(broadcast(x)) {}
  explicit Lanes(Vector<double> values) : v(values) {}

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes(a.v + b.v); }
  friend Lanes operator-(Lanes a, Lanes b) { return Lanes(a.v - b.v); }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes(a.v * b.v); }
  friend Lanes operator/(Lanes a, Lanes b) { return Lanes(a.v / b.v); }
  friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return Lanes(simd::multiply_add(a.v, b.v, c.v)); }
  friend Lanes abs(Lanes x) {
    return Lanes(reinterpret_cast<Vector<double>>(reinterpret_cast<Vector<std::int64_t>>(x.v) & INT64_MAX));
  }

  Vector<double> v;
};

/// The result of comparing vectors of doubles: all ones in each lane where the comparison holds.
using LaneMask = decltype(Vector<double>{} < Vector<double>{});

inline bool any(LaneMask mask) {
#if defined(LUFAC_ISA_avx512)
  return _mm512_movepi64_mask(reinterpret_cast<__m512i>(mask)) != 0;
#elif defined(LUFAC_ISA_avx2)
  return _mm256_movemask_pd(reinterpret_cast<__m256d>(mask)) != 0;
#elif defined(__x86_64__)
  return _mm_movemask_pd(reinterpret_cast<__m128d>(mask)) != 0;
#else
  return (mask[0] | mask[1]) != 0;
#endif
}

/// What a kernel needs to walk through an array a register at a time.
struct LanePacks {
  using Pack = Lanes;
  static constexpr std::size_t width = simd::width<double>;

  static Lanes load(const double* from) { return Lanes(simd::load(from)); }
  /// Lanes past `count` are zero.
  [[gnu::always_inline]] static Lanes gather(const double* from, std::size_t stride, std::size_t count) {
    return [&]<std::size_t... k>(std::index_sequence<k...>) {
      return Lanes(Vector<double>{(k < count ? from[k * stride] : 0.0)...});
    }
    (std::make_index_sequence<width>());
  }
  static void store(double* to, Lanes x) { simd::store(to, x.v); }
  static void add_product(Lanes& sum, Lanes a, Lanes b) { sum = multiply_add(a, b, sum); }

  /// The larger of two magnitudes, or NaN if either is: as integers they keep their order, with NaN on top.
  static Lanes larger(Lanes a, Lanes b) {
    const auto a_bits = reinterpret_cast<Vector<std::uint64_t>>(a.v);
    const auto b_bits = reinterpret_cast<Vector<std::uint64_t>>(b.v);
    return Lanes(reinterpret_cast<Vector<double>>(a_bits > b_bits ? a_bits : b_bits));
  }

  static double largest(Lanes x) {
    for (std::size_t distance = width / 2; distance > 0; distance /= 2) {
      Lanes partner = x;
      for (std::size_t k = 0; k < width; ++k) partner.v[k] = x.v[k ^ distance];
      x = larger(x, partner);
    }
    return x.v[0];
  }
};

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
