#include "homework/assignment/runs.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "homework/studies/examples.hpp"

namespace homework::assignment {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array energy_methods{"gauss", "rk4", "dopri5"};
constexpr const char* advice =
    "this pendulum is too quick for the assignment's span: give a slower --y0, longer rods or a heavier --m1";

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Request energy_request(const std::string& method) {
  Request request{.t_end = energy_span, .sample = 0.1, .method = method, .advice = advice};
  if (method == "rk4") request.step = 0.001;
  return request;
}

/// One try at the orbit. Its rows stay in `csv` until they are known to be the best.
struct Candidate {
  Candidate(const Model& model, const Output& output, int digits, double seconds_allowed)
      : csv(output.folder / "trajectory.csv", csv_header(model)) {
    const Clock::time_point start = Clock::now();
    orbit.digits = digits;
    orbit.result = run(
        model, {.t_end = orbit_span,
                .sample = 0.01,
                .digits = digits,
                .advice = advice,
                .csv = &csv,
                .observers = {orbit.trace.observer(model, orbit_span)},
                .interrupt = [&](const Step& /*step*/) { return seconds_since(start) > seconds_allowed; }});
    cost = seconds_since(start);
  }

  CsvWriter csv;
  Orbit orbit;
  double cost = 0;  // in seconds
};

/// The digits that would make the orbit true, or as many as the time left is likely to allow.
int digits_to_try_after(const Candidate& last, double seconds_left) {
  const int digits = last.orbit.digits;
  if (digits < quad_digits) return quad_digits;  // fewer cost nearly as much
  // Chaos uses up digits at a steady rate: all but three of them by the horizon.
  const double wanted = (digits - 3) * orbit_span / std::max(last.orbit.result.horizon, 1.0) + 7;
  // The cost grows about as the cube of the digits, and MPFR starts at twice that of 113 bits.
  const double affordable = digits * std::cbrt(seconds_left / (2 * last.cost));
  return static_cast<int>(std::min({wanted, affordable, double{most_digits}}));
}

Orbit find_true_orbit(const Model& model, const Output& output, double budget) {
  const Clock::time_point start = Clock::now();
  auto best = std::make_unique<Candidate>(model, output, double_digits, INFINITY);
  const double horizon_in_double = completed(best->orbit.result).horizon;
  while (best->orbit.result.horizon < orbit_span) {
    const double seconds_left = budget - seconds_since(start);
    const int digits = digits_to_try_after(*best, seconds_left);
    if (seconds_left <= 0 || digits <= best->orbit.digits) break;
    auto finer = std::make_unique<Candidate>(model, output, digits, seconds_left);
    if (!finer->orbit.result.complete) break;
    best = std::move(finer);
  }
  best->csv.commit();
  best->orbit.horizon_in_double = horizon_in_double;
  return std::move(best->orbit);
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
