#include "homework/tools/run/equations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/assignment/studies/orbit.hpp"
#include "homework/errors.hpp"
#include "homework/tools/run/sampling.hpp"

namespace homework {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_panels = 12;
constexpr std::size_t most_pages = 3;
constexpr std::size_t most_default_planes = 4;
constexpr std::size_t most_paths = 8;

bool has(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// At most so many, evenly spread from the first to the last.
template <class Item>
std::vector<Item> spread(const std::vector<Item>& all, std::size_t most) {
  if (all.size() <= most) return all;
  std::vector<Item> some(most);
  for (std::size_t k = 0; k < most; ++k) some[k] = all[k * (all.size() - 1) / (most - 1)];
  return some;
}

Names conserved_names(const TextModel& text) {
  Names names;
  for (const auto& column : text.equations.columns()) {
    if (column.conserved) names.push_back(column.name);
  }
  return names;
}

/// What is to be drawn.
struct Choice {
  Choice(const TextModel& text, const Model& model, const Plots& plots) : option_(plots.option) {
    for (const Plot& plot : plots.list) add(model, plot);
    if (curves.size() > most_pages * most_panels || planes.size() > most_panels) {
      throw UsageError(fmt::format("{} is limited to {} columns against time and {} planes", option_,
                                   most_pages * most_panels, most_panels));
    }
    if (curves.empty()) choose_curves(text, model);
    if (planes.empty()) choose_planes(model);
    choose_points(text, model);
  }

  Names curves;
  std::vector<Plot> planes;
  /// Places in Equations::point_names.
  std::vector<std::size_t> points;
  std::size_t left_out = 0;

 private:
  void add(const Model& model, Plot plot) {
    const bool against_time = std::erase(plot, "t") > 0 || plot.size() == 1;
    if (plot.empty() || (plot.size() > 3 && !against_time))
      throw UsageError(option_ + " takes two or three columns for planes, as x,z, or t and others, as t,x,y");
    for (const std::string& name : plot) {
      if (has(model.columns, name)) continue;
      throw UsageError(fmt::format("{}: there is no column '{}' among {}{}; an output line adds one", option_,
                                   name, fmt::join(spread(model.columns, 20), ", "),
                                   model.columns.size() > 20 ? " and others" : ""));
    }
    if (against_time) {
      curves.insert(curves.end(), plot.begin(), plot.end());
      return;
    }
    for (std::size_t j = 1; j < plot.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) planes.push_back({plot[i], plot[j]});
    }
  }

  void choose_curves(const TextModel& text, const Model& model) {
    const Names conserved = conserved_names(text);
    std::copy_if(model.columns.begin(), model.columns.end(), std::back_inserter(curves),
                 [&](const std::string& name) { return !has(conserved, name); });
    if (curves.size() <= most_pages * most_panels) return;
    left_out = curves.size() - most_panels;
    curves = spread(curves, most_panels);
  }

  /// Each variable against its rate, or else the first three in pairs.
  void choose_planes(const Model& model) {
    Names moving;
    for (std::size_t i = 0; i < model.variables.size(); ++i) {
      const std::string& name = model.columns[i];
      if (model.variables[i].judged == Variable::Judged::not_at_all || model.variables[i].discrete) continue;
      if (name.ends_with('\'') && !name.ends_with("''")) planes.push_back({model.columns[i - 1], name});
      if (moving.size() < 3) moving.push_back(name);
    }
    planes = spread(planes, most_default_planes);
    if (planes.empty() && moving.size() > 1) add(model, moving);
  }

  /// Variables of first order, such as Lorenz's x and y, are seldom a place, and have a phase plane.
  void choose_points(const TextModel& text, const Model& model) {
    const Names names = text.equations.point_names();
    const Names states = text.equations.names();
    std::vector<std::size_t> all;
    for (std::size_t k = 0; k < names.size(); k += 2) all.push_back(k);
    for (const std::size_t k : spread(all, most_paths)) {
      if (!has(states, names[k]) || has(model.columns, names[k] + "'")) points.push_back(k);
    }
  }

  std::string option_;
};

/// The chosen columns, and then the chosen points.
Observer tracer(const TextModel& text, const Model& model, const Choice& choice, double span, Trace& trace) {
  Names names = choice.curves;
  for (const Plot& plane : choice.planes) names.insert(names.end(), plane.begin(), plane.end());
  std::vector<std::size_t> picks;
  for (const std::string& name : names) {
    picks.push_back(static_cast<std::size_t>(std::find(model.columns.begin(), model.columns.end(), name) -
                                             model.columns.begin()));
  }
  const Names point_names = text.equations.point_names();
  for (const std::size_t k : choice.points) {
    names.insert(names.end(), {point_names[k], point_names[k + 1]});
    picks.insert(picks.end(), {model.columns.size() + k, model.columns.size() + k + 1});
  }
  return trace.follower(names, span,
                        [picks, columns = model.in_double({}).columns, count = point_names.size(),
                         points = text.equations.point_values<double>()](double t, State y) {
                          std::vector<double> all = columns({t, y, y});
                          all.resize(all.size() + count);
                          points({t, y, y}, std::span(all).last(count));
                          std::vector<double> picked(picks.size());
                          for (std::size_t k = 0; k < picks.size(); ++k) picked[k] = all[picks[k]];
                          return picked;
                        });
}

Observer film_observer(const TextModel& text, double t0, double t_end, Animation& film) {
  const std::size_t count = text.equations.point_names().size();
  film.show_free_points();
  if (t_end < t0) film.run_backwards();
  return sampler(
      film.frame_time(), t_end,
      [&film, count, body = film.add_body(), points = text.equations.point_values<double>()](double t,
                                                                                             State y) {
        std::vector<double> values(count);
        points({t, y, y}, values);
        Series joints{.x = {0}, .y = {0}};
        for (std::size_t k = 0; k < count; k += 2) joints.add(values[k], values[k + 1]);
        film.add(body, {t, joints.x, joints.y});
      },
      t0);
}

class Drawing {
 public:
  Drawing(const Model& model, const Result& result, const Output& output, const Trace& trace)
      : model_(model), result_(result), trust_(model, result, output), trace_(trace) {}

