#include "homework/tools/run/figures/families.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

namespace homework {
namespace {

constexpr std::size_t least_running_values = 10;
/// Names such as y1 to y20 are as often a list of species as a grid.
constexpr std::size_t least_numbered_names = 33;
constexpr std::size_t map_times = 600;
constexpr std::size_t shown_times = 6;

/// A name with a # in place of each whole number: u[#]' for u[3]', and u# for u3.
struct Pattern {
  explicit Pattern(const std::string& name) {
    const std::size_t bracket = name.find('[');
    const char* const end = name.data() + name.size();
    const char* next =
        name.data() + (bracket != std::string::npos ? bracket : name.find_last_not_of("0123456789'"));
    text.assign(name.data(), ++next);
    while (next != end) {
      long index = 0;
      const auto [after, error] = std::from_chars(next, end, index);
      if (error == std::errc()) indices.push_back(index);
      text += error == std::errc() ? '#' : *next;
      next = error == std::errc() ? after : next + 1;
    }
  }

  std::string text;
  std::vector<long> indices;
};

std::size_t place_of(const std::vector<long>& sorted, long index) {
  return static_cast<std::size_t>(std::ranges::lower_bound(sorted, index) - sorted.begin());
}

/// Of columns with one pattern.
void add_families(const Names& columns, std::vector<Family>& families) {
  const Pattern first(columns[0]);
  std::vector<std::set<long>> values(first.indices.size());
  for (const std::string& column : columns) {
    const Pattern pattern(column);
    for (std::size_t k = 0; k < values.size(); ++k) values[k].insert(pattern.indices[k]);
  }
  const bool has_brackets = first.text.find('[') != std::string::npos;
  std::vector<std::size_t> running;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k].size() >= (has_brackets ? least_running_values : least_numbered_names))
      running.push_back(k);
  }
  if (running.empty()) return;
  running.resize(std::min<std::size_t>(running.size(), 2));
  const bool is_surface = running.size() == 2;
  Family blank{.name = "", .across = {values[running[0]].begin(), values[running[0]].end()}, .up = {0}};
  if (is_surface) blank.up.assign(values[running[1]].begin(), values[running[1]].end());
  // Indices such as those of u[i, i] fill no surface.
  if (blank.across.size() * blank.up.size() > 4 * columns.size()) return;

  std::map<std::string, std::size_t> places;
  for (const std::string& column : columns) {
    const Pattern pattern(column);
    std::string name = pattern.text;
    for (std::size_t k = 0; k < values.size(); ++k) {
      name.replace(name.find('#'), 1,
                   k == running[0]       ? (has_brackets ? "i" : "[i]")
                   : k == running.back() ? "j"
                                         : std::to_string(pattern.indices[k]));
    }
    const auto [place, is_new] = places.emplace(name, families.size());
    if (is_new)
      families.push_back({name, blank.across, blank.up, Names(blank.across.size() * blank.up.size())});
    const std::size_t row = is_surface ? place_of(blank.up, pattern.indices[running[1]]) : 0;
    families[place->second]
        .members[row * blank.across.size() + place_of(blank.across, pattern.indices[running[0]])] = column;
  }
}

/// Its cells are centred on the indices.
Axis index_axis(std::string label, const std::vector<long>& indices) {
  const auto first = static_cast<double>(indices.front()), last = static_cast<double>(indices.back());
  const double half = (last - first) / static_cast<double>(indices.size() - 1) / 2;
  return {.label = std::move(label), .min = first - half, .max = last + half};
}

/// A family's values at any time of a trace.
class Profiles {
 public:
  Profiles(const Family& family, const Trace& trace) : t_(trace.t) {
    std::map<std::string_view, const std::vector<double>*> by_name;
    for (std::size_t k = 0; k < trace.names.size(); ++k) by_name[trace.names[k]] = &trace.columns[k];
    for (const std::string& member : family.members) {
      columns_.push_back(member.empty() ? nullptr : by_name.at(member));
      if (member.empty()) continue;
      const Range own = range_of(*columns_.back());
      range = {std::min(range.min, own.min), std::max(range.max, own.max)};
    }
  }

