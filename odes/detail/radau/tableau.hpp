// The coefficients of Radau IIA (Hairer and Wanner, Solving ODEs II, IV.5 and IV.8).
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <odes/detail/legendre.hpp>
#include <odes/real.hpp>

namespace odes::detail::radau {

/// Each variable has this many slots for its stages, which fill whole SIMD registers. Once the stages are
/// decoupled, system m has its real part in slot m and its imaginary part in slot m + most_systems.
/// System 0 is the real one.
inline constexpr std::size_t slots = 8;
inline constexpr std::size_t most_systems = slots / 2;

/// The slot of decoupled unknown j of s: first the real parts, then the imaginary ones.
constexpr std::size_t decoupled_slot(std::size_t j, std::size_t s) {
  return j <= s / 2 ? j : j - s / 2 + most_systems;
}

/// A map from a variable's slots to its slots, with entry (k, j) at [k + j * slots].
template <Real T>
using SlotMatrix = std::array<T, slots * slots>;

/// inv(A) = V diag(eigenvalues) inv(V). This only steers Newton's iteration, whose limit does not depend on
/// it, so double serves every precision.
struct Decoupling {
  /// Laid out as the decoupled systems. Spare systems repeat the last one.
  std::array<double, slots> eigenvalues{};
  SlotMatrix<double> to_systems{};
  SlotMatrix<double> to_stages{};
};

[[nodiscard]] Decoupling decouple(const std::array<double, slots>& c, std::size_t s);

/// The method is collocation. Over a step, y changes by u(theta), the polynomial with u(0) = 0 and
/// u(c_k) = Z_k, where M u'(c_k) = h f(t + c_k h, y + Z_k).
template <Real T>
struct Tableau {
  /// The rows of `probes`, which give what the error estimate needs to know of u.
  enum Probe : std::size_t { value_inside, blended_slope, end_slope };

  /// For 1, 3, 5 or 7 stages.
  static const Tableau& of(std::size_t stages) { return made_once<T, Tableau>(stages, stages); }

  /// u(theta) is the sum of basis(j, theta) Z_j.
  [[nodiscard]] T basis(std::size_t j, const T& theta) const {
    T value = theta * basis_scale[j];
    for (std::size_t k = 0; k < s; ++k) {
      if (k != j) value *= theta - c[k];
    }
    return value;
  }

  /// u'(c_k) from Z: the inverse of the Runge-Kutta matrix A.
  alignas(64) SlotMatrix<T> slopes{};
  alignas(64) SlotMatrix<T> to_systems{};
  alignas(64) SlotMatrix<T> to_stages{};
  alignas(64) SlotMatrix<T> probes{};
  alignas(64) std::array<T, slots> eigenvalues{};
  std::array<T, slots> c{};
  std::array<T, slots> basis_scale{};
  std::size_t s;
  /// The error estimate adds the defect at theta = `inside`, where u is furthest from a stiff component, and
  /// `start_weight` times the defect at 0. The weight's sign keeps the two from cancelling.
  T inside;
  T start_weight;

  explicit Tableau(std::size_t stages) : s(stages) {
    for (std::size_t k = 0; k + 1 < s; ++k) {
      const double angle = std::numbers::pi * (static_cast<double>(s - k) - 0.75) / static_cast<double>(s);
      c[k] = legendre_zero<T>(s, 1, (1 + std::cos(angle)) / 2);
    }
    c[s - 1] = 1;
    inside = (c[s / 2] + c[s / 2 + 1]) / 2;
    start_weight = s / 2 % 2 == 0 ? -0.25 : 0.25;
    for (std::size_t j = 0; j < s; ++j) {
      basis_scale[j] = 1;
      basis_scale[j] = 1 / basis(j, c[j]);
      for (std::size_t k = 0; k < s; ++k) slopes[k + j * slots] = basis_slope(j, c[k]);
      probes[value_inside + j * slots] = basis(j, inside);
      probes[blended_slope + j * slots] = basis_slope(j, inside) + start_weight * basis_slope(j, T(0));
      probes[end_slope + j * slots] = basis_slope(j, T(1));
    }

    std::array<double, slots> nodes{};
    for (std::size_t k = 0; k < s; ++k) nodes[k] = static_cast<double>(c[k]);
    const Decoupling decoupling = decouple(nodes, s);
    for (std::size_t k = 0; k < slots; ++k) eigenvalues[k] = T(decoupling.eigenvalues[k]);
    for (std::size_t k = 0; k < slots * slots; ++k) {
      to_systems[k] = T(decoupling.to_systems[k]);
      to_stages[k] = T(decoupling.to_stages[k]);
    }
  }

 private:
  /// By the product rule, factor by factor.
  [[nodiscard]] T basis_slope(std::size_t j, const T& theta) const {
    T value = theta;
    T slope = 1;
    for (std::size_t k = 0; k < s; ++k) {
      if (k == j) continue;
      slope = slope * (theta - c[k]) + value;
      value *= theta - c[k];
    }
    return slope * basis_scale[j];
  }
};

}  // namespace odes::detail::radau
