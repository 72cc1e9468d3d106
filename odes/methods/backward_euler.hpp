#pragma once

#include <odes/methods/radau_iia.hpp>

namespace odes {

/// Implicit Euler, of order 1: stable at any step, and damping where it should not be. It is Radau IIA with
/// one stage, and takes the same problems. Needs fixed_step.
struct BackwardEuler {
  static constexpr std::optional<int> stages = 1;

  [[nodiscard]] constexpr MethodTraits traits() const {
    return {.name = "BackwardEuler", .order = 1, .stiff = true};
  }

  template <Real T>
  using Stepper = detail::radau::RadauStepper<T>;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const BackwardEuler&);

}  // namespace odes
