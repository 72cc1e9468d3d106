#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <odes/equations.hpp>

namespace odes {

struct BoundaryValues {
  [[nodiscard]] bool ok() const { return status == Status::success; }

  /// The model with its unknowns filled in, and ready to run. After a failure it is as it was given.
  Equations equations;
  Status status = Status::success;
  std::string message{};
  /// One solution, near the guesses. There may be others.
  std::vector<Equations::Parameter> solved{};
  /// Whether the sensitivities came from the expressions, and not from differences.
  bool exact = true;
};

/// Finds the model's unknowns() from its conditions at two times. A model without any comes back as it is.
/// Throws std::invalid_argument for one that is beyond the method. `poll` is called now and then, and may
/// throw.
[[nodiscard]] BoundaryValues solve_boundary_values(const Equations& model,
                                                   const std::function<void()>& poll = {});

}  // namespace odes
