// Sine and cosine without a branch, to about one unit in the last place, for SIMD lanes and for machine code.
#pragma once

#include <numbers>

#include <odes/detail/sin_cos.hpp>

namespace odes::detail {

/// Casts::bits reads a Number as an unsigned integer, and Casts::number is its inverse.
template <class Number, class Casts>
struct SinCosSeries {
  static constexpr double largest_angle = 1e5;

  [[gnu::always_inline]] static SinAndCos<Number> of(const Number& x) {
    // x = r + k pi/2 with |r| <= pi/4. Adding 1.5 * 2^52 rounds k and leaves it in the lowest bits.
    const Number shifted = multiply_add(x, 2 / std::numbers::pi, 0x1.8p52);
    const auto [sine, cosine] = near_zero(reduced(x, shifted - 0x1.8p52));

    // Each quarter turn takes (sin, cos) to (cos, -sin).
    const auto odd = Casts::bits(shifted) << 63, past_half = Casts::bits(shifted) >> 1 << 63;
    const auto exchange = (Casts::bits(sine) ^ Casts::bits(cosine)) & Casts::all_ones_if(odd >> 63);
    return {Casts::number(Casts::bits(sine) ^ past_half ^ exchange),
            Casts::number(Casts::bits(cosine) ^ (past_half ^ odd) ^ exchange)};
  }

 private:
  /// pi/2 is in two parts (Cody and Waite). The first has 33 bits, so its product with k is exact.
  static Number reduced(const Number& x, const Number& k) {
    return multiply_add(k, -0x1.0b4611a626331p-34, multiply_add(k, -0x1.921fb544p0, x));
  }

  [[gnu::always_inline]] static SinAndCos<Number> near_zero(const Number& r) {
    const Number r2 = r * r, r4 = r2 * r2;
    const Number sine_tail = taylor_tail<3>(r2, r4), cosine_tail = taylor_tail<2>(r2, r4);
    return {multiply_add(r * r2, sine_tail, r), multiply_add(r2, cosine_tail, 1.0)};
  }

  /// The coefficient of x^power in the Taylor series of the sine or the cosine.
  static constexpr double coefficient(int power) {
    double factorial = 1;
    for (int m = 2; m <= power; ++m) factorial *= m;
    return (power / 2 % 2 == 0 ? 1 : -1) / factorial;
  }

  /// Eight terms of the series from x^first, over x^first, by Estrin's scheme. The ninth is below 3e-18.
  template <int first>
  static Number taylor_tail(const Number& x2, const Number& x4) {
    const Number low = multiply_add(two_terms<first + 4>(x2), x4, two_terms<first>(x2));
    const Number high = multiply_add(two_terms<first + 12>(x2), x4, two_terms<first + 8>(x2));
    return multiply_add(high, x4 * x4, low);
  }

  template <int power>
  static Number two_terms(const Number& x2) {
    constexpr double constant = coefficient(power);
    constexpr double linear = coefficient(power + 2);
    return multiply_add(x2, linear, constant);
  }
};

}  // namespace odes::detail
