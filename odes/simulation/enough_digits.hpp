// The one search for the precision that keeps a run true to its end.
#pragma once

#include <functional>

#include <odes/simulation/request.hpp>

namespace odes::simulation {

enum class Search {
  /// Refuses at once if the request's budget will not be enough.
  whole_span,
  /// Takes the digits that the budget allows.
  within_budget,
  /// For attempts that are interrupted at a time not yet known. It starts low, and has no budget.
  until_interrupted,
};

/// Makes the run, and must start its output afresh.
using Attempt = std::function<Result(const Request&)>;

/// Calls `attempt` with the request. If that is to find its digits, the call has those that should do, and is
/// repeated with more while the horizon falls short. Returns the horizon in the request's own digits.
double in_asked_digits(const Model& model, const Request& asked, const Attempt& attempt,
                       Search search = Search::whole_span);

}  // namespace odes::simulation
