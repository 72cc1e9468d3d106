#include "homework/commands/compare.hpp"

#include <cstdio>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "homework/double_pendulum/comparison.hpp"
#include "homework/double_pendulum/figures.hpp"
#include "homework/simulation/output.hpp"

namespace homework::compare {
namespace {

using double_pendulum::Setup;

/// One curve per method.
template <std::invocable<const Study&> Curve>
Panel panel_of(const std::vector<Study>& studies, Axis x, Axis y, Curve curve) {
  Panel panel{.x = std::move(x), .y = std::move(y)};
  for (const Study& study : studies) {
    panel.series.push_back(curve(study));
    panel.series.back().colour = colour::cycle(panel.series.size() - 1);
  }
  return panel;
}

std::vector<Figure> figures_of(const Setup& setup, const Truth& truth, const std::vector<Study>& studies) {
  const Axis error{
      .label = fmt::format("angle error at t = {:g} s (rad)", truth.short_span), .log = true, .max = 10};
  const Panel order = panel_of(studies, {.label = "step h (s)", .log = true}, error, [](const Study& study) {
    return Series{fmt::format("{}: slope {:.1f}", study.choice.title, study.order), study.fixed_steps.step,
                  study.fixed_steps.error, Style::line_with_markers};
  });
  const Panel cost =
      panel_of(studies, {.label = "evaluations of f", .log = true}, error, [](const Study& study) {
        return Series{std::string(study.choice.title), study.work.f_calls, study.work.error,
                      Style::line_with_markers};
      });
  const double span = truth.spacing * static_cast<double>(truth.states.size() - 1);
  Panel horizon = panel_of(studies, {.label = "time t (s)", .min = 0, .max = span},
                           {.label = "angle error against the true orbit (rad)", .log = true, .max = 100},
                           [](const Study& study) {
                             return Series{study.long_run.method, study.t, study.error};
                           });
  horizon.series.push_back(
      {"0.001 rad, the horizon's bound", {0, span}, {1e-3, 1e-3}, Style::dashed, colour::black});

  std::vector<double_pendulum::Result> long_runs;
  long_runs.reserve(studies.size());
  for (const Study& study : studies) long_runs.push_back(study.long_run);
  const Panel drift = double_pendulum::drift_panel(setup, long_runs);
  return {
      {"compare_order",
       "Methods compared: order of accuracy, in 113-bit arithmetic",
       setup.description(),
       {order}},
      {"compare_cost", "Methods compared: error against cost", setup.description(), {cost}},
      {"compare_horizon", "Methods compared: how long the orbit stays true", setup.description(), {horizon}},
      {"compare_energy", "Methods compared: energy drift", setup.description(), {drift}}};
}

void write_table(const std::vector<Study>& studies, const Output& output) {
  CsvWriter csv(output.file("compare.csv"), "method,order,max_energy_error,horizon,f_calls,t_final");
  nlohmann::ordered_json object{{"status", "success"}, {"methods", nlohmann::json::array()}};
  constexpr std::string_view layout = "{:<46}{:>6}{:>18}{:>13}{:>16}{}\n";
  std::string text = fmt::format(layout, "method, and its run to t = 600", "order", "energy error (J)",
                                 "horizon (s)", "evaluations", "");
  for (const Study& study : studies) {
    const double_pendulum::Result& run = study.long_run;
    const Ending& ending = run.ending;
    csv.line(fmt::format("{},{},{},{},{},{}", study.choice.name, study.order, run.energy.largest_error,
                         run.horizon, ending.stats.f_calls, ending.t_final));
    object["methods"].push_back({{"method", study.choice.name},
                                 {"order", study.order},
                                 {"max_energy_error", run.energy.largest_error},
                                 {"horizon", run.horizon},
                                 {"f_calls", ending.stats.f_calls},
                                 {"t_final", ending.t_final}});
    text += fmt::format(layout, run.method, fmt::format("{:.1f}", study.order),
                        fmt::format("{:.1e}", run.energy.largest_error), fmt::format("{:.3g}", run.horizon),
                        ending.stats.f_calls,
                        ending.complete() ? "" : fmt::format("  (fails at t = {:.3g})", ending.t_final));
  }
  csv.commit();
  std::fputs((output.json ? object.dump() + "\n" : text).c_str(), stdout);
}

ExitCode execute(const Arguments& arguments) {
  const Setup setup = Setup::from(arguments);
  const Output output = Output::from(arguments);
  for (const double_pendulum::MethodChoice& choice : double_pendulum::method_choices) {
    double_pendulum::check({setup, {.t_end = 600, .sample = 5 * setup.natural_step()}, choice});
  }

  const Truth truth(setup);
  std::vector<Study> studies;
  studies.reserve(double_pendulum::method_choices.size());
  for (const double_pendulum::MethodChoice& choice : double_pendulum::method_choices)
    studies.emplace_back(setup, choice, truth);
  write_table(studies, output);
  for (const Figure& figure : figures_of(setup, truth, studies)) output.save(figure);
  return ExitCode::done;
}

}  // namespace

Command command() {
  return {"compare", "Compare the methods on the double pendulum: order, energy drift, horizon and cost",
          "pendula compare --l1 1 --y0 2,2.5,0,0", Setup::options() + Output::options(), execute};
}

}  // namespace homework::compare
