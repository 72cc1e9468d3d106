// Which axes are logarithmic, and which curves share one. `run` and `sweep` decide alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

using Names = std::vector<std::string>;

/// At most so many, evenly spread from the first to the last.
template <class Item>
[[nodiscard]] std::vector<Item> spread(const std::vector<Item>& all, std::size_t most) {
  if (all.size() <= most) return all;
  std::vector<Item> some(most);
  for (std::size_t k = 0; k < most; ++k) some[k] = all[k * (all.size() - 1) / (most - 1)];
  return some;
}

/// The place of a name. Throws UsageError, in the name of the option, if there is none.
[[nodiscard]] std::size_t place_among(const Names& columns, const std::string& name, std::string_view option);

/// The axes that the user wants logarithmic.
struct LogAxes {
  /// Throws UsageError unless each name is `t`, `none`, a column, or the `u` of columns such as `u[1]`.
  void check(const Names& columns, double t0, double t_end) const;
  [[nodiscard]] bool has(const std::string& column) const;
  [[nodiscard]] Axis axis(const std::string& column) const { return {column, has(column)}; }
  /// Where a logarithmic axis of time should begin for these curves, if they are to have one. Unasked, that
  /// is where much happens in the first moments, and over decades of time.
  [[nodiscard]] std::optional<double> first_time(const std::vector<Series>& curves) const;

  /// What messages call them.
  std::string_view option{};
  Names names{};
};

/// Gives a panel over time a logarithmic axis from `first` on.
void use_log_time(Panel& panel, double first);

/// Puts curves together that are of one kind and each fill a good part of their common axis. Returns the
/// places of each group.
[[nodiscard]] std::vector<std::vector<std::size_t>> alike_in_size(const std::vector<Range>& ranges,
                                                                  const Names& kinds);

/// Whether one column is constant or nearly a linear function of the others. Two then trace a straight
/// line, and three a path in a plane.
[[nodiscard]] bool is_flat(std::vector<std::vector<double>> columns);

}  // namespace homework
