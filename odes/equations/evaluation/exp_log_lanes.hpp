// exp, log, tanh and powers across SIMD lanes, to about one unit in the last place. Each takes only its
// `ordinary` arguments, and leaves the others to the C library.
#pragma once

#include <cstdint>
#include <numbers>

#include <lufac/simd/lanes.hpp>

namespace odes::equations {
inline namespace LUFAC_ISA {

struct ExpLog {
  using Lanes = lufac::simd::Lanes;
  using LaneMask = lufac::simd::LaneMask;

  static LaneMask is_ordinary_exponent(Lanes x) { return abs(x).v < 700; }
  static LaneMask is_ordinary_base(Lanes x) { return x.v > 1e-300 && x.v < 1e300; }

  /// Of x + low, where `low` is tiny.
  static Lanes exp(Lanes x, Lanes low = 0.0) {
    const auto [power_of_two, rest] = reduced_exp(x, low);
    return multiply_add(power_of_two, rest, power_of_two);
  }

  static Lanes tanh(Lanes x) {
    const auto [power_of_two, rest] = reduced_exp(Lanes(abs(x).v < 20 ? 2 * abs(x).v : Lanes(40.0).v), 0.0);
    const Lanes grown = multiply_add(power_of_two, rest, power_of_two - 1.0);  // exp(2 |x|) - 1
    return from_bits(bits(grown / (grown + 2.0)) | (bits(x) & INT64_MIN));
  }

  struct Sum {
    Lanes high, low;
  };

  /// With x = 2^k m and m near 1, log m is 2 atanh(u) for u = (m - 1) / (m + 1). It has some 60 bits.
  static Sum log(Lanes x) {
    const Bits k_bits = (bits(x) - bits(std::numbers::sqrt2 / 2)) & ~((std::int64_t{1} << 52) - 1);
    const Lanes m = from_bits(bits(x) - k_bits);
    const Lanes k = from_bits((k_bits >> 52) + bits(rounder)) - rounder;
    const Lanes above = m - 1.0, inverse = 1.0 / (m + 1.0), u = above * inverse;
    const Lanes u_low = multiply_add(0.0 - u, above, above - 2.0 * u) * inverse;
    const Lanes u2 = u * u;
    Lanes series = 2.0 / 23;
    for (int n = 21; n >= 3; n -= 2) series = multiply_add(series, u2, 2.0 / n);
    const Lanes whole = k * ln2_high, head = whole + 2.0 * u;
    const Lanes tail =
        multiply_add(series, u * u2, ((whole - head) + 2.0 * u) + multiply_add(k, ln2_low, 2.0 * u_low));
    const Lanes high = head + tail;
    return {high, (head - high) + tail};
  }

  /// The logarithm of x^y.
  static Sum log_of_power(Lanes x, Lanes y) {
    const auto [high, low] = log(x);
    const Lanes product = y * high;
    return {product, multiply_add(y, low, multiply_add(y, high, 0.0 - product))};
  }

 private:
  using Bits = lufac::simd::Vector<std::int64_t>;
  struct Reduced {
    Lanes power_of_two, rest;
  };

  /// Adding it rounds a number, and leaves that in the lowest bits.
  static constexpr double rounder = 0x1.8p52;
  /// The first has 32 bits, so its products with whole numbers are exact (Cody and Waite).
  static constexpr double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;

  static Bits bits(Lanes x) { return reinterpret_cast<Bits>(x.v); }
  static Lanes from_bits(Bits x) { return Lanes(reinterpret_cast<lufac::simd::Vector<double>>(x)); }

  /// exp(x + low) is power_of_two (1 + rest). Taylor's series gives the rest, in two halves that overlap.
  static Reduced reduced_exp(Lanes x, Lanes low) {
    const Lanes shifted = multiply_add(x, std::numbers::log2e, rounder), k = shifted - rounder;
    const Lanes r = multiply_add(k, -ln2_high, x) + multiply_add(k, -ln2_low, low), r2 = r * r;
    double factorial = 6227020800;  // of 13
    Lanes even = 0.0, odd = 0.0;
#pragma GCC unroll 6
    for (int n = 13; n >= 3; n -= 2) {
      odd = n == 13 ? Lanes(1 / factorial) : multiply_add(odd, r2, 1 / factorial);
      factorial /= n;
      even = n == 13 ? Lanes(1 / factorial) : multiply_add(even, r2, 1 / factorial);
      factorial /= n - 1;
    }
    return {from_bits(reinterpret_cast<Bits>(
                reinterpret_cast<lufac::simd::Vector<std::uint64_t>>(bits(shifted) + 1023) << 52)),
            multiply_add(r2, multiply_add(odd, r, even), r)};
  }
};

}  // namespace LUFAC_ISA
}  // namespace odes::equations
