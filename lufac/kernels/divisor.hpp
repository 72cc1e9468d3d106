// Complex division without a library call or a branch.
#pragma once

#include <bit>
#include <complex>
#include <cstdint>

namespace lufac::kernels {

/// a / z is (a w) / (z w), where w is conj(z) times a power of two, so that z w is real. The power keeps both
/// products in range for every finite z but 0, and being exact it lets z / z come out as exactly 1.
struct ComplexDivisor {
  double w_re;
  double w_im;
  double denominator;

  [[gnu::always_inline]] explicit ComplexDivisor(const std::complex<double>& z) {
    constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
    constexpr std::uint64_t exponent_unit = 0x0010'0000'0000'0000;
    const std::uint64_t re = std::bit_cast<std::uint64_t>(z.real()) & exponent_bits;
    const std::uint64_t im = std::bit_cast<std::uint64_t>(z.imag()) & exponent_bits;
    const std::uint64_t exponent = re > im ? re : im;
    // z times this has its larger part in [2, 4), or less if z is subnormal.
    const auto normalizer = std::bit_cast<double>(exponent_bits - (exponent == 0 ? exponent_unit : exponent));
    // A small z lifts the products clear of the subnormal numbers; any other keeps them from overflowing.
    const double lift = exponent < std::bit_cast<std::uint64_t>(0x1p-120) ? 0x1p110 : 0x1p-3;
    w_re = z.real() * normalizer * lift;
    w_im = z.imag() * normalizer * -lift;
    denominator = z.real() * w_re - z.imag() * w_im;
  }
};

}  // namespace lufac::kernels
