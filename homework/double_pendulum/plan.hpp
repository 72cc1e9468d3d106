#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>

#include "homework/double_pendulum/methods.hpp"
#include "homework/double_pendulum/run.hpp"

namespace homework::double_pendulum {

/// What the program settles from a request before it runs: the method, the step and the tolerances.
struct Plan {
  /// Throws UsageError if the request cannot be honoured.
  static Plan of(const Request& request);
  /// Gauss-Legendre with each step right to so many digits.
  static Plan gauss(const Setup& setup, int digits);

  /// Gauss-Legendre is symplectic only in angles and momenta. The others use angles and velocities.
  [[nodiscard]] bool canonical() const { return std::holds_alternative<odes::GaussLegendre>(method); }

  template <odes::Real T>
  void apply(odes::Options<T>& options) const {
    if (step) options.fixed_step = step->as<T>();
    if (!rtol) return;
    options.rtol = std::max<T>(T(*rtol), std::numeric_limits<T>::epsilon());
    options.atol = std::vector<T>(atol.begin(), atol.end());
  }

  AnyMethod method;
  std::optional<Number> step{};
  /// Unset if the method has no use for tolerances.
  std::optional<double> rtol{};
  std::array<double, 4> atol{};
  std::string description{};
};

}  // namespace homework::double_pendulum
