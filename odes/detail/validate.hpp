// The checks of the input. Each returns what is wrong, or an empty string.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include <odes/detail/limits.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail {

template <Real T>
std::string check_problem(const Problem<T>& problem) {
  const std::size_t n = problem.y0.size();
  if (!problem.f) return "problem.f is not set";
  if (n == 0) return "y0 is empty";
  if (!all_finite<T>(problem.y0)) return "y0 holds NaN or infinity";
  if (!isfinite(problem.t_end - problem.t0)) return "t0, t_end and the span between them must be finite";
  if (!problem.period.empty() && problem.period.size() != n) return "period needs one value per variable";
  for (const T& period : problem.period) {
    if (!(period >= 0 && isfinite(period))) return "a period must be positive and finite, or 0 for none";
  }
  return {};
}

template <Real T>
std::string check_structure(const Problem<T>& problem, const Abilities& method) {
  if (!problem.mass.fits(problem.y0.size())) return "the mass matrix needs one row and column per variable";
  for (const typename Mass<T>::Entry& entry : problem.mass.entries()) {
    if (!isfinite(entry.value)) return "the mass matrix holds NaN or infinity";
    if (problem.band && (entry.row > entry.col ? entry.row - entry.col > problem.band->lower
                                               : entry.col - entry.row > problem.band->upper)) {
      return "the mass matrix has entries outside problem.band";
    }
  }
  if (!problem.index.empty() && problem.index.size() != problem.y0.size()) {
    return "index needs one value per variable";
  }
  bool is_ode = problem.mass.is_identity();
  for (const int index : problem.index) {
    if (index < 1 || index > 3) return "a variable's index must be 1, 2 or 3";
    is_ode = is_ode && index == 1;
  }
  if (!is_ode && !method.newton) {
    return std::string(method.name) + " cannot take a mass matrix or an index above 1; use RadauIIA";
  }
  return {};
}

template <Real T>
std::string check_tolerances(const Problem<T>& problem, const Options<T>& options, const Abilities& method) {
  if (options.fixed_step && !method.subdivides && !method.newton) {
    const Options<T> defaults;
    if (options.rtol == defaults.rtol && options.atol == defaults.atol) return {};
    return std::string(method.name) +
           " with fixed_step does not control its error; leave rtol and atol unset";
  }
  const std::size_t count = options.atol.values().size();
  if (count != 1 && count != problem.y0.size()) return "atol needs one value, or one per variable";
  if (!(options.rtol >= 0 && isfinite(options.rtol))) return "rtol must be finite and not negative";
  for (std::size_t i = 0; i < problem.y0.size(); ++i) {
    const T& atol = options.atol[i];
    if (!(atol >= 0 && isfinite(atol))) return "atol must be finite and not negative";
    if (atol == 0 && options.rtol == 0) return "rtol and atol cannot both be zero";
    if (atol < (epsilon<T>() / 2 - options.rtol) * abs(problem.y0[i])) {
      return "the tolerances ask for more digits than the number type has; raise rtol to " +
             show(epsilon<T>());
    }
  }
  return {};
}

template <Real T>
std::string check_length(const std::string& name, const std::optional<T>& length, const T& largest_time) {
  if (!length) return {};
  if (!(*length > 0 && isfinite(*length))) return name + " must be positive and finite, in either direction";
  if (*length >= 2 * epsilon<T>() * largest_time) return {};
  return name + " = " + show(*length) + " is too small to advance the time at t = " + show(largest_time);
}

template <Real T>
std::string check_steps(const Problem<T>& problem, const Options<T>& options, const Abilities& method) {
  const T largest_time = std::max<T>(abs(problem.t0), abs(problem.t_end));
  for (const std::string& complaint : {check_length("fixed_step", options.fixed_step, largest_time),
                                       check_length("first_step", options.first_step, T(0)),
                                       check_length("max_step", options.max_step, largest_time),
                                       check_length("save_interval", options.save_interval, largest_time)}) {
    if (!complaint.empty()) return complaint;
  }
  if (options.max_steps == 0U) return "max_steps must be at least 1";
  if (!options.fixed_step)
    return method.adaptive ? "" : std::string(method.name) + " needs options.fixed_step";
  if (options.first_step || options.max_step) return "first_step and max_step cannot go with fixed_step";
  const T steps = abs(problem.t_end - problem.t0) / *options.fixed_step;
  if (!options.max_steps && steps > T(step_limit(options))) {
    return "fixed_step gives " + show(steps) + " steps; take a longer one, or set max_steps to allow so many";
  }
  return {};
}

template <Real T>
std::string check_output(const Problem<T>& problem, const Options<T>& options) {
  for (const Event<T>& event : options.events) {
    if (!event.g) return "an event has no function g";
  }
  if (options.save_interval && !options.save_at.empty()) return "give save_interval or save_at, not both";
  if (!options.save && !options.on_row && (options.save_interval || !options.save_at.empty())) {
    return "save = false keeps no rows, so save_interval and save_at need on_row";
  }
  T previous = problem.t0;
  for (const T& t : options.save_at) {
    if (!(std::min(previous, problem.t_end) <= t && t <= std::max(previous, problem.t_end))) {
      return "save_at has t = " + show(t) + ", which is outside the span or out of the run's order";
    }
    previous = t;
  }

  const T span = abs(problem.t_end - problem.t0);
  T rows = 0;
  if (options.save_interval) {
    rows = span / *options.save_interval;
  } else if (options.fixed_step && options.save_at.empty()) {
    rows = std::min<T>(span / *options.fixed_step, T(step_limit(options)));
  }
  if (options.save && rows * T(problem.y0.size() + 1) > most_saved_numbers) {
    return show(rows) + " rows are too many to keep; set a longer save_interval, or stream them with on_row";
  }
  return {};
}

template <Real T>
std::string find_complaint(const Problem<T>& problem, const Options<T>& options, const Abilities& method) {
  std::string complaint = method.complaint;
  if (complaint.empty()) complaint = check_problem(problem);
  if (complaint.empty()) complaint = check_structure(problem, method);
  if (complaint.empty()) complaint = check_steps(problem, options, method);
  if (complaint.empty()) complaint = check_tolerances(problem, options, method);
  if (complaint.empty()) complaint = check_output(problem, options);
  return complaint;
}

}  // namespace odes::detail
