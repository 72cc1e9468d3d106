#include "homework/tools/sweep/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {
namespace {

constexpr std::uint64_t most_points = 60'000;
constexpr std::uint64_t most_cells_across = 1024;
constexpr std::size_t most_mark_numbers = 2'000'000;
constexpr const char* disagrees_title = "a nudged start ends elsewhere";

double number_in(const std::string& cell) { return matrix_files::to_number(cell).value_or(NAN); }

std::size_t find_column(std::string_view option, const std::string& name, const Record& columns,
                        std::size_t first, std::size_t end) {
  const std::span<const std::string> offered = std::span(columns).subspan(first, end - first);
  auto found = std::find(offered.begin(), offered.end(), name);
  if (found == offered.end()) found = std::find(offered.begin(), offered.end(), name + '_');  // names_beside
  if (found != offered.end()) return first + static_cast<std::size_t>(found - offered.begin());
  refuse("{}: there is no column '{}'; choose from {}", option, name,
         fmt::join(offered.first(std::min<std::size_t>(offered.size(), 20)), ", "));
}

/// For the legend alone.
Series legend_entry(std::string title, std::string colour) {
  return {std::move(title), {NAN}, {NAN}, Style::markers, std::move(colour)};
}

}  // namespace

Verdict verdict_of(const Sweep& sweep, const Record& cells) {
  const std::string& status = cells[sweep.status_column()];
  if (status != odes::name(odes::Status::success) && status != odes::name(odes::Status::stopped))
    return Verdict::failed;
  return sweep.options.nudge && cells[sweep.agrees_column()] == "0" ? Verdict::disagrees : Verdict::sound;
}

SweepFigures::SweepFigures(const Sweep& sweep, FigureChoice choice)
    : sweep_(sweep),
      choice_(std::move(choice)),
      shown_(sweep.status_column() + 1),
      points_(3),
      marks_(sweep.mark_columns.size() + 1) {
  const Cases& cases = sweep.cases;
  if (!choice_.shown.empty()) {
    shown_ =
        find_column(choice_.shown_option, choice_.shown, sweep.columns, shown_, sweep.agrees_column() + 1);
  } else if (!sweep.can_stop) {
    ++shown_;
  }
  for (const std::string& name : choice_.plane)
    plane_.push_back(
        find_column(choice_.plane_option, name, sweep.mark_columns, 0, sweep.mark_columns.size()));
  for (std::size_t k = 0; k < cases.names.size(); ++k) {
    if (cases.axes.empty() || cases.axes[k].count > 1) spread_.push_back(k);
  }
  if (!is_map()) return;
  image_.columns = std::min(cases.axes[spread_[0]].count, most_cells_across);
  image_.rows = std::min(cases.axes[spread_[1]].count, most_cells_across);
}

void SweepFigures::add_run(std::uint64_t number, const Record& cells) {
  verdict_ = verdict_of(sweep_, cells);
  if (verdict_ == Verdict::disagrees && !choice_.grey) verdict_ = Verdict::sound;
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
  if (number % (sweep_.cases.count / most_points + 1) != 0) return;
  const bool is_plane = spread_.size() == 2;
  const double x =
      spread_.size() == 1 || is_plane ? number_in(cells[1 + spread_[0]]) : static_cast<double>(number);
  Series& series = points_[static_cast<std::size_t>(verdict_)];
  series.add(x, is_plane ? number_in(cells[1 + spread_[1]]) : value);
  if (verdict_ == Verdict::sound && is_plane) series.shade.push_back(value);
  if (verdict_ != Verdict::sound && !is_plane) points_[0].add(x, NAN);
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
  if (cases.axes.empty()) return {cases.names[k]};
  const GridAxis& axis = cases.axes[k];
  if (!is_map()) return {cases.names[k], axis.log};
  const double first = axis.place(-0.5);
  const double last = axis.place(static_cast<double>(axis.count) - 0.5);
  return {cases.names[k], axis.log, std::min(first, last), std::max(first, last)};
}

Panel SweepFigures::map_panel() {
  Panel panel{
      .x = varied_axis(spread_[0]), .y = varied_axis(spread_[1]), .colour_bar = {sweep_.columns[shown_]}};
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
  if (is_curve) points_[0].style = sweep_.cases.count > 200 ? Style::line : Style::line_with_markers;
  points_[1].title = disagrees_title;
  points_[1].colour = colour::grey;
  points_[2].title = is_plane ? "failed" : "failed, with no value";
  points_[2].colour = colour::red;
  // A failed run may have ended far off the scale, so it is shown at the foot of it.
  double lowest = INFINITY;
  for (const double y : points_[0].y) lowest = std::fmin(lowest, y);
  if (!is_plane) std::fill(points_[2].y.begin(), points_[2].y.end(), std::isfinite(lowest) ? lowest : 0);
  std::erase_if(points_, [](const Series& series) { return series.x.empty(); });
  return {.x = spread_.size() == 1 || is_plane ? varied_axis(spread_[0]) : Axis{"run"},
          .y = is_plane ? varied_axis(spread_[1]) : Axis{shown},
          .series = std::move(points_),
          .colour_bar = {is_plane ? shown : ""}};
}

/// A parameter against a variable, which is a bifurcation diagram, or else two variables, which is a section.
/// A variable that has the same value at every mark is passed over.
std::vector<std::size_t> SweepFigures::usual_plane() const {
  std::vector<std::size_t> plane;
  for (const std::size_t k : spread_) {
    if (plane.empty() && !sweep_.cases.names[k].ends_with(')')) plane.push_back(1 + k);
  }
  const std::size_t first_state = sweep_.status_column() + 2;
  for (std::size_t k = first_state; k < sweep_.mark_columns.size(); ++k) {
    const bool is_angle = sweep_.model.equations.is_angle(k - first_state);
    const double first = marks_[k][0];
    const auto differs = [&](double value) {
      return std::abs(is_angle ? std::sin(value - first) : value - first) >
             1e-9 * std::max(1.0, std::abs(first));
    };
    if (std::any_of(marks_[k].begin(), marks_[k].end(), differs)) plane.push_back(k);
  }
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
    return Axis{sweep_.mark_columns[k] + (is_angle(k) ? ", less whole turns" : ""), log};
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
  if (marks_[0].empty()) {
    if (!sweep_.mark_columns.empty())
      print_note(fmt::format("no run marked an event from t = {:g} on, so there is no figure of marks",
                             choice_.marks_from));
    return figures;
  }
  const std::string thinned = mark_stride_ > 1 ? fmt::format(", one in {}", mark_stride_) : "";
  figures.push_back(
      {"marks", fmt::format("{}: the marked events of all runs{}", title, thinned), subtitle, {}});
  figures[1].panels.push_back(marks_panel());
  return figures;
}

}  // namespace homework::sweeping
