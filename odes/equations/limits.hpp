// A model past one of these is refused.
#pragma once

#include <cstddef>

namespace odes::equations {

inline constexpr std::size_t most_bytes = std::size_t{32} << 20;
inline constexpr std::size_t deepest_nesting = 200;
inline constexpr std::size_t highest_order = 63;
/// Numbers, names, signs and values of indices, once functions and loops are written out: this many, and one
/// more for each byte of text.
inline constexpr std::size_t most_terms = 10'000'000;
/// Distinct operations, derivatives included: this many, and two more for each byte of text or each term.
inline constexpr std::size_t free_nodes = 1'000'000;
/// Equations that a mass matrix couples, if it depends on the state.
inline constexpr std::size_t largest_mass_matrix = 300;

}  // namespace odes::equations
