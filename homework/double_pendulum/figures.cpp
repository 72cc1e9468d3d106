#include "homework/double_pendulum/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace homework::double_pendulum {
namespace {

constexpr double most_points = 60000;
constexpr double least_points = 1000;

std::string subtitle(const Setup& setup, const Result& result) {
  const std::string trust =
      result.horizon < result.ending.t_final
          ? fmt::format("true to 0.001 rad up to t = {:.3g} s, and grey beyond", result.horizon)
          : "true to 0.001 rad throughout";
  return fmt::format("{}\n{}: {}", setup.description(), result.method, trust);
}

Axis time_axis(double t_end) { return {.label = "time t (s)", .min = 0, .max = t_end}; }

/// Appends the piece of a curve from point `first` to point `last` - 1. Where `wraps`, x is an angle, and the
/// line is broken as it leaves one side of the plot.
void append(Series& series, const std::vector<double>& x, const std::vector<double>& y,
            const std::vector<double>* t, std::size_t first, std::size_t last, bool wraps) {
  const auto add = [&](double a, double b, std::size_t k) {
    series.x.push_back(a);
    series.y.push_back(b);
    if (t != nullptr) series.shade.push_back((*t)[k]);
  };
  for (std::size_t k = first; k < last; ++k) {
    const double place = wraps ? std::remainder(x[k], 2 * std::numbers::pi) : x[k];
    if (wraps && k > first && std::abs(place - series.x.back()) > std::numbers::pi &&
        series.style == Style::line) {
      const double before = series.x.back();
      const double turn = std::copysign(2 * std::numbers::pi, before);
      add(place + turn, y[k], k);
      add(NAN, NAN, k);
      add(before - turn, y[k - 1], k);
    }
    add(place, y[k], k);
  }
}

/// A curve coloured by time up to the horizon and grey beyond, with its start marked.
Panel curve_panel(const Result& result, const Trace& trace, const std::vector<double>& x,
                  const std::vector<double>& y, bool wraps) {
  const auto true_points = static_cast<std::size_t>(
      std::upper_bound(trace.t.begin(), trace.t.end(), result.horizon) - trace.t.begin());
  const Style style = trace.continuous ? Style::line : Style::dots;
  Series beyond{.title = "beyond the horizon", .style = style, .colour = colour::grey, .width = 1};
  Series known{.title = "true orbit", .style = style};
  Series start{.title = "start", .style = Style::markers, .colour = colour::red};
  if (true_points < x.size())
    append(beyond, x, y, nullptr, std::max<std::size_t>(true_points, 1) - 1, x.size(), wraps);
  append(known, x, y, &trace.t, 0, true_points, wraps);
  append(start, x, y, nullptr, 0, std::min<std::size_t>(1, x.size()), wraps);
  Panel panel{.colour_bar = time_axis(result.horizon)};
  if (!beyond.x.empty()) panel.series.push_back(std::move(beyond));
  panel.series.push_back(std::move(known));
  panel.series.push_back(std::move(start));
  return panel;
}

Panel time_panel(const Result& result, const Trace& trace, const std::vector<double>& values,
                 const std::string& name, const char* paint) {
  const Style style = trace.continuous ? Style::line : Style::dots;
  Panel panel{.x = time_axis(result.ending.t_final), .y = {name + " (m)"}, .grey_from = result.horizon};
  panel.series = {{.title = name + "(t)", .style = style, .colour = paint},
                  {.style = style, .colour = colour::grey}};
  for (std::size_t k = 0; k < values.size(); ++k) {
    const bool known = trace.t[k] <= result.horizon;
    const bool last_known = known && k + 1 < values.size() && trace.t[k + 1] > result.horizon;
    for (std::size_t part = known ? 0 : 1; part <= (known && !last_known ? 0U : 1U); ++part) {
      panel.series[part].x.push_back(trace.t[k]);
      panel.series[part].y.push_back(values[k]);
    }
  }
  if (!panel.series[1].x.empty()) panel.series[1].title = "beyond the horizon";
  return panel;
}

}  // namespace

