// Local defects: how far a row lies from the flow that is restarted at an earlier row. Chaos does not touch
// them, so they can tell a crude solver from other equations.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "homework/tools/verify/flow.hpp"

namespace homework::verification {

/// From one row to a later one.
struct Stretch {
  std::size_t from;
  std::size_t to;
  /// One over each variable's size.
  Vector weights;

  [[nodiscard]] double size(const Vector& v) const;
};

/// How to cut a table into stretches.
struct Cut {
  /// About the most that are kept.
  std::size_t most;
  /// A stretch ends when the state has moved by this part of its size, so that faults outweigh rounding.
  double movement = 0.4;
  /// If not 0, it spans so many rows in place of that.
  std::size_t rows = 0;
  /// A stretch ends at this row, and is always kept.
  std::size_t ending_at = 0;
};

/// For each variable, in its own units, a size below which it is not worth measuring against itself.
[[nodiscard]] Vector least_sizes(const Model& model, const Trajectory& table);

[[nodiscard]] std::vector<Stretch> stretches_of(const Model& model, const Trajectory& table, const Cut& cut);

/// The later row less the flow from the earlier.
[[nodiscard]] std::optional<Vector> defect(const Model& model, const Flow& flow, const Trajectory& table,
                                           const Stretch& stretch);
/// For each stretch, from `least_defect`, the true flow's own error, up to 1, as where the flow fails.
[[nodiscard]] std::vector<double> defect_sizes(const Model& model, const Flow& flow, const Trajectory& table,
                                               const std::vector<Stretch>& stretches);
inline constexpr double least_defect = 1e-11;

/// NaN if there are none.
[[nodiscard]] double median(std::vector<double> values);

struct Assessment {
  enum class Cause {
    step_error,
    too_coarse,
    /// The defects are beyond those of any usable solver.
    large_defects,
    /// Some variables follow their equations closely, and `variable` does not. A solver errs in all.
    one_sided,
    /// The defect at `jump_at` alone is large.
    jump
  };

  Cause cause = Cause::too_coarse;
  /// The variable with the largest defects.
  std::size_t variable = 0;
  double jump_at = 0;
  /// The typical defect, as a fraction of the change of the state over its stretch.
  double typical = NAN;
  /// For a figure: at the end of each stretch, its defect and what a crude solver might make.
  std::vector<double> t{}, defects{}, allowances{};

  [[nodiscard]] bool other_equations() const {
    return cause != Cause::step_error && cause != Cause::too_coarse;
  }
};

[[nodiscard]] Assessment assess(const Model& model, const Trajectory& table, Cut cut);

}  // namespace homework::verification
