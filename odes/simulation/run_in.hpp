// The part of a run that is compiled once per number type.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <list>
#include <type_traits>

#include <odes/simulation/companion.hpp>
#include <odes/simulation/drift_watch.hpp>

namespace odes::simulation {

/// To so many significant digits, less trailing zeros.
template <Real T>
std::string decimal(const T& x, int digits) {
  if constexpr (std::is_floating_point_v<T>) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), &text.back(), x).ptr};
  } else {
    return x.str(digits);
  }
}

template <Real T>
Cells cells_of(const T& t, std::vector<T> values, int digits) {
  if constexpr (std::is_same_v<T, double>) {
    return {t, std::move(values)};
  } else {
    // The time has few enough digits for 0.1 to stay 0.1.
    Cells cells{static_cast<double>(t), in_double<T>(values), {decimal(t, digits)}};
    for (const T& value : values) cells.digits.push_back(decimal(value, digits + 2));
    return cells;
  }
}

template <Real T>
std::vector<T> columns_at(const System<T>& system, const Row<T>& row) {
  if (!system.to_state) return system.columns(row);
  // The start is shown as it was given, and not converted there and back.
  if (row.t == system.problem.t0) return system.columns({row.t, system.start, system.start});
  const std::vector<T> reduced = state_of(system, row.y_reduced);
  std::vector<T> state = reduced;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (row.y[i] != row.y_reduced[i]) state[i] = row.y[i];
  }
  return system.columns({row.t, state, reduced});
}

template <Real T>
void ask_for_rows(const System<T>& system, const Request& request, const Course& course, int digits,
                  Options<T>& options) {
  // After this part of the limit, the rows' rate is known well enough to refuse a run that is far past it.
  constexpr double telling_part = 1.0 / 40;
  if (!request.on_row) return;
  if (request.sample) options.save_interval = request.sample->as<T>();
  for (const Number& t : request.at) {
    const bool is_the_end = request.t_end && t.value() == request.t_end->value();
    options.save_at.push_back((is_the_end ? *request.t_end : t).template as<T>());
  }
  options.on_row = [&, digits, rows = 0.0](const Row<T>& row) mutable {
    if (++rows > telling_part * request.most_rows && !request.sample && request.at.empty()) {
      const double expected = rows / course.done(row.t);
      if (rows > request.most_rows || expected > 2 * request.most_rows)
        throw too_many_rows(request, expected);
    }
    const Precision<T> precision(std::min(working_bits<T>(), 4 * digits + 64));
    request.on_row(cells_of(row.t, columns_at(system, row), digits));
  };
}

template <Real T>
void record_end(const Model& model, const System<T>& system, const Solution<T>& solution, int digits,
                Result& result) {
  result.t_final = static_cast<double>(solution.t_final());
  result.stats = solution.stats();
  for (const T& value : state_of(system, solution.y_final())) {
    result.final_state.push_back(static_cast<double>(value));
    result.final_remainder.push_back(static_cast<double>(value - result.final_state.back()));
  }
  result.last = cells_of(
      solution.t_final(),
      columns_at<T>(system, {solution.t_final(), solution.y_final(), solution.y_final_reduced()}), digits);
  for (const EventHit<T>& hit : solution.events()) {
    if (hit.which >= system.problem.events.size()) continue;
    result.events.push_back({cells_of(hit.t, state_of<T>(system, hit.y), digits), hit.which,
                             hit.which < model.event_lines.size() ? model.event_lines[hit.which] : 0});
  }
}

/// Those on the model, and on the largest `sizes` of its variables.
void add_notes(const Model& model, const Request& request, State start, State sizes, Result& result);

/// A quantity that ought to be conserved and is not shows that the run is wrong, whatever a companion finds.
void end_horizon_at_drift(const Course& course, const std::string& name, const Drift& drift, Result& result);

