// The run behind pendula.ode, from the request that ode.m has checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <bindings/runs.hpp>

#include "events.hpp"
#include "values.hpp"

namespace bindings::octave {

/// A sparse matrix comes as columns of row, column and value, counted from 1.
template <class Visit>
void for_each_entry(const mxArray* entries, Visit visit) {
  const std::span<const double> list = numbers(entries);
  for (std::size_t k = 0; k + 2 < list.size(); k += 3) {
    visit(static_cast<std::size_t>(list[k]) - 1, static_cast<std::size_t>(list[k + 1]) - 1, list[k + 2]);
  }
}

inline odes::Problem<double> problem_of_functions(const mxArray* request) {
  odes::Problem<double> problem{.events = read_events(request)};
  problem.f = [f = field(request, "f")](double t, std::span<const double> y, std::span<double> dy) {
    const Value result = call(f, t, y);
    const std::span<const double> slope = numbers(result.get());
    if (slope.size() != dy.size()) throw std::invalid_argument("f must return one number for each variable");
    std::copy(slope.begin(), slope.end(), dy.begin());
  };
  if (const mxArray* const jacobian = field(request, "jacobian"); !mxIsEmpty(jacobian)) {
    problem.jacobian = [jacobian](double t, std::span<const double> y, odes::JacobianRef<double> J) {
      for_each_entry(call(jacobian, t, y).get(),
                     [&](std::size_t i, std::size_t j, double x) { J(i, j) = x; });
    };
  }
  if (numbers(field(request, "has_mass"))[0] != 0) {
    std::vector<odes::Mass<double>::Entry> mass;
    for_each_entry(field(request, "mass"), [&](std::size_t i, std::size_t j, double x) {
      mass.push_back({i, j, x});
    });
    problem.mass = odes::Mass<double>::sparse(numbers(field(request, "y0")).size(), std::move(mass));
  }
  for (const double index : numbers(field(request, "index")))
    problem.index.push_back(static_cast<int>(index));
  return problem;
}

/// Each step, and `refine` - 1 points inside it; or else the rows that were asked for.
inline void add_rows(Record& result, const odes::Solution<double>& solution, int refine) {
  std::vector<double> times;
  std::vector<double> states;
  const auto add = [&](double t, std::span<const double> y) {
    times.push_back(t);
    states.insert(states.end(), y.begin(), y.end());
  };
  for (std::size_t k = 0; k < solution.size(); ++k) {
    for (int part = 1; k > 0 && part < refine; ++part) {
      const double t = solution.t(k - 1) + (solution.t(k) - solution.t(k - 1)) * part / refine;
      if (t != times.back() && t != solution.t(k)) add(t, solution.at(t));
    }
    add(solution.t(k), solution.y(k));
  }
  if (solution.status() == odes::Status::stopped && (times.empty() || times.back() != solution.t_final())) {
    add(solution.t_final(), solution.y_final());
  }
  result.add("x", matrix(times, 1)).add("y", matrix(states, solution.y_final().size()));
}

inline void add_events(Record& result, const odes::Solution<double>& solution) {
  std::vector<double> times;
  std::vector<double> states;
  std::vector<double> which;
  for (const odes::EventHit<double>& hit : solution.events()) {
    times.push_back(hit.t);
    states.insert(states.end(), hit.y.begin(), hit.y.end());
    which.push_back(static_cast<double>(hit.which + 1));
  }
  result.add("xe", matrix(times, 1)).add("ye", matrix(states, solution.y_final().size()));
  result.add("ie", matrix(which, 1));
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

/// The request's span and start, where it has them, replace the problem's.
inline Record run(odes::Problem<double> problem, const mxArray* request) {
  const std::vector<double> span = to_vector(field(request, "tspan"));
  if (!span.empty()) problem.t0 = span.front(), problem.t_end = span.back();
  if (!mxIsEmpty(field(request, "y0"))) problem.y0 = to_vector(field(request, "y0"));
  const int refine = span.size() > 2 ? 1 : static_cast<int>(numbers(field(request, "refine"))[0]);
  const odes::Options<double> options{.rtol = numbers(field(request, "rtol"))[0],
                                      .atol = to_vector(field(request, "atol")),
                                      .first_step = number_if_any(field(request, "first_step")),
                                      .max_step = number_if_any(field(request, "max_step")),
                                      .save_at = span.size() > 2 ? span : std::vector<double>(),
                                      .dense = refine > 1};
  const auto solution = solve_and_poll(problem, method_named(text(field(request, "method"))), options,
                                       [poll = field(request, "poll")] { call(poll, 0, {}); });

  Record result;
  result.add("status", string(std::string(odes::name(solution.status()))));
  result.add("message", string(solution.message())).add("stats", from_stats(solution.stats()));
  if (solution.ok()) add_rows(result, solution, refine);
  add_events(result, solution);
  return result;
}

inline Value solve_functions(const mxArray* request) {
  return run(problem_of_functions(request), request).take();
}

inline Value solve_model(const mxArray* request) {
  const mxArray* const pairs = field(request, "settings");
  std::vector<odes::Equations::Setting> settings;
  for (mwIndex k = 0; k + 1 < static_cast<mwIndex>(mxGetNumberOfElements(pairs)); k += 2) {
    settings.push_back({text(mxGetCell(pairs, k)), text(mxGetCell(pairs, k + 1))});
  }
  const odes::Equations model = odes::Equations::parse(text(field(request, "model")), settings);
  const std::size_t given = numbers(field(request, "y0")).size();
  if (given != 0 && given != model.names().size()) {
    throw std::invalid_argument("y0 must be empty or have the model's " +
                                std::to_string(model.names().size()) + " values");
  }
  return run(model.problem<double>(), request).add("names", strings(model.names())).take();
}

}  // namespace bindings::octave
