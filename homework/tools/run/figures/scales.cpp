#include "homework/tools/run/figures/scales.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"

namespace homework {
namespace {

bool stands_for(const std::string& name, const std::string& column) {
  return column == name || (column.starts_with(name + '[') && column.ends_with(']'));
}

/// When the curves move: the times, rising, each with the share of all the movement that is over by then.
/// Every curve has the same weight.
class Movement {
 public:
  explicit Movement(const std::vector<Series>& curves) {
    for (const Series& curve : curves) {
      const auto change = [&](std::size_t k) { return std::fmax(std::abs(curve.y[k] - curve.y[k - 1]), 0); };
      double travel = 0;
      for (std::size_t k = 1; k < curve.y.size(); ++k) travel += change(k);
      if (!std::isfinite(travel) || !(travel > 1e-9 * std::abs(range_of(curve.y).max))) continue;
      for (std::size_t k = 1; k < curve.y.size(); ++k)
        shares_.emplace_back(std::max(curve.x[k], curve.x[k - 1]), change(k) / travel);
    }
    std::sort(shares_.begin(), shares_.end());
    for (std::size_t k = 1; k < shares_.size(); ++k) shares_[k].second += shares_[k - 1].second;
    for (auto& [t, share] : shares_) share /= shares_.back().second;
  }

  [[nodiscard]] double share_by(double t) const {
    const auto after = std::ranges::upper_bound(shares_, t, {}, &Share::first);
    return after == shares_.begin() ? 0 : (after - 1)->second;
  }

  [[nodiscard]] double time_of(double share) const {
    const auto reached = std::ranges::lower_bound(shares_, share, {}, &Share::second);
    return reached == shares_.end() ? INFINITY : reached->first;
  }

 private:
  using Share = std::pair<double, double>;
  std::vector<Share> shares_;
};

}  // namespace

std::size_t place_among(const Names& columns, const std::string& name, std::string_view option) {
  const auto found = std::ranges::find(columns, name);
  if (found != columns.end()) return static_cast<std::size_t>(found - columns.begin());
  refuse("{}: there is no column '{}' among {}{}; an output line adds one", option, name,
         fmt::join(spread(columns, 20), ", "), columns.size() > 20 ? " and others" : "");
}

void LogAxes::check(const Names& columns, double t0, double t_end) const {
  for (const std::string& name : names) {
    if (name == "t" && std::min(t0, t_end) < 0)
      refuse("{} t needs times of 0 or more, but the run goes from {} to {}", option, t0, t_end);
    if (name == "t" || (name == "none" && names.size() == 1)) continue;
    if (std::ranges::none_of(columns, [&](const std::string& column) { return stands_for(name, column); }))
      static_cast<void>(place_among(columns, name, option));
  }
}

bool LogAxes::has(const std::string& column) const {
  return std::ranges::any_of(names, [&](const std::string& name) { return stands_for(name, column); });
}

std::optional<double> LogAxes::first_time(const std::vector<Series>& curves) const {
  Range times{HUGE_VAL, -HUGE_VAL};
  for (const Series& curve : curves) {
    for (const double t : curve.x) times.include(t);
  }
  if (has("none") || times.min < 0 || !(times.length() > 0)) return {};
  const Movement movement(curves);
  const double early = std::min(movement.time_of(0.01), times.max / 1000);
  const double first = std::max(times.min, std::pow(10, std::floor(std::log10(early))));
  if (has("t")) return times.min > 0 ? times.min : first;
  if (!(first > 0) || movement.share_by(times.max / 100) < 0.2) return {};
  const double tenth = std::pow(times.max / first, 0.1);
  for (int k = 0; k < 20; ++k) {
    const double t = first * std::pow(tenth, k / 2.0);
    if (movement.share_by(t * tenth) - (k == 0 ? 0 : movement.share_by(t)) > 0.5) return {};
  }
  return first;
}

void use_log_time(Panel& panel, double first) {
  panel.x.log = true;
  panel.x.min = first;
  // Earlier points would still widen the other axis. The last of them stays, to bring the line in.
  for (Series& series : panel.series) {
    for (std::size_t k = 0; k < series.x.size(); ++k) {
      const auto is_early = [&](std::size_t j) { return j >= series.x.size() || series.x[j] < first; };
      if (series.x[k] <= 0 || (is_early(k - 1) && is_early(k) && is_early(k + 1))) series.y[k] = NAN;
    }
  }
}

std::vector<std::vector<std::size_t>> alike_in_size(const std::vector<Range>& ranges, const Names& kinds) {
  constexpr std::size_t most_together = 8;
  constexpr double least_part = 1.0 / 8;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    const auto takes_it = [&](const std::vector<std::size_t>& group) {
      Range all = ranges[k];
      double shortest = all.length();
      for (const std::size_t j : group) {
        all = {std::min(all.min, ranges[j].min), std::max(all.max, ranges[j].max)};
        shortest = std::min(shortest, ranges[j].length());
      }
      return group.size() < most_together && kinds[group[0]] == kinds[k] &&
             shortest >= least_part * all.length();
    };
    const auto group = std::ranges::find_if(groups, takes_it);
    (group == groups.end() ? groups.emplace_back() : *group).push_back(k);
  }
  return groups;
}

bool is_flat(std::vector<std::vector<double>> columns) {
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  std::vector<bool> is_whole(columns[0].size(), true);
  for (const std::vector<double>& column : columns) {
    for (std::size_t k = 0; k < column.size(); ++k) is_whole[k] = is_whole[k] && std::isfinite(column[k]);
  }
  const auto first =
      static_cast<std::size_t>(std::find(is_whole.begin(), is_whole.end(), true) - is_whole.begin());
  // Gram and Schmidt's process, on the columns less their first value and in units of their range.
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::vector<double>& column = columns[i];
    const Range range = range_of(column);
    if (first == column.size() || !(range.length() > 1e-9 * std::abs(range.max))) return true;
    const double origin = column[first];
    for (std::size_t k = 0; k < column.size(); ++k)
      column[k] = is_whole[k] ? (column[k] - origin) / range.length() : 0;
    for (std::size_t j = 0; j < i; ++j) {
      const double along = dot(column, columns[j]) / dot(columns[j], columns[j]);
      for (std::size_t k = 0; k < column.size(); ++k) column[k] -= along * columns[j][k];
    }
    if (range_of(column).length() < 0.005) return true;
  }
  return false;
}

}  // namespace homework
