// Whether a model has as many equations and starts as its variables need.
#pragma once

#include <vector>

#include <odes/equations/system/system.hpp>

namespace odes::equations {

/// The highest derivative of each variable. Fails unless each has an equation, and a start for each lower
/// one.
[[nodiscard]] std::vector<std::size_t> find_orders(const Source& source, const Model& model, System& system);

}  // namespace odes::equations
