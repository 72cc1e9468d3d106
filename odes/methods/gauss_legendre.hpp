#pragma once

#include <odes/detail/gauss/stepper.hpp>
#include <odes/solve.hpp>

namespace odes {

/// Gauss-Legendre collocation: symplectic, symmetric, and of order 2 * stages. One stage is the implicit
/// midpoint rule. Needs fixed_step, and a problem that is not stiff.
struct GaussLegendre {
  int stages = 8;
  /// Take a step in halves, quarters and so on where it would miss rtol and atol; without fixed_step, choose
  /// the steps from those alone. Needs 6 stages or more.
  bool subdivide = false;

  [[nodiscard]] constexpr MethodTraits traits() const {
    MethodTraits result{.name = "GaussLegendre",
                        .order = 2 * std::clamp(stages, 0, 256),
                        .adaptive = subdivide,
                        .subdivides = subdivide};
    if (subdivide && stages < 6) result.complaint = "subdivide needs 6 stages or more";
    if (stages < 1 || stages > 256) result.complaint = "GaussLegendre takes 1 to 256 stages";
    return result;
  }

  template <Real T>
  using Stepper = detail::GaussStepper<T>;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const GaussLegendre&);

}  // namespace odes
