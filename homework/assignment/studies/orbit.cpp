#include "homework/assignment/studies/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace homework {
namespace {

using std::numbers::pi;
using Equations = odes::models::DoublePendulum<double>;

Series curve(const Trace& trace, const std::vector<double>& x, const char* y,
             const char* paint = colour::blue) {
  return {"", x, trace[y], trace.continuous ? Style::line : Style::dots, paint};
}

Figure trajectory_figure(const DoublePendulum& pendulum, const Trust& trust, const Trace& trace) {
  Panel panel = path_panel(trust, trace.t, curve(trace, trace["x2"], "y2"));
  panel.x.label = "x₂ (m)";
  panel.y.label = "y₂ (m)";
  panel.equal_scales = true;
  const std::array<double, 4> place = pendulum.equations<double>().positions(pendulum.start<double>());
  panel.series.push_back({"rods at the start",
                          {0, place[0], place[2]},
                          {0, place[1], place[3]},
                          Style::line_with_markers,
                          colour::black,
                          2});
  return {"trajectory", "Double pendulum: path of the lower mass", trust.subtitle, {panel}};
}

Figure phase_figure(const Trust& trust, const Trace& trace) {
  std::vector<Panel> panels;
  for (const bool wraps : {false, true}) {
    if (wraps && !turns_over(trace["theta2"])) continue;
    Panel& panel =
        panels.emplace_back(path_panel(trust, trace.t, curve(trace, trace["theta2"], "omega2"), wraps));
    panel.x = wraps ? Axis{.label = "θ₂ less whole turns (rad)", .min = -pi, .max = pi} : Axis{"θ₂ (rad)"};
    panel.y.label = "ω₂ (rad/s)";
  }
  if (panels.size() == 1) panels[0].column_span = 2;
  panels.push_back(time_panel(trust, "θ₂ (rad)", {curve(trace, trace.t, "theta2")}));
  panels.push_back(time_panel(trust, "ω₂ (rad/s)", {curve(trace, trace.t, "omega2", colour::red)}));
  return {"phase", "Double pendulum: phase plot of the lower rod", trust.subtitle, panels, 2, 1400, 1050};
}

}  // namespace

Printout orbit_summary(const Model& model, const Result& result) {
  Printout summary = summary_of(model, result);
  summary.add("initial_energy", "energy at the start", result.drifts[0].initial, "J");
  summary.add("max_energy_error", "largest energy error", result.drifts[0].largest, "J");
  return summary;
}

bool turns_over(const std::vector<double>& angles) {
  return std::any_of(angles.begin(), angles.end(), [](double angle) { return std::abs(angle) > pi; });
}

std::vector<Figure> orbit_figures(const DoublePendulum& pendulum, const Trust& trust, const Trace& trace) {
  const Figure position{.name = "position",
                        .title = "Double pendulum: position of the lower mass over time",
                        .subtitle = trust.subtitle,
                        .panels = {time_panel(trust, "x₂ (m)", {curve(trace, trace.t, "x2")}),
                                   time_panel(trust, "y₂ (m)", {curve(trace, trace.t, "y2", colour::red)})},
                        .height = 750};
  return {trajectory_figure(pendulum, trust, trace), position, phase_figure(trust, trace)};
}

Figure energy_figure(const DoublePendulum& pendulum, const std::vector<Result>& results) {
  const double initial = results.front().drifts[0].initial;
  Panel drift = drift_panel(results, "|E(t) − E(0)| (J)", 100 * pendulum.available_energy());
  Panel total{.title = "Total energy", .x = drift.x, .y = {"E (J)"}, .series = drift.series};
  if (drift.y.max) total.y.max = initial + *drift.y.max;
  const bool exact =
      std::ranges::all_of(results, [](const Result& run) { return run.drifts[0].largest == 0; });
  drift.title = exact ? "Its drift from the start is exactly zero" : "Its drift from the start";
  for (std::size_t k = 0; k < results.size(); ++k) {
    total.series[k].y = results[k].drifts[0].error;
    for (double& energy : total.series[k].y) energy += initial;
    drift.series[k].title.clear();
  }
  return {.name = "energy",
          .title = "Double pendulum: is energy conserved?",
          .subtitle = fmt::format("{}\nE(0) = {:.10g} J", pendulum.model().description, initial),
          .panels = {total, drift}};
}

