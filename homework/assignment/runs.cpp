#include "homework/assignment/runs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "homework/assignment/studies/examples.hpp"
#include "homework/simulation/enough_digits.hpp"

namespace homework::assignment {
namespace {

constexpr std::array energy_methods{"gauss", "rk4", "dopri5"};
constexpr const char* advice =
    "this pendulum is too quick for the assignment's span: give a slower --y0, longer rods or a heavier --m1";

Request energy_request(const std::string& method) {
  Request request{.t_end = energy_span, .sample = 0.1, .method = method, .advice = advice};
  if (method == "rk4") request.step = 0.001;
  return request;
}

Orbit find_true_orbit(const Model& model, const Output& output, double budget) {
  Orbit orbit;
  const Request request{.t_end = orbit_span, .sample = 0.01, .advice = advice};
  const double horizon_in_double = with_enough_digits(model, request, {budget, true}, [&](Request attempt) {
    orbit = {};
    orbit.digits = attempt.digits;
    attempt.observers = {orbit.trace.observer(model, orbit_span)};
    return orbit.result = completed(simulate(model, attempt, output).result);
  });
  orbit.horizon_in_double = horizon_in_double;
  return orbit;
}

std::vector<Result> compare_energies(const Model& model, const Output& output) {
  std::vector<Result> results;
  std::vector<std::array<double, 1 + energy_methods.size()>> rows;
  for (const char* const method : energy_methods) {
    Request request = energy_request(method);
    request.on_row = [&, k = std::size_t{0}](double t, State columns) mutable {
      if (k == rows.size()) rows.push_back({t, NAN, NAN, NAN});
      rows[k++][1 + results.size()] = columns.back();
    };
    Result result = run(model, request);
    // That the assignment's method blows up on this pendulum is an answer, not a reason to give none.
    if (!result.complete) result.method += fmt::format(" (fails at t = {:.3g} s)", result.t_final);
    results.push_back(results.empty() ? completed(result) : result);
  }
  CsvWriter csv(output.file("energy.csv"), "t,gauss,rk4,dopri5");
  for (const auto& row : rows) csv.row(row);
  csv.commit();
  return results;
}

}  // namespace

Runs::Runs(DoublePendulum given, double budget, bool with_examples, const Output& output)
    : pendulum(std::move(given)) {
  const Model model = pendulum.model();
  for (const char* const method : energy_methods) check(model, energy_request(method));
  orbit = find_true_orbit(model, output, budget);
  energies = compare_energies(model, output);
  if (!with_examples) return;
  examples = {study(Pendulum(), pendulum_request, output.inside("pendulum")),
              study(Chain(), chain_request, output.inside("chain")),
              study(Robertson(), robertson_request, output.inside("robertson"))};
  for (const Study* const example : {&examples->pendulum, &examples->chain, &examples->robertson})
    completed(example->result);
}

Printout Runs::summary() const {
  Result shown = orbit.result;
  shown.horizon_advice = "a larger --budget";
  Printout summary = orbit_summary(pendulum.model(), shown);
  Fields errors;
  for (std::size_t k = 0; k < energies.size(); ++k) {
    summary.add("", "energy error to t = 600", energies[k].drifts[0].largest, "J with " + energies[k].method);
    errors.push_back({energy_methods[k], energies[k].complete ? energies[k].drifts[0].largest : NAN});
  }
  summary.set("energy_errors", errors);
  return summary;
}

}  // namespace homework::assignment
