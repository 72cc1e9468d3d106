// What is to be drawn of a model from text, as far as that can be said before the run.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "homework/tools/run/figures/families.hpp"
#include "homework/tools/run/figures/scales.hpp"
#include "homework/tools/run/runner.hpp"

namespace homework {

inline constexpr std::size_t most_panels = 12;

/// What the user has asked for.
struct Plots {
  /// What messages call the list.
  std::string_view option;
  /// Each has t and the columns to draw against it, or two or three to draw against each other.
  std::vector<Names> list{};
  LogAxes logs{};
};

struct Choice {
  /// Throws UsageError.
  Choice(const Model& model, const Plots& plots);

  /// Those of the curves, the planes and the points.
  [[nodiscard]] Names traced() const;

  /// Against time: the columns of each panel, and other columns that are yet to be put together.
  std::vector<Names> panels;
  Names curves;
  /// Of two columns, and of three.
  std::vector<Names> planes, spaces;
  /// Whether those were asked for. Others are left out if they tell nothing.
  bool wants_planes = false;
  /// The names of x and y.
  std::vector<Names> points;
  /// Thinned.
  std::vector<Family> families;
  Names conserved;
  /// How many columns no figure shows.
  std::size_t left_out = 0;
  LogAxes logs;

 private:
  void add(const Model& model, Names plot, std::string_view option);
  void choose_curves(const Names& single, const std::vector<Family>& all_families);
  void choose_planes(const Model& model, const Names& single);
  void choose_points(const Model& model);
};

}  // namespace homework
