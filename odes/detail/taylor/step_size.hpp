// What the terms of a Taylor series say of the step. Magnitudes are logarithms to base 2, as they may lie far
// outside the range of double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include <odes/detail/expansion.hpp>

namespace odes::detail {

template <Real T>
double log2_size(const T& x) {
  using std::frexp;
  int exponent = 0;
  const auto fraction = static_cast<double>(T(frexp(x, &exponent)));
  return std::log2(std::abs(fraction)) + exponent;
}

/// How many times its scale the step may be, as a logarithm: infinity for a polynomial. `allowed` is each
/// variable's tolerance, and `bits` the precision in which the terms are summed.
template <Real T>
double log2_longest_step(const Expansion<T>& series, std::span<const T> allowed, int bits) {
  // Up to this order no term can be so much larger than the sum that rounding matters.
  constexpr std::size_t harmless_order = 24;
  double longest = INFINITY;
  for (std::size_t i = 0; i < allowed.size(); ++i) {
    if (allowed[i] == 0) continue;
    const std::span<const T> terms = series.of(i);
    const double tolerance = log2_size(allowed[i]);
    // The last two terms, as every other one may be zero (Jorba and Zou, 3.3.1); or earlier ones, if both
    // are.
    bool has_seen_term = false;
    for (std::size_t k = series.order; 2 * k >= series.order && (k + 1 >= series.order || !has_seen_term);
         --k) {
      if (terms[k] == 0) continue;
      has_seen_term = true;
      longest = std::min(longest, (tolerance - log2_size(terms[k])) / static_cast<double>(k));
    }
    // The terms of exp(-s) or sin s swell before they fall, and then cancel (3.3.2).
    for (std::size_t k = 2; series.order > harmless_order && k < series.order; k += 1 + k / 8) {
      const double size = std::max(log2_size(terms[k]), log2_size(terms[k + 1]));
      longest = std::min(longest, (tolerance + bits + 2 - size) / static_cast<double>(k));
    }
  }
  return longest;
}

/// Whether stiffness sets a step of 2^stretch times the scale. The terms then fall by one bit an order and
/// not by two or three, as they are those of a fast mode that has died down to the tolerance.
template <Real T>
bool looks_stiff(const Expansion<T>& series, std::span<const T> allowed, double stretch) {
  constexpr double slowest_healthy_decay = 0.45 * (1 + bits_per_order<T>);
  const auto largest = [&](std::size_t order) {
    double size = -infinity<double>();
    for (const std::size_t k : {order - 1, order}) {
      T norm = 0;
      for (std::size_t i = 0; i < allowed.size(); ++i) {
        if (allowed[i] != 0) norm = std::max<T>(norm, abs(series.of(i)[k]) / allowed[i]);
      }
      size = std::max(size, log2_size(norm) + stretch * static_cast<double>(k));
    }
    return size;
  };
  const std::size_t middle = series.order / 2 + 1;
  const double last = largest(series.order);
  return last > -2 * bits_per_order<T> &&
         largest(middle) - last < slowest_healthy_decay * static_cast<double>(series.order - middle);
}

}  // namespace odes::detail
