#include <array>
#include <unordered_map>

#include <odes/detail/outcome.hpp>
#include <odes/equations/system/interpolation.hpp>

namespace odes::equations {
namespace {

/// No step need end where this changes, as that is at a corner.
Id is_positive(Graph& g, Id x) { return g.make(Op::positive, {x}, Graph::unwatched); }

/// The width and the slope of the chord over a piece.
struct Chord {
  Id h, slope;
};

/// The slopes of MATLAB's pchip (Moler, Numerical Computing with MATLAB, 3.4 and 3.6): between two pieces a
/// weighted harmonic mean, or 0 at a peak.
Id inner_slope(Graph& g, Chord a, Chord b) {
  const Id w1 = g.add(g.add(b.h, b.h), a.h), w2 = g.add(b.h, g.add(a.h, a.h));
  const Id mean = g.divide(g.add(w1, w2), g.add(g.divide(w1, a.slope), g.divide(w2, b.slope)));
  return g.select(is_positive(g, g.multiply(a.slope, b.slope)), mean, Graph::zero);
}

/// At an end that of the parabola through three points, held to the shape of the data.
Id end_slope(Graph& g, Chord end, Chord next) {
  const Id d =
      g.add(end.slope, g.divide(g.multiply(end.h, g.subtract(end.slope, next.slope)), g.add(end.h, next.h)));
  const Id most = g.multiply(g.integer(3), end.slope);
  const Id held = g.select(is_positive(g, g.multiply(g.subtract(d, most), end.slope)), most, d);
  return g.select(is_positive(g, g.multiply(d, end.slope)), held, Graph::zero);
}

/// 1 if parameters have put the points out of order.
Id disorder(Graph& g, Id xs) {
  const std::vector<Id> points(g.operands(xs).begin(), g.operands(xs).end());
  const auto is_fixed = [&](Id x) { return g.op(g.op(x) == Op::negate ? g.operand(x) : x) == Op::number; };
  Id found = Graph::zero;
  for (std::size_t k = 1; k < points.size(); ++k) {
    if (is_fixed(points[k - 1]) && is_fixed(points[k])) continue;
    found = g.select(is_positive(g, g.subtract(points[k], points[k - 1])), found, Graph::one);
  }
  return found;
}

}  // namespace

Table rising_table(const Source& source, Place place, Graph& graph, Table table) {
  const std::span<const Id> xs = graph.operands(table.xs);
  const std::size_t count = graph.operands(table.ys).size();
  if (xs.size() != count || count < 2) {
    source.fail(place, "interp1 needs two lists of one length, 2 or more, but these have " +
                           std::to_string(xs.size()) + " and " + std::to_string(count) + " entries");
  }
  const bool falls = graph.value(xs.back()) < graph.value(xs.front());
  for (std::size_t k = 1; k < count; ++k) {
    const double before = graph.value(xs[k - 1]), x = graph.value(xs[k]);
    if (falls ? x < before : x > before) continue;
    source.fail(place, "the points of interp1 must rise or fall throughout, but entry " +
                           std::to_string(k + 1) + " is " + detail::show(x) + ", after " +
                           detail::show(before));
  }
  if (!falls) return table;
  const auto reversed = [&](Id list) {
    const std::vector<Id> entries(graph.operands(list).rbegin(), graph.operands(list).rend());
    return graph.make(Op::table, entries, graph.data(list));
  };
  return {reversed(table.xs), reversed(table.ys)};
}

Id interpolate(Graph& graph, Table table, Id x, Curve curve, std::size_t line) {
  Graph& g = graph;
  const auto pieces = static_cast<std::int64_t>(g.operands(table.xs).size() - 1);
  const Id k = g.make(Op::floor, {g.make(Op::position, {table.xs, x})});
  const auto entry = [&](Id list, std::int64_t offset) {
    const bool is_marked = list == table.ys && offset == 0;
    return g.make(Op::lookup, {list, g.add(k, g.integer(offset))},
                  is_marked ? static_cast<std::int32_t>(line + 1) : 0);
  };
  const auto chord = [&](std::int64_t offset) {
    const std::array ends{entry(table.xs, offset), entry(table.xs, offset + 1), entry(table.ys, offset),
                          entry(table.ys, offset + 1)};
    const Id h = g.subtract(ends[1], ends[0]);
    return Chord{h, g.divide(g.subtract(ends[3], ends[2]), h)};
  };
  const Chord own = chord(0);
  const Id s = g.subtract(x, entry(table.xs, 0));
  Id slope = own.slope;
  if (curve == Curve::pchip && pieces > 1) {
    const Chord before = chord(-1), after = chord(1);
    const std::array at_first{is_positive(g, k), inner_slope(g, before, own), end_slope(g, own, after)};
    const std::array at_last{is_positive(g, g.subtract(g.integer(pieces - 1), k)), inner_slope(g, own, after),
                             end_slope(g, own, before)};
    const Id d0 = g.make(Op::select, at_first), d1 = g.make(Op::select, at_last);
    // Hermite's cubic is y + s (d0 + s (c + s b)).
    const Id left = g.divide(g.subtract(own.slope, d0), own.h),
             right = g.divide(g.subtract(d1, own.slope), own.h);
    const Id b = g.divide(g.subtract(right, left), own.h);
    const Id c = g.subtract(g.add(left, left), right);
    slope = g.add(d0, g.multiply(s, g.add(c, g.multiply(s, b))));
  }
  return g.add(entry(table.ys, 0), g.multiply(s, slope));
}

Interpolation interpolation_of(const Graph& graph, Id marked_lookup) {
  const Id position = graph.operand(graph.operand(marked_lookup, 1));
  return {{graph.operand(position), graph.operand(marked_lookup)},
          graph.operand(position, 1),
          static_cast<std::size_t>(graph.data(marked_lookup) - 1)};
}

Id outside_tables(Graph& graph, std::span<const Id> roots, std::vector<Id>& marked_lookups) {
  Graph& g = graph;
  std::unordered_map<Id, Id> faults, disorders;
  const auto fault = [&](Id id) { return faults.contains(id) ? faults[id] : Graph::zero; };
  const auto either = [&](Id a, Id b) {
    if (a == Graph::zero || b == Graph::zero || a == b) return a == Graph::zero ? b : a;
    return g.select(is_positive(g, g.integer_power(a, 2)), a, b);
  };
  for (const Id id : g.reachable(roots, [&](Id node) { return g.op(node) == Op::table; })) {
    const bool is_marked = g.op(id) == Op::lookup && g.data(id) > 0;
    if (faults.empty() && !is_marked) continue;
    const std::vector<Id> parts(g.operands(id).begin(), g.operands(id).end());
    Id found = Graph::zero;
    if (g.op(id) == Op::select) {
      found = either(fault(parts[0]), g.select(parts[0], fault(parts[1]), fault(parts[2])));
    } else {
      for (const Id part : parts) found = either(found, fault(part));
    }
    if (is_marked) {
      marked_lookups.push_back(id);
      const Id number = g.integer(std::ssize(marked_lookups)), k = parts[1],
               xs = interpolation_of(g, id).table.xs;
      const Id last = g.integer(std::ssize(g.operands(xs)) - 2);
      const Id own = g.select(is_positive(g, g.multiply(k, g.subtract(k, last))), number, Graph::zero);
      if (!disorders.contains(xs)) disorders[xs] = disorder(g, xs);
      const Id first = g.select(disorders[xs], g.negate(number), own);
      // Where an inner call has failed, this one's point is NaN.
      found = either(found, first);
    }
    if (found != Graph::zero) faults[id] = found;
  }
  Id found = Graph::zero;
  for (const Id root : roots) found = either(found, fault(root));
  return found;
}

}  // namespace odes::equations
