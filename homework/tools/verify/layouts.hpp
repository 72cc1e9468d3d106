// The ways in which a table's columns may stand for a model's state.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/verify/flow.hpp"

namespace homework::verification {

/// A variable, and the one that is its derivative.
struct Pair {
  std::size_t coordinate, rate;
};
[[nodiscard]] std::vector<Pair> pairs_of(const Model& model);

struct Layout {
  enum class Kind { state, momenta, coordinates, positions };
  enum class Degrees { none, angles, angles_and_rates };
  /// From where an angle is measured, if not as in the model.
  enum class Origin { same, previous_angle, opposite, opposite_mirrored, quarter_turn };

  Kind kind = Kind::state;
  /// The column of each variable, or `absent`. For positions: those of x1, y1, x2, y2 and so on.
  std::vector<std::size_t> places{};
  /// Whether the columns' names say so.
  bool named = false;
  /// Whether it is so unusual that both the start and the equations must bear it out.
  bool far_fetched = false;
  Degrees degrees = Degrees::none;
  Origin origin = Origin::same;
};

/// The plainest first. Throws UsageError if the table has too few columns for any.
[[nodiscard]] std::vector<Layout> possible_layouts(const Model& model, const Table& table);

/// The table's rows as states. `pairs` are the model's.
[[nodiscard]] Trajectory read_as(const Layout& layout, const Model& model, const std::vector<Pair>& pairs,
                                 const Table& table);

/// What was assumed, for the user.
[[nodiscard]] std::vector<std::string> notes_on(const Layout& layout, const Model& model, const Table& table);

/// Fills in the rates from the coordinates, with the uncertainty of each.
void derive_rates(const Model& model, const std::vector<Pair>& pairs, Trajectory& table);

/// The table in the layout that the equations, or else the start, bear out. If the start is not
/// `start_known`, only the equations count. Throws a UsageError that asks for the names if nothing tells what
/// the columns are.
[[nodiscard]] Trajectory recognise(const Model& model, const Table& table, bool start_known);

}  // namespace homework::verification
