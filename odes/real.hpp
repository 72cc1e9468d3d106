// The number types that the solvers work in.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <lufac/detail/aligned_vector.hpp>
#include <lufac/scalar.hpp>
#include <odes/precision.hpp>

namespace odes {

/// float, double, long double or a multiprecision type.
using lufac::Real;

namespace detail {

using lufac::detail::AlignedVector;

// Called unqualified, so that a multiprecision type's own versions are found too.
using std::abs, std::acos, std::ceil, std::cos, std::fmod, std::isfinite, std::pow, std::round, std::sin,
    std::sqrt;

template <Real T>
T epsilon() {
  return std::numeric_limits<T>::epsilon();
}

template <Real T>
T not_a_number() {
  return std::numeric_limits<T>::quiet_NaN();
}

template <Real T>
T infinity() {
  return std::numeric_limits<T>::infinity();
}

/// The shortest step from t that rounding does not spoil.
template <Real T>
T shortest_step(const T& t) {
  // The floor, for t = 0, also keeps h^2 and 1 / h^2 in range for an index-3 problem.
  if constexpr (Elastic<T>) {
    return std::max<T>(4 * epsilon<T>() * abs(t), ldexp(T(1), -9 * T::bits()));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::max(4 * epsilon<T>() * abs(t), 0x1p-468);  // as below, without the cost of a static
  } else {
    static const T floor = std::max<T>(sqrt(std::numeric_limits<T>::min()), pow(epsilon<T>(), 9));
    return std::max<T>(4 * epsilon<T>() * abs(t), floor);
  }
}

template <Real T>
T pi() {
  return acos(T(-1));
}

template <Real T>
bool all_finite(std::span<const T> values) {
  return std::all_of(values.begin(), values.end(), [](const T& x) { return isfinite(x); });
}

template <Real T>
[[nodiscard]] std::vector<double> in_double(std::span<const T> values) {
  std::vector<double> rounded(values.size());
  std::ranges::transform(values, rounded.begin(), [](const T& x) { return static_cast<double>(x); });
  return rounded;
}

/// values.size() if there is none.
template <Real T>
std::size_t first_non_finite(std::span<const T> values) {
  return static_cast<std::size_t>(
      std::find_if(values.begin(), values.end(), [](const T& x) { return !isfinite(x); }) - values.begin());
}

}  // namespace detail
}  // namespace odes
