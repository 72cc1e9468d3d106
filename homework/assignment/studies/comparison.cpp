#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "homework/assignment/studies/power_law.hpp"
#include "homework/assignment/studies/studies.hpp"
#include "homework/errors.hpp"

namespace homework {
namespace {

// Orders are measured in 34 digits: in double precision, rounding hides the slope of a method of order 16.
constexpr double order_floor = 1e-27;
constexpr double stiff_order_floor = 1e-19;
constexpr double cost_floor = 2e-14;
constexpr double most_short_steps = 1e6;
/// Slopes that differ by less than this fraction show the same order.
constexpr double order_tolerance = 0.1;

const char* advice(const Model& model) {
  return model.has_units ? "give a slower start or longer rods" : "give the model a shorter t_end";
}

/// Where order and cost are measured: a swing or so from the start, before chaos has a say.
double short_span(const Model& model) { return 50 * model.natural_step; }

/// The true orbit, in 34 digits.
struct Truth {
  Truth(const Model& model, double span, bool stiff) : floor(stiff ? stiff_order_floor : order_floor) {
    short_run = completed(run(
        model,
        {.t_end = short_span(model), .digits = quad_digits, .find_horizon = false, .advice = advice(model)}));
    const Result long_run =
        completed(run(model, {.t_end = std::min(1250 * model.natural_step, span),
                              .sample = model.natural_step,
                              .digits = quad_digits,
                              .advice = advice(model),
                              .on_row = [&](Cells row) { rows.push_back(std::move(row.y)); },
                              .progress = show_progress}));
    rows.resize(std::min(rows.size(), static_cast<std::size_t>(long_run.horizon / model.natural_step) + 1));
  }

  /// An error below this cannot be told from the true orbit's own.
  double floor;
  Result short_run;
  /// A natural step apart, for as long as 34 digits are true. The state comes first in a row.
  std::vector<std::vector<double>> rows;
};

/// Errors at the end of the short span, as the steps get finer.
struct Sweep {
  /// Returns whether to go on.
  bool add(const Model& model, const Request& request, const Truth& truth, double floor, double most_calls) {
    const Result result = run(model, request);
    if (result.status != odes::Status::success) return true;  // the step is too long for this method
    std::vector<double> gap(result.final_state.size());
    for (std::size_t i = 0; i < gap.size(); ++i) {
      gap[i] = (result.final_state[i] - truth.short_run.final_state[i]) +
               (result.final_remainder[i] - truth.short_run.final_remainder[i]);
    }
    step.push_back(request.step ? request.step->value() : NAN);
    f_calls.push_back(static_cast<double>(result.stats.f_calls));
    error.push_back(Judge(model.variables).difference(std::vector<double>(gap.size()), gap));
    return error.back() >= floor && f_calls.back() <= most_calls;
  }

  /// The slope of log error against log step: a least-squares line through the finest few points that are
  /// clear of rounding. NaN if there is no second one.
  [[nodiscard]] double order(double floor) const {
    std::vector<double> x;
    std::vector<double> y;
    for (std::size_t k = step.size(); k-- > 0 && x.size() < 4;) {
      if (error[k] < floor) continue;
      x.push_back(step[k]);
      y.push_back(error[k]);
    }
    return fitted_power(x, y);
  }

