// Columns that differ only in their indices, such as the points of a rod, are drawn as one field.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/run/figures/scales.hpp"
#include "homework/tools/run/sampling.hpp"
#include "homework/tools/run/study.hpp"

namespace homework {

struct Family {
  /// As "u[i]", "q[i,2]'" or "u[i,j]".
  std::string name;
  /// The values of i, and those of j or else one 0.
  std::vector<long> across{}, up{};
  /// Row by row, with i changing fastest. An empty name stands where the model has no such column.
  Names members{};

  [[nodiscard]] bool is_surface() const { return up.size() > 1; }
  /// The same with no more members than a figure can show.
  [[nodiscard]] Family thinned() const;
};

/// An index runs if it takes more values than a panel has curves. A family has one or two that do.
[[nodiscard]] std::vector<Family> find_families(const Names& columns);

/// For one index: the map over time and the index, and beside it profiles at a few times. For two: the
/// field at a few times. None if the family is constant. Time is logarithmic from `log_from`, if that is set.
[[nodiscard]] std::vector<Panel> family_panels(const Family& family, const Trace& trace, const Trust& trust,
                                               const LogAxes& logs, std::optional<double> log_from);

}  // namespace homework
