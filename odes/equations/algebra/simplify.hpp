#pragma once

#include <odes/equations/algebra/graph.hpp>

namespace odes::equations {

/// Brings a Lagrangian or one of its equations to the form that a book prints: products with velocities are
/// multiplied out, equal terms are collected, and sin^2 + cos^2 and the addition theorems are used where they
/// merge two terms. Sums of positions stay whole, as multiplying them out could cancel digits.
/// An expression that would grow too large is returned as it is.
[[nodiscard]] Id simplify(Graph& graph, Id expression);

}  // namespace odes::equations
