// Sine and cosine across SIMD lanes, to about one unit in the last place.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <lufac/simd/lanes.hpp>
#include <odes/detail/sin_cos.hpp>

namespace odes::detail {

template <>
struct SinCos<lufac::simd::Lanes> {
  using Lanes = lufac::simd::Lanes;
  using Bits = lufac::simd::Vector<std::uint64_t>;

  static SinAndCos<Lanes> of(Lanes x) {
    if (lufac::simd::any(abs(x).v > largest_angle)) [[unlikely]] {
      return one_by_one(x);
    }
    return of_small(x);
  }

 private:
  [[gnu::always_inline]] static SinAndCos<Lanes> of_small(Lanes x) {
    // x = r + k pi/2 with |r| <= pi/4. Adding 1.5 * 2^52 rounds k and leaves it in the lowest bits.
    const Lanes shifted = multiply_add(x, 2 / std::numbers::pi, 0x1.8p52);
    const Lanes k = shifted - 0x1.8p52;
    const Lanes r = multiply_add(k, -half_pi_low, multiply_add(k, -half_pi_high, x));

    const Lanes r2 = r * r;
    const Lanes sine = multiply_add(r * r2, taylor_tail<3>(r2), r);
    const Lanes cosine = multiply_add(r2, taylor_tail<2>(r2), 1.0);

    // Each quarter turn takes (sin, cos) to (cos, -sin).
    const auto quarters = reinterpret_cast<Bits>(shifted.v);
    const Bits odd = -(quarters & 1);
    const Bits exchange = (reinterpret_cast<Bits>(sine.v) ^ reinterpret_cast<Bits>(cosine.v)) & odd;
    return {flip(sine, exchange ^ (quarters & 2) << 62), flip(cosine, exchange ^ ((quarters + 1) & 2) << 62)};
  }

  // pi/2 in two parts (Cody and Waite). The first has 33 bits, so its product with k is exact.
  static constexpr double half_pi_high = 0x1.921fb544p0;
  static constexpr double half_pi_low = 0x1.0b4611a626331p-34;
  static constexpr double largest_angle = 1e5;

  /// The coefficient of x^power in the Taylor series of the sine or the cosine.
  static constexpr double coefficient(int power) {
    double factorial = 1;
    for (int m = 2; m <= power; ++m) factorial *= m;
    return (power / 2 % 2 == 0 ? 1 : -1) / factorial;
  }

  /// Eight terms of the series from x^first, over x^first, by Estrin's scheme. The ninth is below 3e-18.
  template <int first>
  static Lanes taylor_tail(Lanes x2) {
    const Lanes x4 = x2 * x2;
    const Lanes low = multiply_add(two_terms<first + 4>(x2), x4, two_terms<first>(x2));
    const Lanes high = multiply_add(two_terms<first + 12>(x2), x4, two_terms<first + 8>(x2));
    return multiply_add(high, x4 * x4, low);
  }

  template <int power>
  static Lanes two_terms(Lanes x2) {
    constexpr double constant = coefficient(power);
    constexpr double linear = coefficient(power + 2);
    return multiply_add(x2, linear, constant);
  }

  static Lanes flip(Lanes x, Bits bits) {
    return Lanes(reinterpret_cast<lufac::simd::Vector<double>>(reinterpret_cast<Bits>(x.v) ^ bits));
  }

  /// The other lanes get the same bits as they would beside small angles.
  [[gnu::noinline, gnu::cold]] static SinAndCos<Lanes> one_by_one(Lanes x) {
    SinAndCos<Lanes> result = of_small(x);
    for (std::size_t k = 0; k < lufac::simd::LanePacks::width; ++k) {
      if (!(__builtin_fabs(x.v[k]) > largest_angle)) continue;
      result.sin.v[k] = std::sin(x.v[k]);
      result.cos.v[k] = std::cos(x.v[k]);
    }
    return result;
  }
};

}  // namespace odes::detail
