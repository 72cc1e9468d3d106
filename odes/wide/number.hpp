// MPFR's numbers as a value type, in a precision that each thread chooses.
#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>

#include <mpfr.h>

#include <odes/detail/sin_cos.hpp>
#include <odes/precision.hpp>

namespace odes {

/// Operations round to bits(). Copies and conversions from built-in types are exact.
class Wide {
 public:
  [[nodiscard]] static int bits();
  static void set_bits(int bits);

  Wide() : Wide(0.0) {}
  Wide(double x);
  template <std::integral Integer>
  Wide(Integer x) : Wide(Blank{64}) {
    std::signed_integral<Integer> ? mpfr_set_si(value_, static_cast<long>(x), MPFR_RNDN)
                                  : mpfr_set_ui(value_, static_cast<unsigned long>(x), MPFR_RNDN);
  }
  explicit Wide(const std::string& decimal);
  explicit Wide(const odes::Binary& digits);
  Wide(const Wide& other);
  Wide& operator=(const Wide& other);
  ~Wide() = default;

  template <class Number>
  requires std::is_arithmetic_v<Number>
  explicit operator Number() const { return static_cast<Number>(mpfr_get_d(value_, MPFR_RNDN)); }
  /// It lasts as long as the number is unchanged.
  [[nodiscard]] odes::Binary binary() const;
  /// To so many significant digits, less trailing zeros.
  [[nodiscard]] std::string str(int digits) const;

  // As friends, these are found only for a Wide, and so do not hide the functions of double.
  friend Wide operator+(const Wide& a, const Wide& b) { return of(mpfr_add, a, b); }
  friend Wide operator-(const Wide& a, const Wide& b) { return of(mpfr_sub, a, b); }
  friend Wide operator*(const Wide& a, const Wide& b) { return of_leading_words(mpfr_mul, a, b); }
  friend Wide operator/(const Wide& a, const Wide& b) { return of_leading_words(mpfr_div, a, b); }
  friend Wide operator-(const Wide& a) { return exactly(mpfr_neg, a); }
  Wide& operator+=(const Wide& b) { return *this = *this + b; }
  Wide& operator-=(const Wide& b) { return *this = *this - b; }
  Wide& operator*=(const Wide& b) { return *this = *this * b; }
  Wide& operator/=(const Wide& b) { return *this = *this / b; }

  friend bool operator==(const Wide& a, const Wide& b) { return mpfr_equal_p(a.value_, b.value_) != 0; }
  friend std::partial_ordering operator<=>(const Wide& a, const Wide& b) { return a.compared_with(b); }
  friend bool isfinite(const Wide& x) { return mpfr_number_p(x.value_) != 0; }

  friend Wide abs(const Wide& x) { return exactly(mpfr_abs, x); }
  friend Wide floor(const Wide& x) { return exactly(mpfr_rint_floor, x); }
  friend Wide ceil(const Wide& x) { return exactly(mpfr_rint_ceil, x); }
  friend Wide round(const Wide& x) { return exactly(mpfr_rint_round, x); }
  friend Wide sqrt(const Wide& x) { return of(mpfr_sqrt, x); }
  friend Wide exp(const Wide& x) { return of(mpfr_exp, x); }
  friend Wide log(const Wide& x) { return of(mpfr_log, x); }
  friend Wide sin(const Wide& x) { return of(mpfr_sin, x); }
  friend Wide cos(const Wide& x) { return of(mpfr_cos, x); }
  friend Wide tan(const Wide& x) { return of(mpfr_tan, x); }
  friend Wide asin(const Wide& x) { return of(mpfr_asin, x); }
  friend Wide acos(const Wide& x) { return of(mpfr_acos, x); }
  friend Wide atan(const Wide& x) { return of(mpfr_atan, x); }
  friend Wide sinh(const Wide& x) { return of(mpfr_sinh, x); }
  friend Wide cosh(const Wide& x) { return of(mpfr_cosh, x); }
  friend Wide tanh(const Wide& x) { return of(mpfr_tanh, x); }
  friend Wide pow(const Wide& a, const Wide& b) { return of(mpfr_pow, a, b); }
  friend Wide atan2(const Wide& a, const Wide& b) { return of(mpfr_atan2, a, b); }
  friend Wide fmod(const Wide& a, const Wide& b) { return of(mpfr_fmod, a, b); }
  friend Wide ldexp(const Wide& x, int exponent) { return x.shifted(exponent); }
  friend Wide frexp(const Wide& x, int* exponent) { return x.shifted(-(*exponent = x.exponent())); }

 private:
  friend struct odes::detail::SinCos<Wide>;
  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  struct Blank {
    mpfr_prec_t bits;
  };
  explicit Wide(Blank blank);
  void make_room(mpfr_prec_t bits);

  static Wide of(Unary function, const Wide& x);
  static Wide of(Binary function, const Wide& a, const Wide& b);
  /// Of only so many words of each operand as can matter to a product or quotient.
  static Wide of_leading_words(Binary function, const Wide& a, const Wide& b);
  /// In the operand's own precision.
  static Wide exactly(Unary function, const Wide& x);
  [[nodiscard]] std::partial_ordering compared_with(const Wide& other) const;
  [[nodiscard]] int exponent() const;
  [[nodiscard]] Wide shifted(int places) const;

  mpfr_t value_;
  /// Up to 300 digits lie in the object itself, as allocating would cost as much as their arithmetic.
  std::array<mp_limb_t, 16> near_;
  std::unique_ptr<mp_limb_t[]> far_;
  std::size_t far_size_ = 0;
};

}  // namespace odes

template <>
struct odes::detail::SinCos<odes::Wide> {
  static SinAndCos<odes::Wide> of(const odes::Wide& x);
};

template <>
struct std::numeric_limits<odes::Wide> {
  using Wide = odes::Wide;
  static constexpr bool is_specialized = true;
  static constexpr bool is_integer = false;

  static Wide epsilon() { return ldexp(Wide(1), 1 - Wide::bits()); }
  /// Well inside MPFR's range, so that products of these are too.
  static Wide min() { return ldexp(Wide(1), -(1 << 28)); }
  static Wide max() { return ldexp(Wide(1), 1 << 28); }
  static Wide infinity() { return numeric_limits<double>::infinity(); }
  static Wide quiet_NaN() { return numeric_limits<double>::quiet_NaN(); }
};