Sampler Trace::sampler(const Setup& setup, double t_end) {
  const double smooth = std::min(setup.natural_step() / 8, t_end / least_points);
  const double spacing = std::max(smooth, t_end / most_points);
  continuous = spacing <= 4 * smooth;
  return {spacing, t_end, [this, model = setup.model<double>()](double time, std::span<const double> y) {
            const std::array<double, 4> place = model.positions(Model<double>::state(y));
            t.push_back(time);
            x2.push_back(place[2]);
            y2.push_back(place[3]);
            theta2.push_back(y[1]);
            omega2.push_back(y[3]);
          }};
}

Figure trajectory_figure(const Setup& setup, const Result& result, const Trace& trace) {
  Panel panel = curve_panel(result, trace, trace.x2, trace.y2, false);
  panel.x.label = "x₂ (m)";
  panel.y.label = "y₂ (m)";
  panel.equal_scales = true;
  const std::array<double, 4> place = setup.model<double>().positions(setup.start<double>());
  panel.series.push_back({"rods at the start",
                          {0, place[0], place[2]},
                          {0, place[1], place[3]},
                          Style::line_with_markers,
                          colour::black,
                          2});
  return {"trajectory", "Double pendulum: path of the lower mass", subtitle(setup, result), {panel}};
}

Figure position_figure(const Setup& setup, const Result& result, const Trace& trace) {
  return {"position",
          "Double pendulum: position of the lower mass over time",
          subtitle(setup, result),
          {time_panel(result, trace, trace.x2, "x₂", colour::blue),
           time_panel(result, trace, trace.y2, "y₂", colour::red)}};
}

Figure phase_figure(const Setup& setup, const Result& result, const Trace& trace) {
  Figure figure{"phase", "Double pendulum: phase plot of the lower rod", subtitle(setup, result), {}};
  const bool turns_over = std::any_of(trace.theta2.begin(), trace.theta2.end(),
                                      [](double angle) { return std::abs(angle) > std::numbers::pi; });
  figure.panels.push_back(curve_panel(result, trace, trace.theta2, trace.omega2, false));
  figure.panels[0].x.label = "θ₂ (rad)";
  if (turns_over) {
    figure.panels.push_back(curve_panel(result, trace, trace.theta2, trace.omega2, true));
    figure.panels[1].x = {
        .label = "θ₂ less whole turns (rad)", .min = -std::numbers::pi, .max = std::numbers::pi};
    for (Series& series : figure.panels[1].series) series.title.clear();
    figure.height = 1200;
  }
  for (Panel& panel : figure.panels) panel.y.label = "ω₂ (rad/s)";
  return figure;
}

Panel drift_panel(const Setup& setup, const std::vector<Result>& results) {
  Panel panel{.x = time_axis(results.front().ending.t_final),
              .y = {.label = "|E(t) − E(0)| (J)", .log = true}};
  for (const Result& result : results) {
    Series error{.title = result.method, .x = result.energy.t, .colour = colour::cycle(panel.series.size())};
    for (const double change : result.energy.error) error.y.push_back(change == 0 ? NAN : std::abs(change));
    panel.series.push_back(std::move(error));
    const double hopeless = 100 * setup.available_energy();  // a blow-up leaves by the top
    if (hopeless > 0 && !(result.energy.largest_error < hopeless)) panel.y.max = hopeless;
  }
  return panel;
}

Figure energy_figure(const Setup& setup, const std::vector<Result>& results) {
  Panel drift = drift_panel(setup, results);
  Panel total{.title = "Total energy", .x = drift.x, .y = {"E (J)"}, .series = drift.series};
  if (drift.y.max) total.y.max = results.front().energy.initial + *drift.y.max;
  drift.title = "Its drift from the start";
  for (std::size_t k = 0; k < results.size(); ++k) {
    total.series[k].y = results[k].energy.error;
    for (double& energy : total.series[k].y) energy += results[k].energy.initial;
    drift.series[k].title.clear();
  }
  return {
      .name = "energy",
      .title = "Double pendulum: is energy conserved?",
      .subtitle = fmt::format("{}\nE(0) = {:.10g} J", setup.description(), results.front().energy.initial),
      .panels = {total, drift},
      .height = 1000};
}

}  // namespace homework::double_pendulum
