#include "homework/tools/sweep/curves.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"

namespace homework::sweeping {
namespace {

constexpr std::uint64_t most_curves = 200;
constexpr std::uint64_t most_named_curves = 9;
constexpr std::size_t most_points_of_a_panel = 400'000;
constexpr std::size_t most_default_panels = 4;
constexpr std::size_t most_asked_panels = 12;

}  // namespace

CurveFigure::CurveFigure(const Sweep& sweep, const FigureChoice& choice)
    : sweep_(sweep),
      choice_(choice),
      spread_(sweep.cases.spread()),
      stride_((sweep.cases.count - 1) / most_curves + 1) {
  const Record& columns = sweep.curve_columns;
  const std::size_t t = sweep.status_column();
  std::vector<std::size_t> places;
  for (const std::string& name : choice.plane)
    places.push_back(find_column(choice.plane_option, name, columns, 0, columns.size()));
  if (places.size() > most_asked_panels + 1)
    refuse("{} is limited to {} columns", choice.plane_option, most_asked_panels);
  // A plane with a varied value is meant for the marks.
  if (std::ranges::any_of(places, [&](std::size_t place) { return place < t; })) places.clear();
  if (std::erase(places, t) == 0 && places.size() == 2) {
    planes_.emplace_back(places[0], places[1]);
  } else {
    const auto shown =
        std::find(columns.begin() + static_cast<std::ptrdiff_t>(t) + 1, columns.end(), choice.shown);
    if (places.empty() && shown != columns.end())
      places.push_back(static_cast<std::size_t>(shown - columns.begin()));
    if (places.empty()) {
      places.resize(columns.size() - t - 1);
      std::iota(places.begin(), places.end(), t + 1);
      places = spread(places, most_default_panels);
    }
    for (const std::size_t place : places) planes_.emplace_back(t, place);
  }
  for (const auto& [x, y] : planes_)
    panels_.push_back(
        {.x = x == t ? Axis{"time t"} : choice.logs.axis(columns[x]), .y = choice.logs.axis(columns[y])});
}

void CurveFigure::add_run(std::uint64_t number, const Record& cells, Verdict verdict) {
  finish_run();
  is_run_drawn_ = number % stride_ == 0;
  if (!is_run_drawn_) return;
  Series curve{.colour = colour::cycle(number)};
  if (sweep_.cases.count <= most_named_curves) {
    Names values;
    for (const std::size_t k : spread_)
      values.push_back(fmt::format("{} = {:.6g}", sweep_.cases.names[k], number_in(cells[1 + k])));
    curve.title =
        values.size() <= 3 ? fmt::format("{}", fmt::join(values, ", ")) : fmt::format("run {}", number);
    if (verdict == Verdict::failed) curve.title += " (failed)";
  } else if (verdict != Verdict::disagrees) {
    curve.shade = {number_in(cells[spread_.empty() ? 0 : 1 + spread_[0]])};
  }
  if (verdict == Verdict::disagrees) curve.colour = colour::grey;
  has_grey_ = has_grey_ || verdict == Verdict::disagrees;
  for (Panel& panel : panels_) panel.series.push_back(curve);
}

void CurveFigure::add_row(const Record& cells) {
  for (std::size_t k = 0; k < panels_.size() && is_run_drawn_; ++k)
    panels_[k].series.back().add(number_in(cells[planes_[k].first]), number_in(cells[planes_[k].second]));
}

void CurveFigure::finish_run() {
  if (!std::exchange(is_run_drawn_, false)) return;
  const std::size_t most_points =
      most_points_of_a_panel / std::clamp<std::uint64_t>(sweep_.cases.count, 10, most_curves);
  for (Panel& panel : panels_) {
    Series& curve = panel.series.back();
    curve.x = spread(curve.x, most_points);
    curve.y = spread(curve.y, most_points);
    if (!curve.shade.empty()) curve.shade.assign(curve.x.size(), double{curve.shade[0]});
    if (curve.x.size() <= 30) curve.style = Style::line_with_markers;
  }
}

Figure CurveFigure::take() && {
  finish_run();
  const Cases& cases = sweep_.cases;
  if (planes_[0].first == sweep_.status_column()) {
    std::vector<Series> some;
    Range times{HUGE_VAL, -HUGE_VAL};
    for (const Panel& panel : panels_) {
      for (const Series& curve : spread(panel.series, most_named_curves)) some.push_back(curve);
    }
    for (const Series& curve : panels_[0].series) {
      for (const double t : curve.x) times.include(t);
    }
    const std::optional<double> log_from = choice_.logs.first_time(some);
    for (Panel& panel : panels_) {
      if (times.length() > 0) panel.x = time_axis(times.max, false, times.min);
      if (log_from) use_log_time(panel, *log_from);
    }
  }
  for (Panel& panel : panels_) {
    if (has_grey_) panel.series.push_back(legend_entry(disagrees_title, colour::grey));
    if (cases.count <= most_named_curves) continue;
    panel.colour_bar = spread_.empty() ? Axis{"run"} : choice_.logs.axis(cases.names[spread_[0]]);
    if (!spread_.empty() && !cases.axes.empty() && cases.axes[spread_[0]].log) panel.colour_bar.log = true;
  }
  // One legend serves all.
  const int columns = panels_.size() > 3 ? 2 : 1;
  for (std::size_t k = 1; k < panels_.size() && columns == 1; ++k) {
    for (Series& curve : panels_[k].series) curve.title.clear();
  }
  const int rows = (static_cast<int>(panels_.size()) + columns - 1) / columns;
  return {"curves",
          stride_ == 1 ? "the curves of all runs" : fmt::format("the curves of one run in {}", stride_),
          "",
          std::move(panels_),
          columns,
          columns == 1 ? 1200 : 1600,
          std::max(800, 130 + 380 * rows)};
}

}  // namespace homework::sweeping
