#pragma once

#include <utility>

#include <odes/integrator.hpp>

namespace odes {

/// Integrates the problem. Bad input and numerical failure come back as the Solution's status; only
/// exceptions from the caller's own callbacks pass through.
template <Real T, MethodOrVariant<T> M>
Solution<T> solve(const Problem<T>& problem, const M& method, const Options<T>& options = {}) {
  Integrator<T> run(detail::WholeRun{}, problem, detail::recipe<T>(method), options);
  while (run.step()) {
  }
  return std::move(run).solution();
}

}  // namespace odes
