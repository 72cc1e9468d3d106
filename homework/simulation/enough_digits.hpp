// Finds the precision that keeps a run true to its end.
#pragma once

#include <functional>

#include "homework/simulation/runner.hpp"

namespace homework {

struct Budget {
  double seconds;
  /// Whether to take the digits that it allows, rather than throw UsageError, if they will not be enough.
  bool settles_for_less = false;
};

/// Calls `attempt` with the request in the digits that should do, and again with more while the horizon falls
/// short and the budget lasts. Each attempt must start its output afresh. Returns the horizon in double
/// precision.
double with_enough_digits(const Model& model, Request request, Budget budget,
                          const std::function<Result(const Request&)>& attempt);

}  // namespace homework
