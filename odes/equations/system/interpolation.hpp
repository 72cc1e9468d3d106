// interp1 in the graph: a polynomial whose coefficients are looked up, so its size is that of no table.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/equations/algebra/graph.hpp>
#include <odes/equations/text/source.hpp>

namespace odes::equations {

/// Two nodes of Op::table.
struct Table {
  Id xs = none;
  Id ys = none;
};

enum class Curve { linear, pchip };

struct Interpolation {
  Table table;
  Id x;
  std::size_t line;
};

/// Turns a falling table round. Fails at `place` unless the lists fit each other, and xs rises or falls.
[[nodiscard]] Table rising_table(const Source& source, Place place, Graph& graph, Table table);

/// NaN outside the table. Its lookups of ys are marked with the line.
[[nodiscard]] Id interpolate(Graph& graph, Table table, Id x, Curve curve, std::size_t line);
[[nodiscard]] Interpolation interpolation_of(const Graph& graph, Id marked_lookup);

/// Lists the marked lookups that the roots hold. Returns an expression that is k if the k-th of them, from 1,
/// lies outside its table, -k if parameters have put its points out of order, and otherwise 0. Those in a
/// branch that is not taken do not count.
[[nodiscard]] Id outside_tables(Graph& graph, std::span<const Id> roots, std::vector<Id>& marked_lookups);

}  // namespace odes::equations
