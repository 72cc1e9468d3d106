// The marked events of a run or of a sweep, as points in a plane.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/equations.hpp>

namespace homework {

/// For each event of the model, whether it does nothing but mark.
[[nodiscard]] std::vector<bool> marks_of(const odes::Equations& model);

/// The variables that differ from mark to mark, given a column of values for each. A variable and its rate
/// come first, as those make the usual Poincare section.
[[nodiscard]] std::vector<std::size_t> telling_variables(const odes::Equations& model,
                                                         std::span<const std::vector<double>> marks);

}  // namespace homework
