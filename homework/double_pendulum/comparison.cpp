#include "homework/double_pendulum/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

namespace homework::compare {
namespace {

using double_pendulum::double_digits;
using double_pendulum::quad_digits;
using double_pendulum::Request;
using double_pendulum::Result;
using double_pendulum::Setup;
using State = std::array<double, 4>;

// Double precision would end in rounding before a method of order 16 had shown it.
constexpr double order_floor = 1e-27;
constexpr double cost_floor = 2e-14;

Request short_request(const Setup& setup, double span, int digits) {
  return {.setup = setup, .schedule = {.t_end = span, .at = {span}}, .digits = digits, .find_horizon = false};
}

Result run_or_throw(const Request& request) {
  Result result = double_pendulum::run(request);
  if (!result.ending.complete()) throw NumericalFailure(result.ending.message);
  return result;
}

/// Refines the request again and again, until the error is down to `floor` or the cost is high.
Sweep sweep(Request request, const Truth& truth, double floor, std::uint64_t most_calls,
            const std::function<void(Schedule&)>& refine) {
  Sweep result;
  for (int round = 0; round < 50; ++round) {
    refine(request.schedule);
    const Result run = double_pendulum::run(request);
    if (!run.ending.complete()) continue;  // the step is too long for this method
    const auto error = [&](std::size_t i) {
      const auto& [ours, exact] = std::tie(run.final_angles[i], truth.short_run.final_angles[i]);
      return std::abs((ours[0] - exact[0]) + (ours[1] - exact[1]));
    };
    result.step.push_back(request.schedule.step ? request.schedule.step->value() : NAN);
    result.f_calls.push_back(static_cast<double>(run.ending.stats.f_calls));
    result.error.push_back(std::max(error(0), error(1)));
    if (result.error.back() < floor || run.ending.stats.f_calls > most_calls) break;
  }
  return result;
}

void shorten_step(Schedule& schedule) {
  const double span = schedule.t_end.value();
  schedule.step = span / (schedule.step ? std::ceil(1.3 * span / schedule.step->value()) : 4);
}

void tighten_tolerances(Schedule& schedule) {
  schedule.atol = schedule.rtol = std::max(schedule.rtol / 10, 1e-15);
}

/// A least-squares line through the finest few points that are clear of rounding.
double fit_order(const Sweep& sweep) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t k = sweep.step.size(); k-- > 0 && x.size() < 4;) {
    if (sweep.error[k] < order_floor) continue;
    x.push_back(std::log(sweep.step[k]));
    y.push_back(std::log(sweep.error[k]));
  }
  if (x.size() < 3) return NAN;
  const double mean = std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
  for (double& value : x) value -= mean;
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) /
         std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

}  // namespace

Truth::Truth(const Setup& setup)
    : short_span(50 * setup.natural_step()),
      short_run(run_or_throw(short_request(setup, short_span, quad_digits))),
      spacing(5 * setup.natural_step()) {
  const Result long_run =
      run_or_throw({.setup = setup,
                    .schedule = {.t_end = std::min(250 * spacing, 600.0), .sample = spacing},
                    .digits = quad_digits,
                    .on_row = [&](double /*t*/, const State& y, double /*energy*/) { states.push_back(y); }});
  states.resize(std::min(states.size(), static_cast<std::size_t>(long_run.horizon / spacing) + 1));
}

Study::Study(const Setup& setup, const double_pendulum::MethodChoice& method, const Truth& truth)
    : choice(method) {
  Request precise = short_request(setup, truth.short_span, quad_digits);
  precise.method = choice;
  precise.method.automatic = false;  // keep the stages that it has in double precision
  if (auto* const radau = std::get_if<odes::RadauIIA>(&precise.method.method)) radau->stages = 7;  // likewise
  precise.schedule.rtol = precise.schedule.atol = order_floor / 1000;
  fixed_steps = sweep(precise, truth, order_floor, 30000, shorten_step);
  order = fit_order(fixed_steps);

  Request ordinary = short_request(setup, truth.short_span, double_digits);
  ordinary.method = choice;
  ordinary.schedule.rtol = 0.1;
  work = sweep(ordinary, truth, cost_floor, 200000, choice.adaptive ? tighten_tolerances : shorten_step);

  const auto compare_row = [&](double time, const State& y, double /*energy*/) {
    if (t.size() == truth.states.size()) return;
    error.push_back(
        std::max(std::abs(y[0] - truth.states[t.size()][0]), std::abs(y[1] - truth.states[t.size()][1])));
    t.push_back(time);
  };
  long_run = double_pendulum::run({.setup = setup,
                                   .schedule = {.t_end = 600, .sample = truth.spacing},
                                   .method = choice,
                                   .on_row = compare_row});
}

}  // namespace homework::compare
