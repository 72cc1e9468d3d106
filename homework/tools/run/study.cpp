#include "homework/tools/run/study.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace homework {
namespace {

/// Points `first` to `last` - 1 of the path, shaded by time. A line is broken where it wraps around.
Series piece(const Series& path, const std::vector<double>& t, std::size_t first, std::size_t last,
             bool wraps) {
  Series series{.style = path.style};
  const auto add = [&](double x, double y, std::size_t k) {
    series.add(x, y);
    series.shade.push_back(t[k]);
    if (!path.z.empty()) series.z.push_back(path.z[k]);
  };
  for (std::size_t k = first; k < last; ++k) {
    const double place = wraps ? std::remainder(path.x[k], 2 * std::numbers::pi) : path.x[k];
    if (wraps && k > first && std::abs(place - series.x.back()) > std::numbers::pi &&
        path.style == Style::line) {
      const double before = series.x.back();
      const double turn = std::copysign(2 * std::numbers::pi, before);
      add(place + turn, path.y[k], k);
      add(NAN, NAN, k);
      add(before - turn, path.y[k - 1], k);
    }
    add(place, path.y[k], k);
  }
  return series;
}

}  // namespace

void write_cells(CsvWriter& csv, Cells cells, std::optional<std::size_t> line) {
  if (cells.digits.empty()) {
    if (line) cells.y.insert(cells.y.begin(), static_cast<double>(*line));
    cells.y.insert(cells.y.begin(), cells.t);
    csv.row(cells.y);
  } else {
    if (line) cells.digits.insert(cells.digits.begin() + 1, std::to_string(*line));
    csv.line(fmt::format("{}", fmt::join(cells.digits, ",")));
  }
}

Study simulate(const Model& model, Request request, const Output& output) {
  CsvWriter csv(output.folder / "trajectory.csv", "t," + csv_header(names_beside({"t"}, model.columns)));
  request.on_row = [&](Cells row) { write_cells(csv, std::move(row)); };
  request.most_rows = most_rows;
  // A folder that cannot be written shows at the first step, even if the first row comes much later.
  request.observers.emplace_back([&](const Step& /*step*/) { csv.open(); });
  const Result result = run(model, request);
  if (result.complete) csv.commit();
  return {result, summary_of(model, result)};
}

Trust::Trust(const Model& model, const Result& result, const Output& output)
    : subtitle(model.description + "\n" + result.method),
      t0(model.t0),
      t_final(result.t_final),
      has_units(model.has_units) {
  if (is_backwards()) until = -until;
  if (!result.complete)
    subtitle += fmt::format(", FAILED at t = {:.6g} ({})", t_final, odes::name(result.status));
  const double untrue_span = is_backwards() ? result.horizon - t_final : t_final - result.horizon;
  if (untrue_span <= 0)
    subtitle += result.complete ? ": true to 0.001 throughout" : ": true to 0.001 until then";
  if (!(untrue_span > 0)) return;
  subtitle += fmt::format(": true to 0.001 up to about t = {:.3g}{}{}", result.horizon, model.seconds(),
                          output.grey ? ", and grey beyond" : "");
  if (output.grey) until = result.horizon;
}

Panel time_panel(const Trust& trust, std::string label, std::vector<Series> series) {
  return {.x = trust.time_axis(trust.t_final),
          .y = {std::move(label)},
          .series = std::move(series),
          .grey_from = trust.until,
          .is_backwards = trust.is_backwards()};
}

Panel path_panel(const Trust& trust, const std::vector<double>& t, const Series& path, bool wraps) {
  const auto known = static_cast<std::size_t>(
      std::ranges::partition_point(t, [&](double time) { return trust.holds_at(time); }) - t.begin());
  const double last = t.empty() ? trust.t0 : t.back();
  Panel panel{.colour_bar = trust.time_axis(trust.holds_at(last) ? last : trust.until)};
  if (known < t.size()) {
    const Series beyond = piece(path, t, std::max<std::size_t>(known, 1) - 1, t.size(), wraps);
    panel.series.push_back(
        {"beyond the horizon", beyond.x, beyond.y, path.style, colour::grey, 1, {}, beyond.z});
  }
  panel.series.push_back(piece(path, t, 0, known, wraps));
  const Series start = piece(path, t, 0, std::min<std::size_t>(1, t.size()), wraps);
  panel.series.push_back({"start", start.x, start.y, Style::markers, colour::red, 1.5, {}, start.z});
  return panel;
}

Panel drift_panel(const std::vector<Result>& results, std::string label, double hopeless) {
  Panel panel{.x = time_axis(0), .y = {.label = std::move(label), .log = true}};
  for (const Result& result : results) {
    const Drift& drift = result.drifts.at(0);
    Series error{.title = result.method, .x = drift.t, .colour = colour::cycle(panel.series.size())};
    for (const double change : drift.error) error.y.push_back(change == 0 ? NAN : std::abs(change));
    panel.series.push_back(std::move(error));
    panel.x.max = std::max(*panel.x.max, result.t_final);
    if (hopeless > 0 && !(drift.largest < hopeless)) panel.y.max = hopeless;
  }
  return panel;
}

}  // namespace homework
