// The run behind pendula.ode, from the request that ode.m has checked.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <bindings/data_table.hpp>
#include <bindings/function_run.hpp>
#include <bindings/runs.hpp>

#include "non_negative.hpp"
#include "problem.hpp"
#include "values.hpp"

namespace bindings::octave {

using odes::simulation::Cells;

inline constexpr odes::Terms octave_terms{.t_end = "the end of tspan",
                                          .rtol = "RelTol",
                                          .atol = "AbsTol",
                                          .fixed_step = "",
                                          .first_step = "InitialStep",
                                          .max_step = "MaxStep",
                                          .max_steps = "",
                                          .save_interval = "",
                                          .save_at = "tspan",
                                          .index = "options.Index",
                                          .jacobian = "the Jacobian",
                                          .band = "",
                                          .stiff_method = "the Method 'radau'",
                                          .series_method = "the Method 'taylor'",
                                          .terminal_event = "a terminal event"};

/// Adds the times and the first n columns, as two fields.
template <class Row>
void add_rows(Record& result, const char* times_name, const char* states_name, const std::vector<Row>& rows,
              std::size_t n) {
  std::vector<double> times;
  std::vector<double> states;
  for (const Row& row : rows) {
    times.push_back(row.t);
    states.insert(states.end(), row.y.begin(), row.y.begin() + static_cast<std::ptrdiff_t>(n));
  }
  result.add(times_name, matrix(times, 1)).add(states_name, matrix(states, n));
}

inline Value from_stats(const odes::Stats& stats) {
  return Record()
      .add("nsteps", scalar(static_cast<double>(stats.accepted)))
      .add("nfailed", scalar(static_cast<double>(stats.rejected)))
      .add("nfevals", scalar(static_cast<double>(stats.f_calls)))
      .add("npds", scalar(static_cast<double>(stats.jacobians)))
      .add("ndecomps", scalar(static_cast<double>(stats.factorizations)))
      .take();
}

inline Record record_of(const odes::simulation::Result& run, std::vector<Cells> rows, std::size_t n) {
  if (run.status == odes::Status::stopped && (rows.empty() || rows.back().t != run.last.t))
    rows.push_back(run.last);
  std::vector<double> which;
  which.reserve(run.events.size());
  for (const odes::simulation::Hit& hit : run.events) which.push_back(static_cast<double>(hit.which + 1));
  Record result;
  result.add("status", string(std::string(odes::name(run.status))));
  result.add("message", string(run.message))
      .add("note", string(run.note))
      .add("stats", from_stats(run.stats));
  add_rows(result, "x", "y", rows, n);
  add_rows(result, "xe", "ye", run.events, n);
  result.add("ie", matrix(which, 1));
  return result;
}

/// The run that `options` ask for, which keeps its rows in `rows`: those of tspan, or else each step's and
/// Refine - 1 more inside it.
inline odes::simulation::Request read_request(const mxArray* options, std::vector<Cells>& rows) {
  const std::vector<double> span = to_vector(field(options, "tspan"));
  odes::simulation::Request request{
      .method = method_named(text(field(options, "method"))),
      .rtol = number_if_any(field(options, "rtol")),
      .atol = to_vector(field(options, "atol")),
      .first_step = number_if_any(field(options, "first_step")),
      .max_step = number_if_any(field(options, "max_step")),
      .terms = octave_terms,
      .on_row = [&rows](Cells row) { rows.push_back(std::move(row)); },
      .progress = polling([poll = field(options, "poll")] { call(poll, 0, {}); })};
  if (!span.empty()) request.t_end = span.back();
  if (span.size() > 2) request.at.assign(span.begin(), span.end());
  const int refine = span.size() > 2 ? 1 : static_cast<int>(numbers(field(options, "refine"))[0]);
  request.observers = {[&rows, refine](const odes::Step<double>& step) {
    for (int part = 1; part < refine; ++part) {
      const double t = step.t_start() + (step.t() - step.t_start()) * part / refine;
      // The row of the step's end has come already.
      if (t != rows[rows.size() - 2].t && t != step.t()) rows.insert(rows.end() - 1, {t, step.at(t)});
    }
  }};
  return request;
}

/// A function is a black box, so it is solved as ode45 would, with the tolerances that ode.m has filled in.
inline Value solve_functions(const mxArray* given) {
  std::vector<Cells> rows;
  const odes::simulation::Request request = read_request(given, rows);
  const std::vector<double> span = to_vector(field(given, "tspan"));
  odes::Problem<double> problem = problem_of_functions(given);
  const std::size_t n = problem.y0.size();
  const std::size_t users_events = problem.events.size();
  if (!std::isfinite(problem.t_end) && std::ranges::none_of(problem.events, &odes::Event<double>::stop_after))
    throw std::invalid_argument(odes::detail::endless_refusal(request.terms).message());
  odes::Options<double> options{.rtol = request.rtol.value_or(0),
                                .atol = request.atol,
                                .first_step = request.first_step,
                                .max_step = request.max_step,
                                .save_at = span.size() > 2 ? span : std::vector<double>(),
                                .save = false,
                                .terms = request.terms};
  NonNegative bounds(numbers(field(given, "non_negative")), options.atol);
  ListedJacobian::Lister jacobian = jacobian_of(given);
  bounds.restrain(problem, jacobian);
  if (jacobian) problem.jacobian = ListedJacobian(std::move(jacobian));
  options.on_row = [&](const odes::Row<double>& row) {
    if (rows.empty() || rows.back().t != row.t) rows.push_back({row.t, {row.y.begin(), row.y.end()}});
  };
  options.observer = [&](const odes::Step<double>& step) {
    request.observers[0](step);
    bounds.review(step.t(), step.y());
    return odes::Action::proceed;
  };

  FunctionRun run(std::move(problem), request.method.value_or(odes::Automatic{}), std::move(options));
  while (run.step()) {
  }
  const odes::Integrator<double>& end = run.integrator();
  odes::simulation::Result result{.status = end.status(),
                                  .message = end.message(),
                                  .stats = run.stats(),
                                  .last = {end.t(), bounds.raised(end.y())}};
  result.stats.f_calls += bounds.f_calls();
  if (end.ok()) result.note = run.note([](std::size_t i) { return "y(" + std::to_string(i + 1) + ")"; });
  for (const odes::EventHit<double>& hit : run.events()) {
    if (hit.which < users_events) result.events.push_back({{hit.t, bounds.raised(hit.y)}, hit.which});
  }
  for (Cells& row : rows) row.y = bounds.raised(row.y);
  return record_of(result, std::move(rows), n).take();
}

inline Value data_files(const mxArray* given) {
  std::vector<std::string> paths;
  for (const auto& file : odes::Equations::data_files(text(field(given, "model"))))
    paths.push_back(file.path);
  return Record().add("paths", strings(paths)).take();
}

inline Value solve_model(const mxArray* given) {
  const mxArray* const pairs = field(given, "settings");
  std::vector<odes::Equations::Setting> settings;
  for (mwIndex k = 0; k + 1 < static_cast<mwIndex>(mxGetNumberOfElements(pairs)); k += 2) {
    settings.push_back({text(mxGetCell(pairs, k)), text(mxGetCell(pairs, k + 1))});
  }
  const mxArray* const files = field(given, "files");
  odes::Equations::Data data;
  for (mwIndex k = 0; k + 1 < static_cast<mwIndex>(mxGetNumberOfElements(files)); k += 2) {
    const std::string path = text(mxGetCell(files, k));
    data[path] = data_columns(text(mxGetCell(files, k + 1)), path);
  }
  const odes::BoundaryValues found = odes::solve_boundary_values(
      odes::Equations::parse(text(field(given, "model")), settings, {}, std::move(data)));
  if (!found.ok()) throw std::invalid_argument(found.message);
  if (!found.solved.empty() && !mxIsEmpty(field(given, "y0")))
    throw std::invalid_argument("a boundary value problem finds its own start; leave y0 empty");
  const odes::Equations& equations = found.equations;
  odes::simulation::Model model = odes::simulation::model_of(equations);
  const std::size_t n = model.variables.size();
  if (const std::vector<double> y0 = to_vector(field(given, "y0")); !y0.empty()) {
    if (y0.size() != n)
      throw std::invalid_argument("y0 must be empty or have the model's " + std::to_string(n) + " values");
    if (!mxIsEmpty(field(given, "tspan"))) model.t0 = numbers(field(given, "tspan"))[0];
    model.in_double = [make = model.in_double, y0, t0 = model.t0](odes::simulation::Form form) {
      odes::simulation::System<double> system = make(form);
      system.problem.t0 = t0;
      system.problem.y0 = y0;
      return system;
    };
  } else if (!mxIsEmpty(field(given, "tspan")) && numbers(field(given, "tspan"))[0] != model.t0) {
    throw std::invalid_argument("the model's start is at t = " + odes::detail::show(model.t0) +
                                "; begin tspan there, or give y0");
  }
  std::vector<Cells> rows;
  odes::simulation::Request request = read_request(given, rows);
  request.find_horizon = numbers(field(given, "horizon"))[0] != 0;
  const odes::Simulation run = odes::simulate(model, request);
  return record_of(run, std::move(rows), n)
      .add("names", strings(equations.names()))
      .add("horizon", scalar(run.horizon))
      .add("doubt", string(run.doubt()))
      .take();
}

}  // namespace bindings::octave
