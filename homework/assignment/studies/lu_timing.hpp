#pragma once

#include <cstddef>
#include <vector>

#include "homework/tools/run/study.hpp"

namespace homework {

/// Times the LU routines on random matrices of these sizes, which rise, and fits a power of n to each.
[[nodiscard]] Study time_lu(const std::vector<std::size_t>& sizes, const Output& output);

}  // namespace homework
