#include "homework/assignment/runs.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <memory>
#include <utility>

namespace homework::assignment {
namespace {

using double_pendulum::Request;
using double_pendulum::Result;
using double_pendulum::Setup;
using Clock = std::chrono::steady_clock;

constexpr std::array energy_methods{"gauss", "rk4", "dopri5"};

Request energy_request(const Setup& setup, const char* method) {
  return {.setup = setup,
          .schedule = {.t_end = energy_span, .sample = 0.1},
          .method = double_pendulum::method_named(method)};
}

Result run_or_throw(const Request& request) {
  Result result = double_pendulum::run(request);
  if (!result.ending.complete() && result.ending.status != odes::Status::stopped) {
    throw NumericalFailure(result.method + ": " + result.ending.message);
  }
  return result;
}

/// One try at the orbit. Its rows stay in `csv` until they are known to be the best.
struct Candidate {
  Candidate(const Setup& setup, const Output& output, int digits, std::optional<Clock::time_point> deadline)
      : csv(output.file("trajectory.csv"), double_pendulum::trajectory_columns) {
    orbit.digits = digits;
    orbit.result = run_or_throw({.setup = setup,
                                 .schedule = {.t_end = orbit_span, .sample = 0.01},
                                 .digits = digits,
                                 .deadline = deadline,
                                 .csv = &csv,
                                 .samplers = {orbit.trace.sampler(setup, orbit_span)}});
  }

  CsvWriter csv;
  Orbit orbit{};
};

/// Chaos uses up digits at a steady rate: all but three of them by the horizon.
int digits_to_try_after(const Orbit& orbit) {
  const double lost_by_the_end = (orbit.digits - 3) * orbit_span / std::max(orbit.result.horizon, 1.0);
  const double wanted = std::ceil(lost_by_the_end) + 6;
  // Up to 113 bits all digits cost the same, and the rate is too rough a guess to pass them over for a few
  // more.
  if (orbit.digits < double_pendulum::quad_digits && wanted < 40) return double_pendulum::quad_digits;
  return static_cast<int>(std::min<double>(wanted, double_pendulum::most_digits));
}

}  // namespace

void check_runs(const Setup& setup) {
  for (const char* const method : energy_methods) double_pendulum::check(energy_request(setup, method));
}

Orbit find_true_orbit(const Setup& setup, const Output& output, double budget) {
  const Clock::time_point deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(budget));
  auto best = std::make_unique<Candidate>(setup, output, double_pendulum::double_digits, std::nullopt);
  const double horizon_in_double = best->orbit.result.horizon;
  while (best->orbit.result.horizon < orbit_span && best->orbit.digits < double_pendulum::most_digits) {
    auto finer = std::make_unique<Candidate>(setup, output, digits_to_try_after(best->orbit), deadline);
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
    times.clear();
    energies.emplace_back();
    request.on_row = [&](double t, const std::array<double, 4>& /*y*/, double energy) {
      times.push_back(t);
      energies.back().push_back(energy);
    };
    results.push_back(run_or_throw(request));
  }

  CsvWriter csv(output.file("energy.csv"), "t,gauss,rk4,dopri5");
  for (std::size_t k = 0; k < times.size(); ++k)
    csv.row({times[k], energies[0][k], energies[1][k], energies[2][k]});
  csv.commit();
  return results;
}

}  // namespace homework::assignment