  std::vector<double> step, f_calls, error;
};

/// Ever shorter steps that divide the span.
std::vector<Number> shrinking_steps(double span) {
  std::vector<Number> steps;
  for (int count = 4; count < most_short_steps; count += (3 * count + 9) / 10)
    steps.emplace_back(span / count);
  return steps;
}

/// In 34 digits, with the stages that the method has in double precision at the default tolerance.
Sweep convergence(const Model& model, const odes::NamedMethod& method, const std::vector<Number>& steps,
                  const Truth& truth) {
  Request request{.t_end = short_span(model),
                  .method = std::holds_alternative<odes::RadauIIA>(method.method)
                                ? odes::RadauIIA{.stages = 7}
                                : method.method,
                  .digits = quad_digits,
                  .stages = odes::GaussLegendre().stages,
                  .find_horizon = false};
  if (odes::traits(method.method).stiff) request.atol = {request.rtol.emplace(order_floor / 1000)};
  Sweep sweep;
  for (const Number& step : steps.empty() ? shrinking_steps(short_span(model)) : steps) {
    request.step = step;
    if (!sweep.add(model, request, truth, truth.floor, 30000) && steps.empty()) break;
  }
  return sweep;
}

struct Order {
  double value;
  /// Whether the user's steps show another slope, or none because the method fails with them.
  bool steps_too_long = false;
};

/// Long steps can show a steady slope that is not the order, so those of the user are held against finer
/// ones.
Order order_of(const Model& model, const odes::NamedMethod& method, const std::vector<Number>& steps,
               const Sweep& given, const Truth& truth) {
  const double slope = given.order(truth.floor);
  if (steps.empty()) return {slope};
  const Sweep finer = convergence(model, method, {}, truth);
  const double order = finer.order(truth.floor);
  if (std::isnan(order) || std::abs(slope - order) <= order_tolerance * order) return {slope};
  if (std::isnan(slope)) return {order, given.step.size() < steps.size()};
  return finer.step.back() < given.step.back() ? Order{order, true} : Order{slope};
}

/// In double precision, with the tolerance lowered if the method chooses its steps.
Sweep work(const Model& model, const odes::NamedMethod& method, const Truth& truth) {
  Request request{.t_end = short_span(model), .method = method.method, .find_horizon = false};
  Sweep sweep;
  double tolerance = 0.1;
  for (const Number& step : shrinking_steps(short_span(model))) {
    if (odes::traits(method.method).adaptive) {
      request.rtol = tolerance /= 10;
      request.atol = {tolerance};
    } else {
      request.step = step;
    }
    if (!sweep.add(model, request, truth, cost_floor, 200000) || tolerance < 2e-15) break;
  }
  return sweep;
}

/// The run with the method's defaults. Its horizon is measured against the truth, where that reaches far
/// enough.
Result long_run(const Model& model, const odes::AnyMethod& method, double span, const Truth& truth,
                Series& errors) {
  Judge judge(model.variables);
  Request request{.t_end = span,
                  .sample = model.natural_step,
                  .method = method,
                  .advice = advice(model),
                  .progress = show_progress};
  request.on_row = [&](const Cells& row) {
    const std::size_t k = errors.x.size();
    const bool on_grid = std::abs(row.t / model.natural_step - static_cast<double>(k)) < 1e-9;
    if (k < truth.rows.size() && on_grid) errors.add(row.t, judge.difference(truth.rows[k], row.y));
  };
  // The default fixed step is meant in seconds, so a model without units gets one from its own pace.
  if (!model.has_units && Plan::of(model, {.t_end = 0, .method = method}).control == Control::none)
    request.step = round_step(model.natural_step / 40);
  Result result = run(model, request);
  errors.title = result.method;
  const auto wrong = static_cast<std::size_t>(
      std::ranges::find_if(errors.y, [](double e) { return e > horizon_bound; }) - errors.y.begin());
  const bool parted = wrong < errors.y.size();
  if (wrong > 0 && (parted ? wrong > 1 : errors.x.back() > result.horizon))
    result.horizon = errors.x[wrong - 1];
  return result;
}

/// The labels of the figures, with units if the model has them.
struct Wording {
  std::string error, error_unit, time_unit, drift, drift_axis;
};

void write_convergence(CsvWriter& csv, const std::string& method, const Sweep& sweep) {
  for (std::size_t k = 0; k < sweep.step.size(); ++k) {
    const double slope =
        k == 0 ? NAN
               : std::log(sweep.error[k] / sweep.error[k - 1]) / std::log(sweep.step[k] / sweep.step[k - 1]);
    csv.line(fmt::format("{},{},{},{},{}", method, sweep.step[k], sweep.error[k], slope, sweep.f_calls[k]));
  }
}

void check(const Model& model, const Comparison& comparison) {
  for (const std::string& method : comparison.methods)
    static_cast<void>(
        Plan::of(model, {.t_end = model.has_units ? comparison.span : 0,
                         .method = odes::find_method(method)->method,
                         .advice = model.dae ? "compare radau and backward-euler" : advice(model)}));
  for (const Number& step : comparison.steps) {
    if (step.value() > short_span(model) || step.value() < short_span(model) / most_short_steps) {
      refuse(
          "{}: {} is past the limits of {:g}{}, the span over which errors are measured, "
          "and a millionth of that",
          comparison.steps_option, step.text(), short_span(model), model.seconds());
    }
  }
}

}  // namespace

Study study(const Model& model, const Comparison& comparison, const Output& output) {
  check(model, comparison);
  const Truth truth(model, comparison.span, comparison.stiff);
  const double true_span = model.natural_step * static_cast<double>(truth.rows.size() - 1);
  const Wording words =
      model.has_units ? Wording{"angle error", " (rad)", " (s)", "energy error (J)", "|E(t) − E(0)| (J)"}
                      : Wording{"error", "", "", "largest drift", "drift of the first conserved quantity"};
  const Axis error{.label = fmt::format("{} at t = {:g}{}{}", words.error, short_span(model), model.seconds(),
                                        words.error_unit),
                   .log = true,
                   .max = 10};
  Panel orders{.x = {.label = "step h" + words.time_unit, .log = true}, .y = error};
  Panel costs{.x = {.label = "evaluations of f", .log = true}, .y = error};
  Panel horizons{
      .x = time_axis(true_span, model.has_units),
      .y = {.label = words.error + " against the true orbit" + words.error_unit, .log = true, .max = 100}};
  CsvWriter table(output.file("compare.csv"), "method,order,max_energy_error,horizon,f_calls,t_final");
  CsvWriter sweeps(output.file("convergence.csv"), "method,step,error,order,f_calls");
  constexpr std::string_view layout = "{:<46}{:>6}{:>18}{:>13}{:>16}{}\n";
  Study study;
  study.summary.say(fmt::format(layout, fmt::format("method, and its run to t = {:g}", comparison.span),
                                "order", words.drift, "horizon" + words.time_unit, "evaluations", ""));

  std::vector<Result> runs;
  std::vector<Fields> objects;
  std::string remarks;
  for (const std::string& name : comparison.methods) {
    const odes::NamedMethod& method = *odes::find_method(name);
    const char* const paint = colour::cycle(runs.size());
    const Sweep fixed = convergence(model, method, comparison.steps, truth);
    const Sweep cost = work(model, method, truth);
    const Result& result = runs.emplace_back(long_run(model, method.method, comparison.span, truth,
                                                      horizons.series.emplace_back(Series{.colour = paint})));
    const double slope = fixed.order(truth.floor);
    const auto [order, steps_too_long] = order_of(model, method, comparison.steps, fixed, truth);
    if (steps_too_long) {
      remarks +=
          fmt::format("{}: these steps are too long to show its order{}, so shorter ones measured it.\n",
                      name, std::isnan(slope) ? "" : fmt::format(" (their slope is {:.1f})", slope));
    }
    const double drift = result.drifts.empty() ? NAN : result.drifts[0].largest;
    orders.series.push_back(
        {fmt::format("{}: slope {:.1f}{}", method.title, slope, steps_too_long ? ", steps too long" : ""),
         fixed.step, fixed.error, Style::line_with_markers, paint});
    costs.series.push_back(
        {std::string(method.title), cost.f_calls, cost.error, Style::line_with_markers, paint});
    write_convergence(sweeps, name, fixed);
    table.line(fmt::format("{},{},{},{},{},{}", name, order, drift, result.horizon, result.stats.f_calls,
                           result.t_final));
    objects.push_back({{"method", name},
                       {"order", order},
                       {"max_energy_error", drift},
                       {"horizon", result.horizon},
                       {"f_calls", result.stats.f_calls},
                       {"t_final", result.t_final},
                       {"steps_too_long", steps_too_long}});
    study.summary.say(fmt::format(
        layout, result.method, std::isnan(order) ? "-" : fmt::format("{:.1f}", order),
        std::isnan(drift) ? "-" : fmt::format("{:.1e}", drift), fmt::format("{:.3g}", result.horizon),
        result.stats.f_calls, result.complete ? "" : fmt::format("  (fails at t = {:.3g})", result.t_final)));
  }
  table.commit();
  sweeps.commit();
  study.summary.say(remarks);
  study.summary.say(
      fmt::format("Horizons are measured against the true orbit up to t = {:.3g}{}, and estimated beyond.\n",
                  true_span, model.seconds()));
  study.summary.set("status", "success");
  study.summary.set("methods", objects);
  study.summary.set("parameters", model.parameters);

  horizons.series.push_back(
      {model.has_units ? "0.001 rad, the horizon's bound" : "0.001, the horizon's bound",
       {0, true_span},
       {horizon_bound, horizon_bound},
       Style::dashed,
       colour::black});
  study.figures = {
      {"compare_order", "Methods compared: order of accuracy, in 34 digits", model.description, {orders}},
      {"compare_cost", "Methods compared: error against cost", model.description, {costs}},
      {"compare_horizon", "Methods compared: how long the orbit stays true", model.description, {horizons}}};
  if (runs.front().drifts.empty()) return study;
  Panel drift = drift_panel(runs, words.drift_axis, comparison.hopeless);
  drift.x.label = horizons.x.label;
  study.figures.push_back({"compare_energy",
                           model.has_units ? "Methods compared: energy drift" : "Methods compared: drift",
                           model.description,
                           {drift}});
  return study;
}

}  // namespace homework