template <Real T>
Result run_in(const Model& model, const Request& request, const Plan& plan, const SystemMaker<T>& make) {
  const Precision<T> precision(plan.bits_at(0));
  const bool digits_fall = plan.digits.last < plan.digits.first;
  const int shown_digits = digits_fall ? double_digits : request.digits;
  const System<T> system = make(plan.form);
  const Course course(model, request);
  Problem<T> problem = system.problem;
  problem.t_end = exact_end(system, request);
  const bool lengthened = !plan.step && course.span > 0 && course.span < model.shortest_span;
  if (lengthened) {
    problem.events.push_back(
        {.g = [end = problem.t_end](T t, std::span<const T> /*y*/) { return T(t - end); }, .stop_after = 1});
    problem.t_end = model.shortest_span;
  }

  const std::function<void(double)> progress =
      request.progress ? request.progress(plan.description) : nullptr;
  const double all_work = plan.digits.work_until(1);
  std::vector<DriftWatch<T>> drifts;
  drifts.reserve(system.invariants.size());
  for (const Invariant<T>& invariant : system.invariants) drifts.emplace_back(system, invariant, course);
  std::list<HorizonWatch> horizons;
  if (request.find_horizon) {
    const Plan reference = plan.reference(model, request);
    const Precision<T> its_precision(reference.bits_at(0));
    for (const int push : companion_pushes(model, plan, reference, Elastic<T>)) {
      horizons.emplace_back(model, request, plan,
                            std::make_unique<CompanionIn<T>>(model, request, reference, make, push),
                            in_double<T>(system.to_state ? system.start : problem.y0));
    }
  }
  bool interrupted = false;
  std::vector<double> sizes =
      request.atol.empty() || !model.equations ? std::vector<double>() : in_double<T>(problem.y0);
  Options<T> options = plan.options<T>();
  ask_for_rows(system, request, course, shown_digits, options);
  options.observer = [&](const Step<T>& exact) {
    const StateStep<T> step(system, exact);
    for (DriftWatch<T>& drift : drifts) drift.add(exact);
    for (HorizonWatch& horizon : horizons) horizon.add(step);
    for (const Observer& observer : request.observers) observer(step);
    for (std::size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = std::max(std::abs(sizes[i]), std::abs(step.y()[i]));
    const double done = course.done(step.t());
    if (progress) {
      progress(model.logarithmic_time ? std::log1p(step.t()) / std::log1p(course.span)
               : digits_fall          ? plan.digits.work_until(done) / all_work
                                      : done);
    }
    lower_precision<T>(plan, done);
    interrupted = (request.interrupt && request.interrupt(step)) ||
                  (request.stop_at_horizon && std::ranges::any_of(horizons, &HorizonWatch::has_parted));
    return interrupted ? Action::stop : Action::proceed;
  };

  const Solution<T> solution = solve(problem, plan.method, options);
  if (solution.status() == Status::invalid_input) throw Refusal(solution.outcome());
  Result result{
      .method = plan.description, .note = plan.note, .horizon_advice = horizon_advice(request, plan)};
  record_outcome(model, request, solution.outcome(), result);
  result.complete = result.complete && !interrupted;
  if (!result.ok()) result.horizon_advice.clear();
  record_end(model, system, solution, shown_digits, result);
  if (lengthened && result.complete) {
    result.t_final = end_of(model, request);
    record_outcome(model, request, {Status::success, "reached t = " + detail::show(result.t_final)}, result);
  }
  for (DriftWatch<T>& drift : drifts) result.drifts.push_back(drift.finish());
  for (HorizonWatch& horizon : horizons) {
    const double reached = horizon.finish(result.t_final, result.final_state);
    if (!course.is_before(result.horizon, reached)) result.horizon = reached;
  }
  for (std::size_t k = 0; k < drifts.size(); ++k)
    end_horizon_at_drift(course, system.invariants[k].name, result.drifts[k], result);
  add_notes(model, request, in_double<T>(problem.y0), sizes, result);
  return result;
}

}  // namespace odes::simulation
