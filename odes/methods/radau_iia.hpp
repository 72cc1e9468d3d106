#pragma once

#include <optional>

#include <odes/detail/radau/stepper.hpp>
#include <odes/solve.hpp>

namespace odes {

/// Radau IIA collocation, for stiff ODEs and for DAEs up to index 3: L-stable, and of order 2 * stages - 1.
struct RadauIIA {
  /// 3, 5 or 7. If unset, the order is chosen as the run goes; with fixed_step it is 5.
  std::optional<int> stages{};

  template <Real T>
  using Stepper = detail::radau::RadauStepper<T, RadauIIA>;
};

extern template Solution<double> solve(const Problem<double>&, const RadauIIA&, const Options<double>&);

}  // namespace odes
