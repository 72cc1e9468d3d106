#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "homework/assignment/studies/studies.hpp"
#include "homework/io/output/html.hpp"
#include "homework/tools/run/sampling.hpp"

namespace homework {
namespace {

/// In the pendulum's time units.
constexpr double longest_drawn_span = 150;
constexpr double loose_tolerance = 1e-4;

/// Runs all four forms, and leaves their final drifts in `facts`.
Panel length_panel(Pendulum pendulum, const Request& request, Fields& facts) {
  Panel panel{.x = time_axis(request.t_end->value()),
              .y = {.label = "largest error so far in the rod's length (m)", .log = true}};
  facts.clear();
  for (pendulum.index = 3; pendulum.index >= 0; --pendulum.index) {
    const Result result = run(pendulum.model(), request);
    const Drift& drift = result.drifts[1];
    Series series{.title = fmt::format("index {}{}", pendulum.index, result.complete ? "" : " (fails)"),
                  .colour = colour::cycle(panel.series.size()),
                  .width = 2};
    double largest =
        pendulum.length.value() * std::pow(10.0, -std::min(request.digits, 300));  // a log axis has no zero
    for (std::size_t k = 0; k < drift.t.size(); ++k) {
      largest = std::max(largest, std::abs(drift.error[k]));
      series.add(drift.t[k], largest);
    }
    panel.title = result.method;
    panel.series.push_back(series);
    facts.push_back({fmt::format("drift{}", pendulum.index), typeset(drift.largest, 2)});
  }
  return panel;
}

/// A tight tolerance leaves every form near rounding, so a loose one is shown beside it.
Figure drift_figure(const Pendulum& pendulum, Request request, Fields& facts) {
  request.method = odes::RadauIIA{};
  request.find_horizon = false;
  Figure figure{"drift",
                "Cartesian pendulum: drift of the rod's length",
                pendulum.model().description,
                {length_panel(pendulum, request, facts)}};
  if (request.step || request.rtol >= loose_tolerance) return figure;
  request.rtol = loose_tolerance;
  request.atol = {loose_tolerance};
  figure.panels.push_back(length_panel(pendulum, request, facts));
  figure.columns = 2;
  figure.width = 1500;
  figure.height = 800;
  return figure;
}

}  // namespace

Study study(const Pendulum& pendulum, Request request, const Output& output) {
  const Model model = pendulum.model();
  const double drawn_span = std::min(request.t_end->value(), longest_drawn_span * pendulum.time_unit());
  Trace trace;
  Request traced = request;
  if (output.plot) traced.observers.push_back(trace.observer(model, drawn_span));
  Study study = simulate(model, traced, output);
  study.summary.set("index", pendulum.index);
  study.summary.add("max_length_error", "largest error of the length", study.result.drifts[1].largest, "m");
  study.summary.add("max_energy_error", "largest energy error", study.result.drifts[0].largest, "J");
  if (trace.t.empty() || !study.result.complete) return study;

  Trust trust(model, study.result, output);
  trust.t_final = drawn_span;
  Panel path = path_panel(trust, trace.t, {"", trace["x"], trace["y"]});
  path.series.push_back(
      {"rod at the start", {0, trace["x"][0]}, {0, trace["y"][0]}, Style::line_with_markers, colour::black});
  path.x.label = "x (m)";
  path.y.label = "y (m)";
  path.equal_scales = true;
  Series tension{.x = trace.t, .y = trace["lambda"], .width = 2};
  for (double& lambda : tension.y) lambda *= pendulum.length.value();
  const std::string part =
      drawn_span < request.t_end->value() ? fmt::format(", for the first {:.3g} s", drawn_span) : "";
  study.figures = {{"path", model.title + ": the path" + part, trust.subtitle, {path}},
                   {"tension",
                    model.title + ": the rod's tension" + part,
                    trust.subtitle,
                    {time_panel(trust, "tension λL (N)", {tension})}},
                   drift_figure(pendulum, std::move(request), study.facts)};
  return study;
}

}  // namespace homework
