#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <type_traits>
#include <vector>

#include <lufac/matrix.hpp>
#include <odes/detail/legendre.hpp>

namespace odes::detail {

/// The coefficients of s-stage Gauss-Legendre collocation. The column-major matrices act on the stages'
/// contributions L_j = h b_j f(Y_j), after Antonana, Makazaga and Murua, arXiv:1702.03354, section 3.
template <Real T>
struct GaussTableau {
  explicit GaussTableau(std::size_t s) : c(s), b(s), mu(s * s), modes(s * s) {
    // A wider type, where the hardware has one, leaves every coefficient correctly rounded.
    using Wide = std::conditional_t<std::is_floating_point_v<T>, long double, T>;
    lufac::Matrix<Wide> P(s + 1, s);
    std::vector<Wide> nodes(s);
    for (std::size_t j = 0; j < s; ++j) {
      const double angle =
          std::numbers::pi * (static_cast<double>(j) + 0.75) / (static_cast<double>(s) + 0.5);
      nodes[j] = legendre_zero<Wide>(s, 0, (1 - std::cos(angle)) / 2);
      legendre_values<Wide>(nodes[j], {&P(0, j), s + 1});
      const Wide slope = Wide(s) * P(s - 1, j);
      c[j] = T(nodes[j]);
      b[j] = T(4 * nodes[j] * (1 - nodes[j]) / (slope * slope));
      for (std::size_t m = 0; m < s; ++m) modes[m + j * s] = T(P(m, j));
    }

    // The Lagrange polynomial of node j is b_j times the sum over m of (2m + 1) P_m(c_j) P_m.
    std::vector<Wide> I(s + 1);
    for (std::size_t k = 0; k < s; ++k) {
      legendre_integrals<Wide>(nodes[k], I);
      mu[k + k * s] = T(0.5);
      for (std::size_t j = 0; j < k; ++j) {
        Wide sum = 0;
        for (std::size_t m = 0; m < s; ++m) sum += I[m] * P(m, j);
        mu[k + j * s] = T(sum);
        mu[j + k * s] = 1 - mu[k + j * s];  // exact, as that is near 1: the method is symplectic as rounded
      }
    }
  }

  /// Computed once for each number of stages.
  static const GaussTableau& of(std::size_t s) { return made_once<T, GaussTableau>(s, s); }

  std::vector<T> c;
  std::vector<T> b;
  /// a_kj / b_j: stage k is y + sum_j mu(k, j) L_j.
  AlignedVector<T> mu;
  /// P_m(c_j): h f along the step is the sum over m of (2m + 1) P_m times sum_j modes(m, j) L_j.
  AlignedVector<T> modes;
};

}  // namespace odes::detail
