#pragma once

#include <concepts>
#include <string>
#include <utility>

#include <odes/detail/stepper.hpp>
#include <odes/detail/time_loop.hpp>
#include <odes/detail/validate.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/solution.hpp>

namespace odes {

/// One of the structs in methods/.
template <class M, class T>
concept Method = std::derived_from<typename M::template Stepper<T>, detail::Stepper<T>>;

/// Integrates the problem. Bad input and numerical failure come back as the Solution's status; only
/// exceptions from the caller's own callbacks pass through.
template <Real T, Method<T> M>
Solution<T> solve(const Problem<T>& problem, const M& method, const Options<T>& options = {}) {
  using Stepper = typename M::template Stepper<T>;
  const detail::Abilities abilities = Stepper::abilities(method);
  if (std::string complaint = detail::find_complaint(problem, options, abilities); !complaint.empty()) {
    detail::Record<T> refusal;
    refusal.outcome = {Status::invalid_input, std::move(complaint)};
    refusal.t_final = problem.t0;
    refusal.y_final = refusal.y_final_reduced = problem.y0;
    return Solution<T>(std::move(refusal));
  }
  detail::Task<T> task{problem, options, abilities};
  Stepper stepper(task, method);
  return Solution<T>(detail::TimeLoop<T>(task, stepper).run());
}

}  // namespace odes