  void add_curves(const Names& names) {
    // Stiff runs whose steps crowd into the first moments are read on a logarithmic axis.
    const bool logarithmic = result_.stats.jacobians > 0 && trust_.t0 == 0 && !trust_.is_backwards() &&
                             trace_.t[trace_.t.size() / 2] < trust_.t_final / 200;
    const std::size_t pages = (names.size() + most_panels - 1) / most_panels;
    for (std::size_t page = 0; page < pages; ++page) {
      std::vector<Panel> panels;
      for (std::size_t k = page * names.size() / pages; k < (page + 1) * names.size() / pages; ++k) {
        panels.push_back(time_panel(trust_, names[k], {{"", trace_.t, trace_[names[k]], style()}}));
        if (logarithmic) panels.back().x = {.label = "time t", .log = true, .max = trust_.t_final};
      }
      add(page == 0 ? "variables" : fmt::format("variables_{}", page + 1), "the solution over time", panels,
          3, 270);
    }
  }

  void add_planes(const std::vector<Plot>& planes) {
    using std::numbers::pi;
    std::vector<Panel> panels;
    for (const Plot& plane : planes) {
      const bool wraps = is_angle(plane[0]) && turns_over(trace_[plane[0]]);
      Panel& panel = panels.emplace_back(path(plane[0], plane[1], wraps));
      if (wraps) panel.x = {.label = plane[0] + " less whole turns", .min = -pi, .max = pi};
    }
    add("phase", panels.size() == 1 ? "phase plane" : "phase planes", panels, 1, 560);
  }

  /// The last point is coloured by time.
  void add_paths(const Names& names, const std::vector<std::size_t>& points) {
    if (points.empty()) return;
    Panel panel = path(names[points.back()], names[points.back() + 1], false);
    panel.equal_scales = true;
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
      const std::string& x = names[points[k]];
      const std::string& y = names[points[k] + 1];
      Series other{
          fmt::format("({}, {})", x, y), {}, {}, style(), k % 2 == 0 ? colour::purple : colour::brown, 1};
      for (std::size_t j = 0; j < trace_.t.size() && trust_.holds_at(trace_.t[j]); ++j)
        other.add(trace_[x][j], trace_[y][j]);
      panel.series.insert(panel.series.end() - 2, other);
    }
    add("path", fmt::format("path of ({}, {})", panel.x.label, panel.y.label), {panel}, 1, 0);
  }