  /// A missing member has the value Image::grey.
  [[nodiscard]] std::vector<double> at(double t) const {
    const auto is_before = [&](double time) { return std::abs(time - t_[0]) < std::abs(t - t_[0]); };
    const auto k =
        static_cast<std::size_t>(std::partition_point(t_.begin() + 1, t_.end() - 1, is_before) - t_.begin());
    const double part = t_[k] == t_[k - 1] ? 0 : (t - t_[k - 1]) / (t_[k] - t_[k - 1]);
    std::vector<double> values;
    values.reserve(columns_.size());
    for (const std::vector<double>* const column : columns_) {
      const double value = column == nullptr ? NAN : std::lerp((*column)[k - 1], (*column)[k], part);
      values.push_back(std::isfinite(value) ? value : Image::grey);
    }
    return values;
  }

  Range range{HUGE_VAL, -HUGE_VAL};

 private:
  const std::vector<double>& t_;
  std::vector<const std::vector<double>*> columns_;
};

/// The time at a fraction of the way from `first` to `last` on an axis.
double time_between(double first, double last, double fraction, bool is_log) {
  return is_log ? first * std::pow(last / first, fraction) : std::lerp(first, last, fraction);
}

Panel map_panel(const Family& family, const Profiles& profiles, const Trust& trust, Axis time, Axis bar) {
  Panel panel{.x = std::move(time), .y = index_axis("i", family.across), .colour_bar = std::move(bar)};
  panel.image = {map_times, family.across.size(),
                 std::vector<double>(map_times * family.across.size(), Image::grey)};
  for (std::size_t k = 0; k < map_times; ++k) {
    const double t = time_between(panel.x.min.value_or(0), panel.x.max.value_or(0),
                                  (static_cast<double>(k) + 0.5) / map_times, panel.x.log);
    if (!trust.holds_at(t)) continue;
    const std::vector<double> values = profiles.at(t);
    for (std::size_t i = 0; i < values.size(); ++i) panel.image.cells[i * map_times + k] = values[i];
  }
  return panel;
}

}  // namespace

Family Family::thinned() const {
  const std::size_t most = is_surface() ? 100 : 400;
  Family thin{name, spread(across, most), spread(up, most)};
  for (const long j : thin.up) {
    for (const long i : thin.across)
      thin.members.push_back(members[place_of(up, j) * across.size() + place_of(across, i)]);
  }
  return thin;
}

std::vector<Family> find_families(const Names& columns) {
  std::map<std::string, std::size_t> places;
  std::vector<Names> by_pattern;
  for (const std::string& column : columns) {
    const auto [place, is_new] = places.emplace(Pattern(column).text, by_pattern.size());
    (is_new ? by_pattern.emplace_back() : by_pattern[place->second]).push_back(column);
  }
  std::vector<Family> families;
  for (const Names& alike : by_pattern) add_families(alike, families);
  return families;
}

std::vector<Panel> family_panels(const Family& family, const Trace& trace, const Trust& trust,
                                 const LogAxes& logs, std::optional<double> log_from) {
  const Profiles profiles(family, trace);
  if (!(profiles.range.length() > 0)) return {};
  const Axis values = logs.axis(family.name);
  const double t_last = trace.t.back();
  std::vector<Panel> panels;
  Panel lines{.x = {"i"}, .y = values};
  const double true_until = trust.holds_at(t_last) ? t_last : trust.until;
  for (std::size_t k = 0; k < shown_times; ++k) {
    const double fraction = static_cast<double>(k) / (shown_times - 1);
    const double t =
        k == 0 ? trust.t0
               : time_between(log_from.value_or(trust.t0), true_until, fraction, log_from.has_value());
    const std::string title = fmt::format("t = {:.4g}", t);
    if (!family.is_surface()) {
      lines.series.push_back({title,
                              {family.across.begin(), family.across.end()},
                              profiles.at(t),
                              Style::line,
                              colour::cycle(k)});
      continue;
    }
    Axis bar = values;
    if (!bar.log) bar = {bar.label, false, profiles.range.min, profiles.range.max};
    panels.push_back({.title = title,
                      .x = index_axis("i", family.across),
                      .y = index_axis("j", family.up),
                      .colour_bar = bar,
                      .image = {family.across.size(), family.up.size(), profiles.at(t)}});
  }
  if (family.is_surface()) return panels;
  Axis time = trust.time_axis(t_last);
  if (log_from) time = {time.label, true, log_from, time.max};
  return {map_panel(family, profiles, trust, time, values), lines};
}

}  // namespace homework
