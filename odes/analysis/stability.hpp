#pragma once

#include <odes/analysis/rest_points.hpp>

namespace odes::analysis {

struct Stability {
  Equilibrium equilibrium;
  /// Whether an eigenvalue is 0, as along a curve of rest points.
  bool is_degenerate = false;
};

[[nodiscard]] Stability stability_of(const Equations& model, RestFinder& finder, const RestPoint& point);

}  // namespace odes::analysis
