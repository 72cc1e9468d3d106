#include "homework/tools/run/figures/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/assignment/studies/orbit.hpp"
#include "homework/tools/run/figures/section.hpp"

namespace homework {
namespace {

/// Of columns, or of the coordinates of points.
Follower::Values values_of(const Model& model, const Names& names) {
  const Names point_names = model.equations->point_names();
  std::map<std::string_view, std::size_t> places;
  for (std::size_t k = 0; k < model.columns.size(); ++k) places.emplace(model.columns[k], k);
  for (std::size_t k = 0; k < point_names.size(); ++k)
    places.emplace(point_names[k], model.columns.size() + k);
  std::vector<std::size_t> picks;
  for (const std::string& name : names) picks.push_back(places.at(name));
  return [picks, columns = model.in_double({}).columns, count = point_names.size(),
          points = model.equations->point_values<double>()](double t, State y) {
    std::vector<double> all = columns({t, y, y});
    all.resize(all.size() + count);
    points({t, y, y}, std::span(all).last(count));
    std::vector<double> picked(picks.size());
    for (std::size_t k = 0; k < picks.size(); ++k) picked[k] = all[picks[k]];
    return picked;
  };
}

std::string numbered(const std::string& name, std::size_t k) {
  return k == 0 ? name : fmt::format("{}_{}", name, k + 1);
}

class Drawing {
 public:
  Drawing(const Model& model, const Choice& choice, const Output& output, Trace trace, Study& study)
      : model_(model),
        choice_(choice),
        result_(study.result),
        trust_(model, study.result, output),
        trace_(std::move(trace)),
        figures_(study.figures) {}

  void add_curves() {
    std::vector<Names> groups = grouped(choice_.curves);
    groups.insert(groups.end(), choice_.panels.begin(), choice_.panels.end());
    std::vector<Panel> panels;
    std::vector<Series> all;
    for (const Names& names : groups) {
      const std::string label = fmt::format("{}", fmt::join(names, ", "));
      Panel& panel =
          panels.emplace_back(time_panel(trust_, names.size() == 1 || label.size() <= 16 ? label : "", {}));
      for (const std::string& name : names) {
        // Swings that are too many to tell apart make a band.
        const bool has_breaks = !odes::detail::all_finite<double>(trace_[name]);
        panel.series.push_back({names.size() == 1 ? "" : name, trace_.t, trace_[name],
                                has_breaks ? style({name}) : Style::line,
                                colour::cycle(panel.series.size())});
        panel.y.log = panel.y.log || choice_.logs.has(name);
      }
      all.insert(all.end(), panel.series.begin(), panel.series.end());
    }
    log_from_ = choice_.logs.first_time(all);
    for (Panel& panel : panels) {
      if (log_from_) use_log_time(panel, *log_from_);
    }
    const auto count = std::ssize(panels), pages = (count - 1) / static_cast<std::ptrdiff_t>(most_panels) + 1;
    for (std::ptrdiff_t page = 0; page < pages; ++page) {
      add(numbered("variables", static_cast<std::size_t>(page)), "the solution over time",
          {panels.begin() + page * count / pages, panels.begin() + (page + 1) * count / pages}, 3, 300);
    }
  }

  /// After add_curves.
  void add_family(const Family& family, const Trace& trace, std::size_t number) {
    const std::vector<Panel> panels = family_panels(family, trace, trust_, choice_.logs, log_from_);
    if (panels.empty()) return;
    const bool is_surface = family.is_surface();
    figures_.push_back({numbered("field", number),
                        fmt::format("{}: {} {}", model_.title, family.name,
                                    is_surface ? "at six times" : "over space and time"),
                        trust_.subtitle, panels, is_surface ? 3 : 1, is_surface ? 1800 : 1200, 1000});
  }

  void add_planes() {
    using std::numbers::pi;
    std::vector<Panel> panels;
    for (const Names& plane : choice_.planes) {
      if (!tells(plane)) continue;
      const bool wraps = is_angle(plane[0]) && turns_over(trace_[plane[0]]) && !choice_.logs.has(plane[0]);
      Panel& panel = panels.emplace_back(path(plane, wraps));
      if (wraps) panel.x = {.label = plane[0] + " less whole turns", .min = -pi, .max = pi};
    }
    add("phase", panels.size() == 1 ? "phase plane" : "phase planes", panels, 1, 560);
    for (std::size_t k = 0; k < choice_.spaces.size(); ++k) {
      const Names& space = choice_.spaces[k];
      if (tells(space))
        add(numbered("space", k), fmt::format("path of ({})", fmt::join(space, ", ")), {path(space)}, 1, 0);
    }
  }

