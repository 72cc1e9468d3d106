#pragma once

#include <optional>

#include <odes/detail/taylor/stepper.hpp>
#include <odes/solve.hpp>

namespace odes {

/// Taylor's method, for a problem from Equations that is neither stiff nor a DAE. The order follows from the
/// tolerances, so it is the method for many digits: twice as many take no more steps.
struct Taylor {
  /// In place of the order that the tolerances call for. With fixed_step, that is the one for full precision.
  std::optional<int> order{};

  [[nodiscard]] constexpr MethodTraits traits() const {
    MethodTraits result{
        .name = "Taylor", .order = order.value_or(0), .adaptive = true, .needs_equations = true};
    if (order && (*order < 2 || *order > 10000)) result.complaint = "Taylor takes an order from 2 to 10000";
    return result;
  }

  template <Real T>
  using Stepper = detail::TaylorStepper<T>;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const Taylor&);

}  // namespace odes
