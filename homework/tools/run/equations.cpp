#include "homework/tools/run/equations.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "homework/tools/run/figures/drawing.hpp"
#include "homework/tools/run/sampling.hpp"

namespace homework {
namespace {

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

void add_measures(const TextModel& text, const Model& model, const Names& names, Study& study) {
  const Result& result = study.result;
  Printout& summary = study.summary;
  summary.set("index", text.equations.index());
  summary.set("events", result.events.size());
  if (text.equations.index() > 0) summary.add("", "index of the DAE", text.equations.index());
  if (!model.event_lines.empty()) summary.add("", "events", result.events.size());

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
  plots.logs.check(model.columns, model.t0, end_of(model, request));
  const Choice choice(model, plots);
  std::optional<RunFigures> figures;
  if (output.plot) figures.emplace(model, choice, request);
  if (film != nullptr)
    request.observers.push_back(film_observer(text, model.t0, end_of(model, request), *film));

  CsvWriter events(output.folder / "events.csv",
                   "t,line," + csv_header(names_beside({"t", "line"}, text.equations.names())));
  Study study = simulate(model, request, output);
  add_measures(text, model, choice.conserved, study);
  if (study.result.complete) {
    for (const Hit& hit : study.result.events) write_cells(events, hit, hit.line);
    events.commit();
  }
  if (figures) std::move(*figures).draw(output, study);
  if (!study.figures.empty() && choice.left_out > 0)
    study.summary.add("", "columns not drawn", choice.left_out,
                      fmt::format("({} t,NAME,... chooses)", plots.option));
  return study;
}

}  // namespace homework