  /// One point is coloured by time, and several each in its own colour.
  void add_paths() {
    const std::vector<Names>& points = choice_.points;
    if (points.empty()) return;
    Panel panel = points.size() == 1 ? path(points[0]) : Panel{.x = {"x"}, .y = {"y"}};
    panel.equal_scales = !panel.x.log && !panel.y.log;
    if (points.size() == 1)
      return add("path", fmt::format("path of ({})", fmt::join(points[0], ", ")), {panel}, 1, 0);
    std::vector<Series> known;
    for (std::size_t k = 0; k < points.size(); ++k) {
      std::vector<Series> parts = path(points[k]).series;
      if (parts.size() == 3) panel.series.push_back(parts[0]);
      if (k > 0 && parts.size() == 3) panel.series.back().title.clear();
      const Series &line = parts[parts.size() - 2], &start = parts.back();
      known.push_back(
          {fmt::format("({})", fmt::join(points[k], ", ")), line.x, line.y, line.style, colour::cycle(k)});
      known.push_back({"", start.x, start.y, start.style, colour::cycle(k)});
    }
    panel.series.insert(panel.series.end(), known.begin(), known.end());
    add("path", "paths of the points, each from its dot", {panel}, 1, 0);
  }

  /// In a plane that tells the marks apart: the first that was asked for, or else one of two variables.
  void add_section() {
    const std::vector<bool> is_mark = marks_of(*model_.equations);
    const auto columns_at = model_.in_double({}).columns;
    std::vector<const Hit*> hits;
    std::vector<std::vector<double>> marks(model_.columns.size());
    for (const Hit& hit : result_.events) {
      if (!is_mark[hit.which]) continue;
      hits.push_back(&hit);
      const std::vector<double> row = columns_at({hit.t, hit.y, hit.y});
      for (std::size_t i = 0; i < row.size(); ++i) marks[i].push_back(row[i]);
    }
    if (hits.empty()) return;
    Names plane;
    for (const std::size_t i : telling_variables(*model_.equations, marks))
      plane.push_back(model_.columns[i]);
    const auto differs = [&](const std::string& name) {
      return variable(name) == nullptr || std::ranges::count(plane, name) > 0;
    };
    const auto asked = std::ranges::find_if(
        choice_.planes, [&](const Names& two) { return std::ranges::all_of(two, differs); });
    if (choice_.wants_planes && asked != choice_.planes.end()) plane = *asked;
    if (plane.empty()) return;
    if (plane.size() == 1) plane.insert(plane.begin(), "t");

    const auto value = [&](const std::string& name, std::size_t k) {
      const double raw = name == "t" ? hits[k]->t : marks[place_among(model_.columns, name, "")][k];
      return is_angle(name) ? std::remainder(raw, 2 * std::numbers::pi) : raw;
    };
    const auto axis = [&](const std::string& name) {
      return Axis{name + (is_angle(name) ? " less whole turns" : ""), choice_.logs.has(name)};
    };
    // By line of the model, with 0 for those beyond the horizon.
    std::map<std::size_t, Series> by_line;
    for (std::size_t k = 0; k < hits.size(); ++k)
      by_line[trust_.holds_at(hits[k]->t) ? hits[k]->line : 0].add(value(plane[0], k), value(plane[1], k));
    Panel panel{.x = axis(plane[0]), .y = axis(plane[1])};
    std::size_t lines = 0;
    for (auto& [line, series] : by_line) {
      series.title = line == 0 ? "beyond the horizon" : fmt::format("marks of line {}", line);
      series.style = series.x.size() > 2000 ? Style::dots : Style::small_markers;
      series.colour = line == 0 ? colour::grey : colour::cycle(lines++);
      panel.series.push_back(std::move(series));
    }
    add("section", fmt::format("the {} marked events", hits.size()), {panel}, 1, 0);
  }

  void add_drifts() {
    std::vector<Panel> panels;
    for (std::size_t k = 0; k < std::min(choice_.conserved.size(), most_panels); ++k) {
      const Drift& drift = result_.drifts[k];
      panels.push_back(
          {.title = fmt::format("{} = {:.10g} at the start", choice_.conserved[k], drift.initial),
           .x = trust_.time_axis(trust_.t_final),
           .y = {"change of " + choice_.conserved[k]},
           .series = {{"", drift.t, drift.error}}});
    }
    add("drift", "drift of what should be conserved", panels, 3, 300);
  }

 private:
  [[nodiscard]] Style style(const Names& names) const {
    const auto scatters = [&](const std::string& name) { return is_scattered(trace_[name]); };
    return std::ranges::any_of(names, scatters) ? Style::dots : Style::line;
  }

  /// Null for an output.
  [[nodiscard]] const Variable* variable(const std::string& name) const {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(model_.columns, name) - model_.columns.begin());
    return place < model_.variables.size() ? &model_.variables[place] : nullptr;
  }

  [[nodiscard]] bool is_angle(const std::string& name) const {
    return variable(name) != nullptr && variable(name)->judged == Variable::Judged::as_angle;
  }