Observer film_observer(const DoublePendulum& pendulum, double t_end, Animation& film) {
  return sampler(
      film.frame_time(), t_end,
      [&film, body = film.add_body(), equations = pendulum.equations<double>()](double t, State y) {
        const auto [x1, y1, x2, y2] = equations.positions(Equations::state(y));
        film.add(body, {.t = t, .x = {0, x1, x2}, .y = {0, y1, y2}});
      });
}

Figure separation_figure(const DoublePendulum& pendulum, double t_end, const Output& output) {
  constexpr double offset = 1e-9;
  const Model model = pendulum.model();
  Trace first;
  Trace second;
  Result result = completed(
      run(model, {.t_end = t_end, .observers = {first.observer(model, t_end)}, .progress = show_progress}));
  const Result other = completed(
      run(pendulum.neighbour(offset).model(),
          {.t_end = t_end, .observers = {second.observer(model, t_end)}, .progress = show_progress}));
  result.horizon = std::min(result.horizon, other.horizon);

  const Trust trust(model, result, output);
  Series distance{.colour = colour::black};
  for (std::size_t k = 0; k < first.t.size(); ++k) {
    distance.add(first.t[k], std::hypot(first["theta1"][k] - second["theta1"][k],
                                        first["theta2"][k] - second["theta2"][k]));
  }
  const Panel angles = time_panel(trust, "θ₂ (rad)",
                                  {{"the given start", first.t, first["theta2"]},
                                   {fmt::format("θ₂ larger by {:g} rad", offset), second.t, second["theta2"],
                                    Style::dashed, colour::red}});
  Panel gap = time_panel(trust, "distance in (θ₁, θ₂) (rad)", {distance});
  gap.y.log = true;
  return {"separation", "Double pendulum: two neighbouring starts", trust.subtitle, {angles, gap}};
}

std::vector<Hit> poincare_section(const DoublePendulum& pendulum, double t_end) {
  Model model = pendulum.model();
  model.in_double = [&pendulum](Form form) {
    System<double> system = pendulum.system<double>(form);
    // sin(theta1 / 2) changes sign at the bottom only, however many turns the rod has made.
    system.problem.events.push_back({.g = [](double /*t*/, State z) { return std::sin(z[0] / 2); }});
    return system;
  };
  std::vector<Hit> section =
      completed(run(model, {.t_end = t_end, .find_horizon = false, .progress = show_progress})).events;
  std::erase_if(section, [](const Hit& hit) { return hit.y[2] <= 0; });
  for (Hit& hit : section) hit.y[1] = std::remainder(hit.y[1], 2 * pi);
  return section;
}

Figure poincare_figure(const DoublePendulum& pendulum, const std::vector<Hit>& section, double t_end) {
  // The energy leaves two values of omega1 for each point of the figure, and the sign of p1 tells them apart.
  const Style style = section.size() > 200 ? Style::dots : Style::markers;
  std::vector<Series> sheets{{.style = style}, {.style = style, .colour = colour::orange}};
  for (const Hit& hit : section) {
    const double p1 = pendulum.equations<double>().to_canonical(Equations::state(hit.y))[2];
    sheets[p1 > 0 ? 0 : 1].add(hit.y[1], hit.y[3]);
  }
  sheets[0].title = fmt::format("{} crossings with p₁ > 0", sheets[0].x.size());
  sheets[1].title = fmt::format("{} with p₁ ≤ 0, on a second sheet", sheets[1].x.size());
  return {"poincare",
          "Double pendulum: Poincaré section at θ₁ = 0 with ω₁ > 0",
          fmt::format("{}\n{} crossings in {:g} s", pendulum.model().description, section.size(), t_end),
          {{.x = {"θ₂ less whole turns (rad)"}, .y = {"ω₂ (rad/s)"}, .series = sheets}}};
}

}  // namespace homework
