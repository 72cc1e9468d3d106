// The checks of the input. Each returns a refusal, or success.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include <odes/detail/limits.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

template <Real T>
Outcome check_problem(const Problem<T>& problem) {
  const std::size_t n = problem.y0.size();
  if (!problem.f) return refusal("problem.f is not set");
  if (n == 0) return refusal("y0 is empty");
  if (!all_finite<T>(problem.y0)) {
    Outcome outcome = refusal("y0 holds NaN or infinity");
    outcome.variable = first_non_finite<T>(problem.y0);
    return outcome;
  }
  if (!isfinite(problem.t0) ||
      !(isfinite(problem.t_end - problem.t0) || abs(problem.t_end) == infinity<T>())) {
    return refusal("t0 and the span must be finite, unless t_end is infinite");
  }
  if (!problem.period.empty() && problem.period.size() != n)
    return refusal("period needs one value per variable");
  for (const T& period : problem.period) {
    if (!(period >= 0 && isfinite(period)))
      return refusal("a period must be positive and finite, or 0 for none");
  }
  return {};
}

template <Real T>
Outcome check_structure(const Problem<T>& problem, const Terms& terms) {
  if (!problem.mass.fits(problem.y0.size()))
    return refusal("the mass matrix needs one row and column per variable, and no entry outside them");
  for (const typename Mass<T>::Entry& entry : problem.mass.entries()) {
    if (!isfinite(entry.value)) return refusal("the mass matrix holds NaN or infinity");
    if (problem.band && !problem.sparsity &&
        (entry.row > entry.col ? entry.row - entry.col > problem.band->lower
                               : entry.col - entry.row > problem.band->upper)) {
      return refusal(words({"the mass matrix has entries outside ", terms.band}));
    }
  }
  const auto is_outside = [&](const Place& place) {
    return std::max(place.first, place.second) >= problem.y0.size();
  };
  if (problem.sparsity &&
      std::any_of(problem.sparsity->places.begin(), problem.sparsity->places.end(), is_outside))
    return refusal("the sparse pattern has an entry outside the matrix", "rows and columns count from 0");
  if (!problem.index.empty() && problem.index.size() != problem.y0.size()) {
    return refusal(words({terms.index, " needs one value per variable"}));
  }
  for (const int index : problem.index) {
    if (index < 1 || index > 3) return refusal("a variable's index must be 1, 2 or 3");
  }
  return {};
}

template <Real T>
bool is_ode(const Problem<T>& problem) {
  return problem.mass.is_identity() &&
         std::all_of(problem.index.begin(), problem.index.end(), [](int index) { return index == 1; });
}

template <Real T>
Outcome check_tolerances(const Problem<T>& problem, const Options<T>& options, const MethodTraits& method) {
  const Terms& terms = options.terms;
  if (options.fixed_step && !method.subdivides && !method.stiff) {
    const Options<T> defaults;
    if (options.rtol == defaults.rtol && options.atol == defaults.atol) return {};
    return refusal(words({method.name, " with ", terms.fixed_step, " does not control its error"}),
                   words({"leave ", terms.rtol, " and ", terms.atol, " unset"}));
  }
  const std::size_t count = options.atol.values().size();
  if (count != 1 && count != problem.y0.size())
    return refusal(words({terms.atol, " needs one value, or one per variable"}));
  if (options.own_atol) {
    const std::span<const T> parts = options.own_atol->values();
    if (!has_equations(problem) || (parts.size() != 1 && parts.size() != problem.y0.size()) ||
        !std::ranges::all_of(parts, [](const T& part) { return part > 0 && isfinite(part); }))
      return refusal("own_atol needs equations from text, and one positive value or one per variable");
  }
  if (!(options.rtol >= 0 && isfinite(options.rtol)))
    return refusal(words({terms.rtol, " must be finite and not negative"}));
  const T finest = pow(T(10), -method.digits);
  for (std::size_t i = 0; i < problem.y0.size(); ++i) {
    const T atol =
        options.own_atol
            ? std::min<T>(options.atol[i], (*options.own_atol)[i] * std::max<T>(abs(problem.y0[i]), T(1)))
            : options.atol[i];
    if (!(atol >= 0 && isfinite(atol)))
      return refusal(words({terms.atol, " must be finite and not negative"}));
    if (atol == 0 && options.rtol == 0)
      return refusal(words({terms.rtol, " and ", terms.atol, " cannot both be zero"}));
    if (atol < (epsilon<T>() / 2 - options.rtol) * abs(problem.y0[i])) {
      return refusal("the tolerances ask for more digits than the number type has",
                     words({"raise ", terms.rtol, " to ", show(epsilon<T>())}));
    }
    if (method.digits > 0 && atol < (finest - options.rtol) * std::max<T>(abs(problem.y0[i]), T(1))) {
      return refusal("the tolerances ask for more than the " + std::to_string(method.digits) + " digits of " +
                         std::string(method.name) + "'s coefficients",
                     "loosen them, or use another method");
    }
  }
  return {};
}