  /// A rate, an output or a switch is unlikely to have the unit of a variable, whatever its size. The
  /// columns q[2,1] to q[2,3] of one body go together.
  [[nodiscard]] std::vector<Names> grouped(const Names& names) const {
    std::vector<Range> ranges;
    Names kinds;
    for (const std::string& name : names) {
      std::vector<double> values = trace_[name];
      if (choice_.logs.has(name))
        std::ranges::transform(values, values.begin(), [](double y) { return std::log(y); });
      ranges.push_back(range_of(values));
      const Variable* const known = variable(name);
      const std::string body = name.find(',') == std::string::npos ? "" : name.substr(0, name.find(','));
      kinds.push_back(fmt::format("{} {} {} {} {}", body, std::ranges::count(name, '\''), known == nullptr,
                                  known != nullptr && known->discrete, choice_.logs.has(name)));
    }
    std::vector<Names> groups;
    for (const std::vector<std::size_t>& places : alike_in_size(ranges, kinds)) {
      groups.emplace_back();
      for (const std::size_t k : places) groups.back().push_back(names[k]);
    }
    return groups;
  }

  [[nodiscard]] bool tells(const Names& names) const {
    std::vector<std::vector<double>> columns;
    for (const std::string& name : names) columns.push_back(trace_[name]);
    return choice_.wants_planes || !is_flat(std::move(columns));
  }

  /// Of two or three columns.
  [[nodiscard]] Panel path(const Names& names, bool wraps = false) const {
    Series line{"", trace_[names[0]], trace_[names[1]], style(names)};
    if (names.size() == 3) line.z = trace_[names[2]];
    Panel panel = path_panel(trust_, trace_.t, line, wraps);
    panel.x = choice_.logs.axis(names[0]);
    panel.y = choice_.logs.axis(names[1]);
    if (names.size() == 3) panel.z = choice_.logs.axis(names[2]);
    if (log_from_) panel.colour_bar = {panel.colour_bar.label, true, log_from_, panel.colour_bar.max};
    return panel;
  }

  /// More than `most_in_one_column` panels stand in two.
  void add(const std::string& name, const std::string& subject, const std::vector<Panel>& panels,
           int most_in_one_column, int row_height) {
    if (panels.empty()) return;
    const auto count = static_cast<int>(panels.size());
    const int columns = count > most_in_one_column ? 2 : 1;
    const int least_height = most_in_one_column == 1 && count == 1 ? 900 : 650;
    figures_.push_back({name, model_.title + ": " + subject, trust_.subtitle, panels, columns,
                        columns == 1 ? 1200 : 1500,
                        std::max(least_height, 130 + row_height * ((count + columns - 1) / columns))});
  }

  const Model& model_;
  const Choice& choice_;
  const Result& result_;
  Trust trust_;
  Trace trace_;
  std::vector<Figure>& figures_;
  std::optional<double> log_from_;
};

}  // namespace

RunFigures::RunFigures(const Model& model, const Choice& choice, Request& request)
    : model_(model), choice_(choice) {
  constexpr std::size_t most_points = 40000;
  constexpr std::size_t most_numbers_of_a_family = 1'000'000;
  const auto follow = [&](const Names& names, std::size_t points, bool may_jump) {
    Follower& follower =
        followers_.emplace_back(names, values_of(model, names), span_of(model, request), points, may_jump);
    request.observers.emplace_back([&follower](const Step& step) { follower.add(step); });
  };
  follow(choice.traced(), most_points, model.may_jump);
  for (const Family& family : choice.families) {
    Names members = family.members;
    std::erase(members, "");
    follow(members, std::min(most_numbers_of_a_family / (members.size() + 1), most_points / 10), false);
  }
}

void RunFigures::draw(const Output& output, Study& study) && {
  const bool has_failed = !study.result.complete;
  Trace trace = std::move(followers_.front()).finish(has_failed);
  if (trace.t.size() < 2) return;
  for (std::size_t i = 0; i < trace.names.size(); ++i) {
    if (const Range range = range_of(trace.columns[i]);
        choice_.logs.has(trace.names[i]) && (range.min < 0 || range.max == 0))
      study.summary.add("", "not drawn",
                        trace.names[i] + " where it is not positive, as its axis is logarithmic");
  }
  Drawing drawing(model_, choice_, output, std::move(trace), study);
  drawing.add_curves();
  auto follower = followers_.begin();
  for (std::size_t k = 0; k < choice_.families.size(); ++k) {
    const Trace members = std::move(*++follower).finish(has_failed);
    if (members.t.size() > 1) drawing.add_family(choice_.families[k], members, k);
  }
  drawing.add_planes();
  drawing.add_paths();
  drawing.add_section();
  drawing.add_drifts();
}

}  // namespace homework
