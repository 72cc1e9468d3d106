// The checks of the input. Each returns what is wrong, with any advice after a semicolon, or an empty string.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include <odes/detail/limits.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

template <Real T>
std::string check_problem(const Problem<T>& problem) {
  const std::size_t n = problem.y0.size();
  if (!problem.f) return "problem.f is not set";
  if (n == 0) return "y0 is empty";
  if (!all_finite<T>(problem.y0)) return "y0 holds NaN or infinity";
  if (!isfinite(problem.t0) ||
      !(isfinite(problem.t_end - problem.t0) || abs(problem.t_end) == infinity<T>())) {
    return "t0 and the span must be finite, unless t_end is infinite";
  }
  if (!problem.period.empty() && problem.period.size() != n) return "period needs one value per variable";
  for (const T& period : problem.period) {
    if (!(period >= 0 && isfinite(period))) return "a period must be positive and finite, or 0 for none";
  }
  return {};
}

template <Real T>
std::string check_structure(const Problem<T>& problem) {
  if (!problem.mass.fits(problem.y0.size()))
    return "the mass matrix needs one row and column per variable, and no entry outside them";
  for (const typename Mass<T>::Entry& entry : problem.mass.entries()) {
    if (!isfinite(entry.value)) return "the mass matrix holds NaN or infinity";
    if (problem.band && !problem.sparsity &&
        (entry.row > entry.col ? entry.row - entry.col > problem.band->lower
                               : entry.col - entry.row > problem.band->upper)) {
      return "the mass matrix has entries outside problem.band";
    }
  }
  const auto is_outside = [&](const Place& place) {
    return std::max(place.first, place.second) >= problem.y0.size();
  };
  if (problem.sparsity &&
      std::any_of(problem.sparsity->places.begin(), problem.sparsity->places.end(), is_outside))
    return "the sparse pattern has an entry outside the matrix; rows and columns count from 0";
  if (!problem.index.empty() && problem.index.size() != problem.y0.size()) {
    return "index needs one value per variable";
  }
  for (const int index : problem.index) {
    if (index < 1 || index > 3) return "a variable's index must be 1, 2 or 3";
  }
  return {};
}

template <Real T>
bool is_ode(const Problem<T>& problem) {
  return problem.mass.is_identity() &&
         std::all_of(problem.index.begin(), problem.index.end(), [](int index) { return index == 1; });
}

