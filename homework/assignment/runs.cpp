#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "homework/assignment/report.hpp"
#include "homework/assignment/studies/studies.hpp"

namespace homework::assignment {
namespace {

constexpr std::array energy_methods{"gauss", "rk4", "dopri5"};

Request energy_request(Request request, std::string_view method) {
  request.t_end = energy_span;
  request.sample = 0.1;
  request.method = odes::find_method(method)->method;
  if (std::holds_alternative<odes::RK4>(*request.method)) request.step = 0.001;
  return request;
}

Orbit find_true_orbit(const Model& model, Request request, const Output& output) {
  Orbit orbit;
  request.t_end = orbit_span;
  request.sample = 0.01;
  request.find_digits = true;
  const auto attempt_orbit = [&](Request attempt) {
    orbit = {};
    orbit.digits = attempt.digits;
    attempt.observers = {orbit.trace.observer(model, orbit_span)};
    return orbit.result = completed(simulate(model, attempt, output).result);
  };
  orbit.horizon_in_double = in_asked_digits(model, request, attempt_orbit, Search::within_budget);
  orbit.budget_option = request.terms.budget;
  orbit.result.horizon_advice = fmt::format("a larger {}", request.terms.budget);
  return orbit;
}

std::vector<Result> compare_energies(const Model& model, const Request& common, const Output& output) {
  std::vector<Result> results;
  std::vector<std::array<double, 1 + energy_methods.size()>> rows;
  for (const char* const method : energy_methods) {
    Request request = energy_request(common, method);
    request.on_row = [&, k = std::size_t{0}](const Cells& row) mutable {
      if (k == rows.size()) rows.push_back({row.t, NAN, NAN, NAN});
      rows[k++][1 + results.size()] = row.y.back();
    };
    Result result = run(model, request);
    // If RK4 or Dormand-Prince blows up, the report says so. Only a failure of Gauss-Legendre ends the run.
    if (!result.complete) result.method += fmt::format(" (fails at t = {:.3g} s)", result.t_final);
    results.push_back(results.empty() ? completed(result) : result);
  }
  CsvWriter csv(output.file("energy.csv"), "t,gauss,rk4,dopri5");
  for (const auto& row : rows) csv.row(row);
  csv.commit();
  return results;
}

}  // namespace

Runs::Runs(DoublePendulum given, const Request& common, bool with_examples, const Output& output)
    : pendulum(std::move(given)) {
  const Model model = pendulum.model();
  for (const char* const method : energy_methods)
    static_cast<void>(Plan::of(model, energy_request(common, method)));
  orbit = find_true_orbit(model, common, output);
  energies = compare_energies(model, common, output);
  if (!with_examples) return;
  examples = {study(Pendulum(), pendulum_request, output.inside("pendulum")),
              study(Chain(), chain_request, output.inside("chain")),
              study(Robertson(), robertson_request, output.inside("robertson"))};
  for (const Study* const example : {&examples->pendulum, &examples->chain, &examples->robertson})
    completed(example->result);
}

Printout Runs::summary() const {
  Printout summary = orbit_summary(pendulum.model(), orbit.result);
  Fields errors;
  for (std::size_t k = 0; k < energies.size(); ++k) {
    summary.add("", "energy error to t = 600", energies[k].drifts[0].largest, "J with " + energies[k].method);
    errors.push_back({energy_methods[k], energies[k].complete ? energies[k].drifts[0].largest : NAN});
  }
  summary.set("energy_errors", errors);
  return summary;
}

}  // namespace homework::assignment
