#pragma once

#include <optional>

#include <odes/detail/radau/stepper.hpp>
#include <odes/solve.hpp>

namespace odes {

/// Radau IIA collocation, for stiff ODEs and for DAEs up to index 3: L-stable, and of order 2 * stages - 1.
struct RadauIIA {
  /// 3, 5 or 7. If unset, the order is chosen as the run goes; with fixed_step it is 5.
  std::optional<int> stages{};

  [[nodiscard]] constexpr MethodTraits traits() const {
    MethodTraits result{.name = "RadauIIA", .adaptive = true, .stiff = true};
    if (stages == 3 || stages == 5 || stages == 7) {
      result.order = 2 * *stages - 1;
    } else if (stages) {
      result.complaint = "RadauIIA takes 3, 5 or 7 stages; leave stages unset to let it choose";
    }
    return result;
  }

  template <Real T>
  using Stepper = detail::radau::RadauStepper<T>;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const RadauIIA&);

}  // namespace odes