template <Real T>
std::string check_tolerances(const Problem<T>& problem, const Options<T>& options,
                             const MethodTraits& method) {
  if (options.fixed_step && !method.subdivides && !method.stiff) {
    const Options<T> defaults;
    if (options.rtol == defaults.rtol && options.atol == defaults.atol) return {};
    return std::string(method.name) +
           " with fixed_step does not control its error; leave rtol and atol unset";
  }
  const std::size_t count = options.atol.values().size();
  if (count != 1 && count != problem.y0.size()) return "atol needs one value, or one per variable";
  if (!(options.rtol >= 0 && isfinite(options.rtol))) return "rtol must be finite and not negative";
  const T finest = pow(T(10), -method.digits);
  for (std::size_t i = 0; i < problem.y0.size(); ++i) {
    const T& atol = options.atol[i];
    if (!(atol >= 0 && isfinite(atol))) return "atol must be finite and not negative";
    if (atol == 0 && options.rtol == 0) return "rtol and atol cannot both be zero";
    if (atol < (epsilon<T>() / 2 - options.rtol) * abs(problem.y0[i])) {
      return "the tolerances ask for more digits than the number type has; raise rtol to " +
             show(epsilon<T>());
    }
    if (method.digits > 0 && atol < (finest - options.rtol) * std::max<T>(abs(problem.y0[i]), T(1))) {
      return "the tolerances ask for more than the " + std::to_string(method.digits) + " digits of " +
             std::string(method.name) + "'s coefficients; loosen them, or use another method";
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
std::string check_steps(const Problem<T>& problem, const Options<T>& options, const MethodTraits& method) {
  const bool endless = !isfinite(problem.t_end);
  const T largest_time = std::max<T>(abs(problem.t0), endless ? T(0) : T(abs(problem.t_end)));
  const std::optional<T> max_step = options.max_step == infinity<T>() ? std::nullopt : options.max_step;
  for (const std::string& complaint : {check_length("fixed_step", options.fixed_step, largest_time),
                                       check_length("first_step", options.first_step, T(0)),
                                       check_length("max_step", max_step, largest_time),
                                       check_length("save_interval", options.save_interval, largest_time)}) {
    if (!complaint.empty()) return complaint;
  }
  if (!all_finite<T>(options.breakpoints)) return "a breakpoint is NaN or infinite";
  if (options.max_steps == 0U) return "max_steps must be at least 1";
  if (!options.fixed_step)
    return method.adaptive ? "" : std::string(method.name) + " needs options.fixed_step";
  if (options.first_step || max_step) return "first_step and max_step cannot go with fixed_step";
  const T steps = abs(problem.t_end - problem.t0) / *options.fixed_step;
  if (!options.max_steps && !endless && steps > T(step_limit(options))) {
    return "fixed_step gives " + show(steps) + " steps; take a longer one, or set max_steps to allow so many";
  }
  return {};
}

template <Real T>
std::string check_output(const Problem<T>& problem, const Options<T>& options) {
  if (options.save_interval && !options.save_at.empty()) return "give save_interval or save_at, not both";
  if (!options.save && !options.on_row && (options.save_interval || !options.save_at.empty())) {
    return "save = false keeps no rows, so save_interval and save_at need on_row";
  }
  // Times that were summed up, as 0.1 + 0.1 + 0.1, may pass an end of the span by a rounding error each.
  const auto [earliest, latest] = std::minmax(problem.t0, problem.t_end);
  const T roundings = T(4 + options.save_at.size()) * epsilon<T>();
  T previous = problem.t0;
  for (const T& time : options.save_at) {
    const T t = std::clamp(time, earliest, latest);
    const T size = std::max<T>({abs(t), abs(options.save_at.front()), abs(options.save_at.back())});
    if (!(abs(time - t) <= roundings * size && isfinite(time) &&
          (problem.t_end < problem.t0 ? t <= previous : t >= previous))) {
      return "save_at has t = " + show(time) + ", which is outside the span or out of the run's order";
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
  if (options.save && isfinite(span) && rows * T(problem.y0.size() + 1) > most_saved_numbers) {
    return show(rows) + " rows are too many to keep; set a longer save_interval, or stream them with on_row";
  }
  return {};
}

template <Real T>
std::string check_events(const Problem<T>& problem, const Options<T>& options, bool whole_run) {
  bool can_end = !whole_run || isfinite(problem.t_end) || options.observer;
  for (const std::vector<Event<T>>* events : {&options.events, &problem.events}) {
    for (const Event<T>& event : *events) {
      if (!event.g) return "an event has no function g";
      can_end = can_end || event.stop_after > 0;
    }
  }
  return can_end ? "" : "t_end is infinite, and nothing ends the run; add an event with stop_after";
}

/// A `whole_run` must be able to end by itself.
template <Real T>
Outcome check_inputs(const Problem<T>& problem, const Options<T>& options, const MethodTraits& method,
                     bool whole_run) {
  std::string complaint(method.complaint);
  if (complaint.empty()) complaint = check_problem(problem);
  if (complaint.empty()) complaint = check_structure(problem);
  if (complaint.empty() && !method.stiff && !is_ode(problem)) {
    return {Status::invalid_input,
            std::string(method.name) + " cannot take a mass matrix or an index above 1", Remedy::stiff_method,
            "use RadauIIA"};
  }
  if (complaint.empty() && method.needs_equations && !has_equations(problem)) {
    complaint = std::string(method.name) +
                " needs the equations behind f; get the problem from odes::Equations, or use another method";
  }
  if (complaint.empty()) complaint = check_steps(problem, options, method);
  if (complaint.empty()) complaint = check_tolerances(problem, options, method);
  if (complaint.empty()) complaint = check_events(problem, options, whole_run);
  if (complaint.empty()) complaint = check_output(problem, options);
  return complaint.empty() ? Outcome{} : refusal(complaint);
}

}  // namespace odes::detail