template <Real T>
Outcome check_length(std::string_view term, const std::optional<T>& length, const T& largest_time) {
  if (!length) return {};
  const std::string name(term.empty() ? "the step" : term);
  if (!(*length > 0 && isfinite(*length)))
    return refusal(name + " must be positive and finite, in either direction");
  if (*length >= 2 * epsilon<T>() * largest_time) return {};
  return refusal(name + " = " + show(*length) +
                 " is too small to advance the time at t = " + show(largest_time));
}

template <Real T>
Outcome check_steps(const Problem<T>& problem, const Options<T>& options, const MethodTraits& method) {
  const Terms& terms = options.terms;
  const bool endless = !isfinite(problem.t_end);
  const T largest_time = std::max<T>(abs(problem.t0), endless ? T(0) : T(abs(problem.t_end)));
  const std::optional<T> max_step = options.max_step == infinity<T>() ? std::nullopt : options.max_step;
  for (const Outcome& complaint : {check_length(terms.fixed_step, options.fixed_step, largest_time),
                                   check_length(terms.first_step, options.first_step, T(0)),
                                   check_length(terms.max_step, max_step, largest_time),
                                   check_length(terms.save_interval, options.save_interval, largest_time)}) {
    if (!complaint.ok()) return complaint;
  }
  if (!all_finite<T>(options.breakpoints)) return refusal("a breakpoint is NaN or infinite");
  if (options.max_steps == 0U) return refusal(words({terms.max_steps, " must be at least 1"}));
  if (!options.fixed_step)
    return method.adaptive ? Outcome{} : refusal(std::string(method.name) + " needs options.fixed_step");
  if (options.first_step || max_step) return refusal("first_step and max_step cannot go with fixed_step");
  const T steps = abs(problem.t_end - problem.t0) / *options.fixed_step;
  if (!options.max_steps && !endless && steps > T(step_limit(options))) {
    return refusal(words({terms.fixed_step, " gives ", show(steps), " steps"}),
                   either({"take a longer one", suggest("set ", terms.max_steps, " to allow so many")}));
  }
  return {};
}

template <Real T>
Outcome check_output(const Problem<T>& problem, const Options<T>& options) {
  if (options.save_interval && !options.save_at.empty())
    return refusal(
        words({"give ", options.terms.save_interval, " or ", options.terms.save_at, ", not both"}));
  if (!options.save && !options.on_row && (options.save_interval || !options.save_at.empty())) {
    return refusal("save = false keeps no rows, so save_interval and save_at need on_row");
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
      return refusal(words({options.terms.save_at, " has t = ", show(time),
                            ", which is outside the span or out of the run's order"}));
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
    return refusal(show(rows) + " rows are too many to keep",
                   "set a longer save_interval, or stream them with on_row");
  }
  return {};
}

inline Outcome endless_refusal(const Terms& terms) {
  return refusal(words({terms.t_end, " is infinite, and nothing ends the run"}),
                 suggest("add ", terms.terminal_event));
}

template <Real T>
Outcome check_events(const Problem<T>& problem, const Options<T>& options, bool whole_run) {
  bool can_end = !whole_run || isfinite(problem.t_end) || options.observer;
  for (const std::vector<Event<T>>* events : {&options.events, &problem.events}) {
    for (const Event<T>& event : *events) {
      if (!event.g) return refusal("an event has no function g");
      can_end = can_end || event.stop_after > 0;
    }
  }
  return can_end ? Outcome{} : endless_refusal(options.terms);
}

/// A `whole_run` must be able to end by itself.
template <Real T>
Outcome check_inputs(const Problem<T>& problem, const Options<T>& options, const MethodTraits& method,
                     bool whole_run) {
  if (!method.complaint.empty()) return refusal(std::string(method.complaint));
  Outcome outcome = check_problem(problem);
  if (outcome.ok()) outcome = check_structure(problem, options.terms);
  if (outcome.ok() && !method.stiff && !is_ode(problem)) {
    return {Status::invalid_input,
            std::string(method.name) + " cannot take a mass matrix or an index above 1", Remedy::stiff_method,
            suggest("use ", options.terms.stiff_method)};
  }
  if (outcome.ok() && method.needs_equations && !has_equations(problem)) {
    return refusal(std::string(method.name) + " needs the equations behind f",
                   "get the problem from odes::Equations, or use another method");
  }
  if (outcome.ok()) outcome = check_steps(problem, options, method);
  if (outcome.ok()) outcome = check_tolerances(problem, options, method);
  if (outcome.ok()) outcome = check_events(problem, options, whole_run);
  return outcome.ok() ? check_output(problem, options) : outcome;
}

}  // namespace odes::detail
