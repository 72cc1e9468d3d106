#include <algorithm>
#include <numeric>

#include <odes/detail/jacobian/pattern.hpp>

namespace odes::detail {

Pattern::Pattern(std::size_t columns, std::vector<Place> places) : starts_(columns + 1, 0) {
  std::ranges::sort(places, {}, [](const Place& place) { return std::pair(place.second, place.first); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  rows_.reserve(places.size());
  for (const auto& [row, col] : places) {
    rows_.push_back(row);
    ++starts_[col + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

std::optional<std::size_t> Pattern::find(std::size_t i, std::size_t j) const {
  if (j >= columns()) return {};
  const std::span<const std::size_t> rows = rows_of(j);
  const auto found = std::lower_bound(rows.begin(), rows.end(), i);
  if (found == rows.end() || *found != i) return {};
  return starts_[j] + static_cast<std::size_t>(found - rows.begin());
}

std::vector<Place> Pattern::places() const {
  std::vector<Place> all;
  all.reserve(rows_.size());
  for (std::size_t j = 0; j < columns(); ++j) {
    for (const std::size_t i : rows_of(j)) all.emplace_back(i, j);
  }
  return all;
}

/// Each column takes the first group that has none of its rows (Curtis, Powell and Reid, 1974).
Pattern Pattern::independent_columns() const {
  std::vector<std::vector<std::size_t>> groups_in_row(columns());
  std::vector<std::size_t> barred_for;  // for each group, the last column that could not join it
  std::vector<Place> members;
  for (std::size_t j = 0; j < columns(); ++j) {
    for (const std::size_t i : rows_of(j)) {
      for (const std::size_t group : groups_in_row[i]) barred_for[group] = j;
    }
    std::size_t group = 0;
    while (group < barred_for.size() && barred_for[group] == j) ++group;
    if (group == barred_for.size()) barred_for.push_back(j);
    for (const std::size_t i : rows_of(j)) groups_in_row[i].push_back(group);
    members.emplace_back(j, group);
  }
  return {barred_for.size(), std::move(members)};
}

Pattern independent_columns(std::size_t n, std::size_t diagonals) {
  std::vector<Place> members(n);
  for (std::size_t j = 0; j < n; ++j) members[j] = {j, j % diagonals};
  return {std::min(n, diagonals), std::move(members)};
}

}  // namespace odes::detail
