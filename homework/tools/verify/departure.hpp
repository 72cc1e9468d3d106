// A table against the true orbit.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "homework/tools/verify/trajectory.hpp"

namespace homework::verification {

struct Departure {
  /// Of each row that the true orbit was followed to, measured as for the horizon, but in every variable.
  std::vector<double> errors{};
  /// The first row that is 0.001 off.
  std::optional<std::size_t> row{};
  /// The true orbit was computed in so many digits, and is known up to the horizon.
  int digits = 0;
  double horizon = 0;
  /// Set if an event ends the true orbit at this time.
  std::optional<double> ends_at{};
};

/// Raises the precision until the true orbit is known as far as the table is right, or to the limit.
[[nodiscard]] Departure find_departure(const Model& model, const Trajectory& table);

/// The difference of two states, measured as a row's error is.
[[nodiscard]] double row_error(const Model& model, const Vector& truth, const Vector& row);

}  // namespace homework::verification
