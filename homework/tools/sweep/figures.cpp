#include "homework/tools/sweep/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "homework/io/output/printout.hpp"
#include "homework/tools/run/figures/section.hpp"

namespace homework::sweeping {
namespace {

constexpr std::uint64_t most_points = 60'000;
constexpr std::uint64_t most_cells_across = 1024;
constexpr std::size_t most_mark_numbers = 2'000'000;
/// A list of no more values gives a curve for each.
constexpr std::uint64_t most_listed_curves = 9;

/// Puts a curve's points in the order of x, which a list need not have.
void sort_by_x(Series& series) {
  std::vector<std::pair<double, double>> points;
  for (std::size_t k = 0; k < series.x.size(); ++k) points.emplace_back(series.x[k], series.y[k]);
  std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
  for (std::size_t k = 0; k < points.size(); ++k) std::tie(series.x[k], series.y[k]) = points[k];
}

}  // namespace

SweepFigures::SweepFigures(const Sweep& sweep, FigureChoice choice)
    : sweep_(sweep),
      choice_(std::move(choice)),
      shown_(sweep.status_column() + 1),
      spread_(sweep.cases.spread()),
      listed_(short_list()),
      points_(3),
      marks_(sweep.mark_columns.size() + 1) {
  const Cases& cases = sweep.cases;
  if (!choice_.shown.empty()) {
    shown_ =
        find_column(choice_.shown_option, choice_.shown, sweep.columns, shown_, sweep.agrees_column() + 1);
  } else if (!sweep.can_stop) {
    shown_ += 1 + first_varying_column(sweep.model.equations);
  }
  if (!sweep.curve_columns.empty()) curves_.emplace(sweep, choice_);
  // Only the curves have the outputs.
  const auto suits_marks = [&](const std::string& name) {
    return !curves_ || std::ranges::count(sweep.mark_columns, name) > 0;
  };
  if (choice_.plane.size() == 2 && std::ranges::all_of(choice_.plane, suits_marks)) {
    for (const std::string& name : choice_.plane)
      plane_.push_back(
          find_column(choice_.plane_option, name, sweep.mark_columns, 0, sweep.mark_columns.size()));
  }
  if (listed_) {
    std::erase(spread_, *listed_);
    for (const double value : cases.axes[*listed_].list)
      points_.push_back({.title = fmt::format("{} = {:.6g}", cases.names[*listed_], value),
                         .colour = colour::cycle(points_.size() - 3)});
  }
  if (!is_map()) return;
  image_.columns = std::min(cases.axes[spread_[0]].count, most_cells_across);
  image_.rows = std::min(cases.axes[spread_[1]].count, most_cells_across);
}

std::optional<std::size_t> SweepFigures::short_list() const {
  const std::vector<GridAxis>& axes = sweep_.cases.axes;
  if (spread_.size() != 2 || axes.empty()) return {};
  const auto length = [&](std::size_t k) { return axes[k].list.empty() ? most_runs : axes[k].count; };
  const std::size_t shorter = std::ranges::min(spread_, {}, length);
  return length(shorter) <= most_listed_curves ? std::optional(shorter) : std::nullopt;
}

bool SweepFigures::is_map() const {
  const std::vector<GridAxis>& axes = sweep_.cases.axes;
  return spread_.size() == 2 && !axes.empty() && axes[spread_[0]].list.empty() &&
         axes[spread_[1]].list.empty();
}

void SweepFigures::add(Kind kind, std::uint64_t run, const Record& cells) {
  if (kind == Kind::run) add_run(run, cells);
  if (kind == Kind::mark) add_mark(cells);
  if (kind == Kind::curve && curves_) curves_->add_row(cells);
}

void SweepFigures::add_run(std::uint64_t number, const Record& cells) {
  verdict_ = verdict_of(sweep_, cells);
  if (verdict_ == Verdict::disagrees && !choice_.grey) verdict_ = Verdict::sound;
  if (curves_) curves_->add_run(number, cells, verdict_);
  const double value = number_in(cells[shown_]);
  if (is_map()) {
    const GridAxis& across = sweep_.cases.axes[spread_[0]];
    const GridAxis& up = sweep_.cases.axes[spread_[1]];
    const auto cell = [](const GridAxis& axis, std::uint64_t k, std::uint64_t count) {
      return (axis.from > axis.to ? axis.count - 1 - k : k) * count / axis.count;
    };
    image_.cells.resize(image_.columns * image_.rows);
    double& place = image_.cells[cell(up, number % up.count, image_.rows) * image_.columns +
                                 cell(across, number / up.count, image_.columns)];
    place = value;
    if (verdict_ == Verdict::disagrees) place = Image::grey;
    if (verdict_ == Verdict::failed || !std::isfinite(value)) place = Image::red;
    return;
  }
  // Thinning must leave points on every curve of a short list.
  const std::uint64_t place =
      listed_ && *listed_ > spread_[0] ? number / sweep_.cases.axes[*listed_].count : number;
  if (place % (sweep_.cases.count / most_points + 1) != 0) return;
  const bool is_plane = spread_.size() == 2;
  const double x =
      spread_.size() == 1 || is_plane ? number_in(cells[1 + spread_[0]]) : static_cast<double>(number);
  std::size_t own_curve = 0;
  if (listed_) {
    const std::vector<double>& list = sweep_.cases.axes[*listed_].list;
    own_curve =
        3 + (*listed_ < spread_[0] ? number / (sweep_.cases.count / list.size()) : number % list.size());
  }
  Series& series = points_[verdict_ == Verdict::sound ? own_curve : static_cast<std::size_t>(verdict_)];
  series.add(x, is_plane ? number_in(cells[1 + spread_[1]]) : value);
  if (verdict_ == Verdict::sound && is_plane) series.shade.push_back(value);
  if (verdict_ != Verdict::sound && !is_plane) points_[own_curve].add(x, NAN);
}

void SweepFigures::add_mark(const Record& cells) {
  if (number_in(cells[sweep_.status_column()]) < choice_.marks_from || mark_count_++ % mark_stride_ != 0)
    return;
  for (std::size_t k = 0; k < cells.size(); ++k) marks_[k].push_back(number_in(cells[k]));
  marks_.back().push_back(verdict_ == Verdict::disagrees ? 1 : 0);
  if (marks_[0].size() * marks_.size() < most_mark_numbers) return;
  // An odd factor keeps both halves of an orbit of period two.
  for (std::vector<double>& column : marks_) {
    for (std::size_t k = 0; 3 * k < column.size(); ++k) column[k] = column[3 * k];
    column.resize((column.size() + 2) / 3);
  }
  mark_stride_ *= 3;
}

Axis SweepFigures::varied_axis(std::size_t k) const {
  const Cases& cases = sweep_.cases;
  if (cases.axes.empty()) return choice_.logs.axis(cases.names[k]);
  const GridAxis& axis = cases.axes[k];
  if (!is_map()) return {cases.names[k], axis.log || choice_.logs.has(cases.names[k])};
  const double first = axis.place(-0.5);
  const double last = axis.place(static_cast<double>(axis.count) - 0.5);
  return {cases.names[k], axis.log, std::min(first, last), std::max(first, last)};
}

Panel SweepFigures::map_panel() {
  Panel panel{.x = varied_axis(spread_[0]),
              .y = varied_axis(spread_[1]),
              .colour_bar = choice_.logs.axis(sweep_.columns[shown_])};
  const auto has = [&](double code) { return std::ranges::count(image_.cells, code) > 0; };
  if (has(Image::grey)) panel.series.push_back(legend_entry(disagrees_title, colour::grey));
  if (has(Image::red)) panel.series.push_back(legend_entry("failed, or not finite", colour::red));
  panel.image = std::move(image_);
  return panel;
}

Panel SweepFigures::points_panel() {
  const bool is_plane = spread_.size() == 2;
  const bool is_curve = spread_.size() == 1 && !sweep_.cases.axes.empty();
  const std::string& shown = sweep_.columns[shown_];
  for (Series& series : points_)
    series.style = sweep_.cases.count > 2000 ? Style::dots : Style::small_markers;
  double lowest = INFINITY;
  for (std::size_t k = 0; k < points_.size(); k += k == 0 ? 3 : 1) {
    lowest = std::min(lowest, range_of(points_[k].y).min);
    if (!is_curve) continue;
    points_[k].style = points_[k].x.size() > 200 ? Style::line : Style::line_with_markers;
    sort_by_x(points_[k]);
  }
  points_[1].title = disagrees_title;
  points_[1].colour = colour::grey;
  points_[2].title = is_plane ? "failed" : "failed, with no value";
  points_[2].colour = colour::red;
  // A failed run may have ended far off the scale, so it is shown at the foot of it.

  if (!is_plane) std::fill(points_[2].y.begin(), points_[2].y.end(), std::isfinite(lowest) ? lowest : 0);
  std::erase_if(points_, [](const Series& series) { return series.x.empty(); });
  return {.x = spread_.size() == 1 || is_plane ? varied_axis(spread_[0]) : Axis{"run"},
          .y = is_plane ? varied_axis(spread_[1]) : choice_.logs.axis(shown),
          .series = std::move(points_),
          .colour_bar = is_plane ? choice_.logs.axis(shown) : Axis{}};
}

/// A parameter against a variable, which is a bifurcation diagram, or else two variables, which is a section.
/// A variable that has the same value at every mark is passed over.
std::vector<std::size_t> SweepFigures::usual_plane() const {
  std::vector<std::size_t> plane;
  for (const std::size_t k : spread_) {
    if (plane.empty() && !sweep_.cases.names[k].ends_with(')')) plane.push_back(1 + k);
  }
  const std::size_t first_state = sweep_.status_column() + 2;
  for (const std::size_t i : telling_variables(
           sweep_.model.equations, std::span(marks_).subspan(first_state, marks_.size() - first_state - 1)))
    plane.push_back(first_state + i);
  if (plane.size() < 2)
    return {spread_.empty() ? 0 : 1 + spread_[0],
            plane.empty() || plane[0] < first_state ? first_state - 2 : plane[0]};
  return {plane[0], plane[1]};
}

Panel SweepFigures::marks_panel() const {
  const std::vector<std::size_t> plane = plane_.empty() ? usual_plane() : plane_;
  const std::size_t first_state = sweep_.status_column() + 2;
  const auto is_angle = [&](std::size_t k) {
    return k >= first_state && sweep_.model.equations.is_angle(k - first_state);
  };
  const auto axis = [&](std::size_t k) {
    const bool log = k >= 1 && k <= sweep_.cases.axes.size() && sweep_.cases.axes[k - 1].log;
    return Axis{sweep_.mark_columns[k] + (is_angle(k) ? ", less whole turns" : ""),
                log || choice_.logs.has(sweep_.mark_columns[k])};
  };
  const Style style = marks_[0].size() > 2000 ? Style::dots : Style::small_markers;
  Series sound{.style = style};
  Series doubtful{.style = style, .colour = colour::grey};
  for (std::size_t m = 0; m < marks_[0].size(); ++m) {
    const auto value = [&](std::size_t k) {
      return is_angle(k) ? std::remainder(marks_[k][m], 2 * std::numbers::pi) : marks_[k][m];
    };
    (marks_.back()[m] != 0 ? doubtful : sound).add(value(plane[0]), value(plane[1]));
  }
  Panel panel{.x = axis(plane[0]), .y = axis(plane[1])};
  if (!doubtful.x.empty()) panel.series = {std::move(doubtful), legend_entry(disagrees_title, colour::grey)};
  panel.series.push_back(std::move(sound));
  return panel;
}

std::vector<Figure> SweepFigures::take(const std::string& remark) && {
  const std::string title = std::filesystem::path(sweep_.model.name).filename().string();
  const std::string subtitle = fmt::format("{}\n{}; {}", sweep_.description, sweep_.method, remark);
  std::vector<Figure> figures;
  figures.push_back(
      {"sweep", fmt::format("{}: {} of each run", title, sweep_.columns[shown_]), subtitle, {}});
  figures[0].panels.push_back(is_map() ? map_panel() : points_panel());
  if (is_map()) figures[0].height = 1130;
  if (curves_) {
    Figure& curves = figures.emplace_back(std::move(*curves_).take());
    curves.title = title + ": " + curves.title;
    curves.subtitle = subtitle;
  }
  if (marks_[0].empty()) {
    if (!sweep_.mark_columns.empty())
      print_note(fmt::format("no run marked an event from t = {:g} on, so there is no figure of marks",
                             choice_.marks_from));
    return figures;
  }
  const std::string thinned = mark_stride_ > 1 ? fmt::format(", one in {}", mark_stride_) : "";
  figures.push_back(
      {"marks", fmt::format("{}: the marked events of all runs{}", title, thinned), subtitle, {}});
  figures.back().panels.push_back(marks_panel());
  return figures;
}

}  // namespace homework::sweeping
