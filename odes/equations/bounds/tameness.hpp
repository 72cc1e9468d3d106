// How far a step can go before a feature of f might hide in it. See Feature.
#pragma once

#include <odes/equations/bounds/path_bounds.hpp>
#include <odes/equations/system/feature.hpp>

namespace odes::equations {

/// Whether an operand with these values over a whole step is sure to hide nothing.
[[nodiscard]] bool is_tame(Feature::Kind kind, Interval operand);

/// `f` gives the program of f, which tells a pole from a 0/0.
[[nodiscard]] detail::TamePart find_tame_part(const Path& path, Feature::Kind kind, Bounder& operand,
                                              const std::function<Bounder&()>& f);

}  // namespace odes::equations
