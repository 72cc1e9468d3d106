#include "homework/compare/study.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace homework::compare {
namespace {

using double_pendulum::Request;
using double_pendulum::Result;
using double_pendulum::Setup;
using State = std::array<double, 4>;

constexpr double rounding_floor = 2e-14;

double angle_error(const State& y, const State& truth) {
  return std::max(std::abs(y[0] - truth[0]), std::abs(y[1] - truth[1]));
}

Request short_request(const Setup& setup, double span, State& end) {
  return {.setup = setup,
          .schedule = {.t_end = span, .at = {span}},
          .find_horizon = false,
          .on_row = [&end](double /*t*/, const State& y, double /*energy*/) { end = y; }};
}

/// Runs refine(k, schedule) for k = 0, 1, ... until the error is down to rounding or the cost is high.
template <std::invocable<int, Schedule&> Refine>
Sweep sweep(const Setup& setup, std::string_view method, const Truth& truth, int count, Refine refine) {
  Sweep result;
  for (int k = 0; k < count; ++k) {
    State end{};
    Request request = short_request(setup, truth.short_span, end);
    request.method = method;
    refine(k, request.schedule);
    const Ending ending = double_pendulum::run(request).ending;
    if (!ending.complete()) continue;  // the step is too long for this method
    result.step.push_back(truth.short_span / static_cast<double>(ending.stats.accepted));
    result.f_calls.push_back(static_cast<double>(ending.stats.f_calls));
    result.error.push_back(angle_error(end, truth.short_state));
    if (result.error.back() < rounding_floor || ending.stats.f_calls > 200000) break;
  }
  return result;
}

/// A least-squares line through the finest few points that are clear of rounding.
double fit_order(const Sweep& sweep) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t k = sweep.step.size(); k-- > 0 && x.size() < 6;) {
    if (sweep.error[k] < rounding_floor) continue;
    x.push_back(std::log(sweep.step[k]));
    y.push_back(std::log(sweep.error[k]));
  }
  if (x.size() < 3) return NAN;
  const double mean = std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
  for (double& value : x) value -= mean;
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) /
         std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

void run_precisely(Request request, double* horizon = nullptr) {
  request.digits = double_pendulum::quad_digits;
  const Result result = double_pendulum::run(request);
  if (!result.ending.complete()) throw NumericalFailure(result.ending.message);
  if (horizon != nullptr) *horizon = result.horizon;
}

}  // namespace

Truth::Truth(const Setup& setup) : short_span(50 * setup.natural_step()), spacing(5 * setup.natural_step()) {
  run_precisely(short_request(setup, short_span, short_state));
  double horizon = 0;
  run_precisely({.setup = setup,
                 .schedule = {.t_end = std::min(250 * spacing, 600.0), .sample = spacing},
                 .on_row = [&](double /*t*/, const State& y, double /*energy*/) { states.push_back(y); }},
                &horizon);
  states.resize(std::min(states.size(), static_cast<std::size_t>(horizon / spacing) + 1));
}

Study::Study(const Setup& setup, const double_pendulum::MethodChoice& method, const Truth& truth)
    : choice(method) {
  double steps = 1;
  fixed_steps = sweep(setup, choice.name, truth, 60, [&](int /*k*/, Schedule& schedule) {
    steps = std::ceil(steps * 1.2);
    schedule.step = truth.short_span / steps;
    if (choice.newton) schedule.rtol = schedule.atol = 1e-14;
  });
  order = fit_order(fixed_steps);
  work = !choice.adaptive ? fixed_steps : sweep(setup, choice.name, truth, 13, [](int k, Schedule& schedule) {
    schedule.rtol = schedule.atol = std::pow(10.0, -2 - k);
  });

  const auto compare_row = [&](double time, const State& y, double /*energy*/) {
    if (t.size() == truth.states.size()) return;
    error.push_back(angle_error(y, truth.states[t.size()]));
    t.push_back(time);
  };
  long_run = double_pendulum::run({.setup = setup,
                                   .schedule = {.t_end = 600, .sample = truth.spacing},
                                   .method = std::string(choice.name),
                                   .on_row = compare_row});
}

}  // namespace homework::compare