  void add_drifts(const Names& names) {
    std::vector<Panel> panels;
    for (std::size_t k = 0; k < std::min(names.size(), most_panels); ++k) {
      const Drift& drift = result_.drifts[k];
      panels.push_back({.title = fmt::format("{} = {:.10g} at the start", names[k], drift.initial),
                        .x = trust_.time_axis(trust_.t_final),
                        .y = {"change of " + names[k]},
                        .series = {{"", drift.t, drift.error}}});
    }
    add("drift", "drift of what should be conserved", panels, 3, 300);
  }

  std::vector<Figure> figures;

 private:
  [[nodiscard]] Style style() const { return trace_.continuous ? Style::line : Style::dots; }

  [[nodiscard]] bool is_angle(const std::string& name) const {
    for (std::size_t i = 0; i < model_.variables.size(); ++i) {
      if (model_.columns[i] == name) return model_.variables[i].judged == Variable::Judged::as_angle;
    }
    return false;
  }

  [[nodiscard]] Panel path(const std::string& x, const std::string& y, bool wraps) const {
    Panel panel = path_panel(trust_, trace_.t, {"", trace_[x], trace_[y], style()}, wraps);
    panel.x.label = x;
    panel.y.label = y;
    return panel;
  }

  /// More than `most_in_one_column` panels stand in two.
  void add(const std::string& name, const std::string& subject, const std::vector<Panel>& panels,
           int most_in_one_column, int row_height) {
    if (panels.empty()) return;
    const auto count = static_cast<int>(panels.size());
    const int columns = count > most_in_one_column ? 2 : 1;
    const int least_height = most_in_one_column == 1 && count == 1 ? 900 : 650;
    figures.push_back({name, model_.title + ": " + subject, trust_.subtitle, panels, columns,
                       columns == 1 ? 1200 : 1500,
                       std::max(least_height, 130 + row_height * ((count + columns - 1) / columns))});
  }

  const Model& model_;
  const Result& result_;
  Trust trust_;
  const Trace& trace_;
};

void add_measures(const TextModel& text, const Model& model, Study& study) {
  const Result& result = study.result;
  Printout& summary = study.summary;
  summary.set("index", text.equations.index());
  summary.set("events", result.events.size());
  if (text.equations.index() > 0) summary.add("", "index of the DAE", text.equations.index());
  if (!model.event_lines.empty()) summary.add("", "events", result.events.size());
  const Names names = conserved_names(text);
  Fields conserved;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const Drift& drift = result.drifts[k];
    conserved.push_back({names[k], Fields{{"initial", drift.initial}, {"max_error", drift.largest}}});
    if (k < most_panels)
      summary.add("", "largest drift of " + names[k], drift.largest,
                  fmt::format("from {:.10g}", drift.initial));
  }
  summary.set("conserved", conserved);
  if (!result.complete) return;
  summary.add("", "message", result.message);
  for (std::size_t i = 0; i < std::min(model.columns.size(), most_panels); ++i)
    summary.add("", "final " + model.columns[i], fmt::format("{:.10g}", result.last.y[i]));
}

}  // namespace

Study study(const TextModel& text, Request request, const Plots& plots, const Output& output,
            Animation* film) {
  const Model model = text.model();
  const Choice choice(text, model, plots);
  Trace trace;
  if (output.plot) request.observers.push_back(tracer(text, model, choice, span_of(model, request), trace));
  if (film != nullptr)
    request.observers.push_back(film_observer(text, model.t0, end_of(model, request), *film));

  CsvWriter events(output.folder / "events.csv",
                   "t,line," + csv_header(names_beside({"t", "line"}, text.equations.names())));
  Study study = simulate(model, request, output);
  add_measures(text, model, study);
  if (!study.result.complete) return study;
  for (const Hit& hit : study.result.events) write_cells(events, hit, hit.line);
  events.commit();
  if (trace.t.empty()) return study;

  trace.finish();
  Drawing drawing(model, study.result, output, trace);
  drawing.add_curves(choice.curves);
  drawing.add_planes(choice.planes);
  drawing.add_paths(text.equations.point_names(), choice.points);
  drawing.add_drifts(conserved_names(text));
  study.figures = std::move(drawing.figures);
  if (choice.left_out > 0)
    study.summary.add("", "columns not drawn", choice.left_out,
                      fmt::format("({} t,NAME,... chooses)", plots.option));
  return study;
}

}  // namespace homework
