#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/detail/lookout.hpp>
#include <odes/real.hpp>

namespace odes::detail {

/// A Taylor step is about an eighth of the radius of convergence, so each order is worth three bits. Jorba
/// and Zou find the least work at e^-2 (Experimental Mathematics 14, 2005, section 3). An Elastic type's
/// convolutions are so quick that longer steps of a higher order pay.
inline constexpr int elastic_bits_per_order = 2;
template <Real T>
inline constexpr int bits_per_order = Elastic<T> ? elastic_bits_per_order : 3;
/// An Elastic type's terms get so many more bits for each order than a step of exactly `scale` needs. The
/// step may then be 2 to this power times as long.
inline constexpr double spare_bits_per_order = 0.03;

/// At a step's end the polynomial's slope may miss f by so many tolerances for each order, and by so many
/// rounding errors. A larger miss shows that f does something that the series does not know of.
inline constexpr int truncation_margin = 16;
inline constexpr int rounding_margin = 1024;

/// So many orders give the digits of a double.
inline constexpr std::size_t sketch_order = 32;

/// The solution about a point: y_i(t + s * scale) is the sum of of(i)[k] * s^k.
template <Real T>
struct Expansion {
  [[nodiscard]] std::span<const T> of(std::size_t i) const {
    return {coefficients.data() + i * (order + 1), order + 1};
  }

  /// Its first terms over a step of length h; see Stepper::outline.
  void outline(const T& h, Outline& outline) const {
    const std::size_t n = coefficients.size() / (order + 1);
    const auto s = static_cast<double>(T(h / scale));
    outline.degree = std::min(order, sketch_order);
    outline.coefficients.resize(n * (outline.degree + 1));
    for (std::size_t i = 0, next = 0; i < n; ++i) {
      double power = 1;
      for (std::size_t k = 0; k <= outline.degree; ++k, power *= s)
        outline.coefficients[next++] = static_cast<double>(of(i)[k]) * power;
    }
  }

  T scale = 0;
  std::size_t order = 0;
  /// What an Elastic type is to keep of each series' largest term.
  int bits = 0;

  std::vector<T> coefficients{};
  /// The precision that each order needed for that.
  std::vector<int> bits_of_order{};
};

}  // namespace odes::detail
