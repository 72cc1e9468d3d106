// What the algorithms need of a number type.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <limits>
#include <type_traits>

namespace lufac {

/// float, double, long double or a multiprecision type.
template <class T>
concept Real = std::numeric_limits<T>::is_specialized && !std::numeric_limits<T>::is_integer;

/// std::complex or a multiprecision complex type.
template <class T>
concept Complex = !Real<T> && Real<std::remove_cvref_t<decltype(std::declval<const T&>().imag())>>;

template <class T>
concept Scalar = Real<T> || Complex<T>;

namespace detail {

/// The size by which pivots are compared: |x|, or |re| + |im|.
template <Real T>
T magnitude(const T& x) {
  using std::abs;
  return abs(x);
}

template <Complex T>
auto magnitude(const T& z) {
  const auto re = magnitude(z.real());
  return decltype(re)(re + magnitude(z.imag()));
}

template <Scalar T>
bool is_finite(const T& x) {
  using std::isfinite;
  if constexpr (Complex<T>) {
    return isfinite(x.real()) && isfinite(x.imag());
  } else {
    return isfinite(x);
  }
}

/// a * b, rounded before it is used. Whatever flags the caller compiles with, it is not fused with the
/// subtraction that follows, so [1 2; 3 6] ends in an exact zero on every machine.
template <Scalar T>
T rounded_product(const T& a, const T& b) {
  T product = a * b;
  if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
#if defined(__x86_64__)
    asm("" : "+x"(product));
#elif defined(__aarch64__)
    asm("" : "+w"(product));
#else
    const volatile T stored = product;
    product = stored;
#endif
  }
  return product;
}

}  // namespace detail
}  // namespace lufac
