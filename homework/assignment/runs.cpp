#include "homework/assignment/runs.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <memory>
#include <utility>

#include <fmt/format.h>

namespace homework::assignment {
namespace {

using double_pendulum::Request;
using double_pendulum::Result;
using double_pendulum::Setup;
using Clock = std::chrono::steady_clock;

constexpr std::array energy_methods{"gauss", "rk4", "dopri5"};

Request energy_request(const Setup& setup, std::string_view method) {
  Request request{setup, {.t_end = energy_span, .sample = 0.1}, double_pendulum::method_named(method)};
  if (method == "rk4") request.schedule.step = 0.001;
  return request;
}

double seconds(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

/// One try at the orbit. Its rows stay in `csv` until they are known to be the best.
struct Candidate {
  Candidate(const Setup& setup, const Output& output, int digits, std::optional<Clock::time_point> deadline)
      : csv(output.file("trajectory.csv"), double_pendulum::trajectory_columns) {
    orbit.digits = digits;
    const Clock::time_point start = Clock::now();
    orbit.result = double_pendulum::run({.setup = setup,
                                         .schedule = {.t_end = orbit_span, .sample = 0.01},
                                         .digits = digits,
                                         .deadline = deadline,
                                         .csv = &csv,
                                         .samplers = {orbit.trace.sampler(setup, orbit_span)}});
    cost = seconds(Clock::now() - start);
  }

  CsvWriter csv;
  Orbit orbit{};
  double cost = 0;  // in seconds
};

/// The digits that would make the orbit true, or as many as the time left is likely to allow.
int digits_to_try_after(const Candidate& last, double seconds_left) {
  const int digits = last.orbit.digits;
  if (digits < double_pendulum::quad_digits)
    return double_pendulum::quad_digits;  // fewer cost nearly as much
  // Chaos uses up digits at a steady rate: all but three of them by the horizon.
  const double wanted = (digits - 3) * orbit_span / std::max(last.orbit.result.horizon, 1.0) + 7;
  // The cost grows about as the cube of the digits, and MPFR starts at twice that of 113 bits.
  const double affordable = digits * std::cbrt(seconds_left / (2 * last.cost));
  return static_cast<int>(std::min({wanted, affordable, double{double_pendulum::most_digits}}));
}

}  // namespace

void check_runs(const Setup& setup) {
  for (const char* const method : energy_methods) double_pendulum::check(energy_request(setup, method));
}

Orbit find_true_orbit(const Setup& setup, const Output& output, double budget) {
  const Clock::time_point deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(budget));
  auto best = std::make_unique<Candidate>(setup, output, double_pendulum::double_digits, std::nullopt);
  if (!best->orbit.result.ending.complete()) throw NumericalFailure(best->orbit.result.ending.message);
  const double horizon_in_double = best->orbit.result.horizon;
  while (best->orbit.result.horizon < orbit_span) {
    const int digits = digits_to_try_after(*best, seconds(deadline - Clock::now()));
    if (digits <= best->orbit.digits) break;
    auto finer = std::make_unique<Candidate>(setup, output, digits, deadline);
    if (!finer->orbit.result.ending.complete()) break;
    best = std::move(finer);
  }
  best->csv.commit();
  best->orbit.horizon_in_double = horizon_in_double;
  return std::move(best->orbit);
}

std::vector<Result> compare_energies(const Setup& setup, const Output& output) {
  std::vector<Result> results;
  std::vector<double> times;
  std::vector<std::vector<double>> energies;
  for (const char* const method : energy_methods) {
    Request request = energy_request(setup, method);
    energies.emplace_back();
    request.on_row = [&](double t, const std::array<double, 4>& /*y*/, double energy) {
      if (results.empty()) times.push_back(t);
      energies.back().push_back(energy);
    };
    results.push_back(double_pendulum::run(request));
    const Ending& ending = results.back().ending;
    if (ending.complete()) continue;
    if (results.size() == 1) throw NumericalFailure(ending.message);
    // That the assignment's method blows up on this pendulum is an answer, not a reason to give none.
    results.back().method += fmt::format(" (fails at t = {:.3g} s)", ending.t_final);
    energies.back().resize(times.size(), NAN);
  }

  CsvWriter csv(output.file("energy.csv"), "t,gauss,rk4,dopri5");
  for (std::size_t k = 0; k < times.size(); ++k)
    csv.row({times[k], energies[0][k], energies[1][k], energies[2][k]});
  csv.commit();
  return results;
}

}  // namespace homework::assignment
