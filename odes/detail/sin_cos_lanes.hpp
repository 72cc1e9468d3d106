// Sine and cosine across SIMD lanes.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <lufac/simd/lanes.hpp>
#include <odes/detail/sin_cos_series.hpp>

namespace odes::detail {

template <>
struct SinCos<lufac::simd::Lanes> {
  using Lanes = lufac::simd::Lanes;
  using Bits = lufac::simd::Vector<std::uint64_t>;
  using Series = SinCosSeries<Lanes, SinCos>;

  static SinAndCos<Lanes> of(Lanes x) {
    if (lufac::simd::any(abs(x).v > Series::largest_angle)) [[unlikely]] {
      return one_by_one(x);
    }
    return Series::of(x);
  }

  static Bits bits(Lanes x) { return reinterpret_cast<Bits>(x.v); }
  static Bits all_ones_if(Bits x) { return -x; }
  static Lanes number(Bits x) { return Lanes(reinterpret_cast<lufac::simd::Vector<double>>(x)); }

 private:
  /// The other lanes get the same bits as they would beside small angles.
  [[gnu::noinline, gnu::cold]] static SinAndCos<Lanes> one_by_one(Lanes x) {
    SinAndCos<Lanes> result = Series::of(x);
    for (std::size_t k = 0; k < lufac::simd::LanePacks::width; ++k) {
      if (!(__builtin_fabs(x.v[k]) > Series::largest_angle)) continue;
      result.sin.v[k] = std::sin(x.v[k]);
      result.cos.v[k] = std::cos(x.v[k]);
    }
    return result;
  }
};

}  // namespace odes::detail
