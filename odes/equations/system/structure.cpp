#include <cmath>

#include <lufac/diagnostics.hpp>
#include <odes/equations/system/interpolation.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {
namespace {

/// Finds the states that occur only inside sines and cosines, as terms of a sum with whole factors.
class TurnAnalysis {
 public:
  TurnAnalysis(const Graph& graph, std::size_t states, std::span<const Id> roots)
      : g_(graph), in_wave_(states), elsewhere_(states) {
    const std::vector<Id> nodes = g_.reachable(roots, [&](Id id) { return !g_.has_variable(id); });
    // From the roots down: whether a node's whole turns can matter, and whether a wave absorbs them.
    std::vector<bool> matters(nodes.size());
    std::vector<bool> absorbed(nodes.size());
    const auto position = [&](Id id) {
      return static_cast<std::size_t>(std::lower_bound(nodes.begin(), nodes.end(), id) - nodes.begin());
    };
    for (const Id root : roots) {
      if (g_.has_variable(root)) matters[position(root)] = true;
    }
    for (std::size_t k = nodes.size(); k-- > 0;) {
      const Op op = g_.op(nodes[k]);
      if (op == Op::state) {
        elsewhere_[static_cast<std::size_t>(g_.data(nodes[k]))] = matters[k];
        in_wave_[static_cast<std::size_t>(g_.data(nodes[k]))] = absorbed[k];
      }
      const bool is_wave = op == Op::sin || op == Op::cos || op == Op::tan;
      const bool is_linear = passes_turns(nodes[k]);
      for (const Id part : g_.operands(nodes[k])) {
        if (!g_.has_variable(part)) continue;
        if (is_wave || (is_linear && absorbed[k])) absorbed[position(part)] = true;
        if (!is_wave && (!is_linear || matters[k])) matters[position(part)] = true;
      }
    }
  }

  [[nodiscard]] bool is_angle(std::size_t i) const { return in_wave_[i] && !elsewhere_[i]; }
  [[nodiscard]] bool turns_matter(std::size_t i) const { return elsewhere_[i]; }

 private:
  [[nodiscard]] bool passes_turns(Id id) const {
    const auto is_whole = [&](Id factor) { return g_.exact(factor) && g_.exact(factor)->denominator == 1; };
    const Op op = g_.op(id);
    return op == Op::add || op == Op::subtract || op == Op::negate ||
           (op == Op::multiply && (is_whole(g_.operand(id, 0)) || is_whole(g_.operand(id, 1))));
  }

  const Graph& g_;
  std::vector<bool> in_wave_, elsewhere_;
};

void find_angles(System& system) {
  const std::size_t n = system.states.size();
  const TurnAnalysis in_f(system.graph, n, system.f());
  std::vector<std::size_t> angles;
  for (std::size_t i = 0; i < n; ++i) {
    system.states[i].is_angle = in_f.is_angle(i) && !system.states[i].is_algebraic;
    if (system.states[i].is_angle) angles.push_back(i);
  }
  for (System::Column& column : system.columns) {
    if (angles.empty() || !column.conserved) continue;
    const TurnAnalysis in_column(system.graph, n, {&column.value, 1});
    column.is_periodic =
        std::none_of(angles.begin(), angles.end(), [&](std::size_t i) { return in_column.turns_matter(i); });
  }
}

void find_band(System& system) {
  struct Extent {
    std::size_t first = ~std::size_t{0};
    std::size_t last = 0;
    std::size_t count = 0;  // of states, at most
  };
  const Graph& g = system.graph;
  std::vector<Extent> extents(g.size());
  for (const Id id : g.reachable(system.f(), [&](Id node) { return !g.has_variable(node); })) {
    Extent& extent = extents[id];
    if (g.op(id) == Op::state)
      extent = {static_cast<std::size_t>(g.data(id)), static_cast<std::size_t>(g.data(id)), 1};
    for (const Id part : g.operands(id)) {
      extent = {std::min(extent.first, extents[part].first), std::max(extent.last, extents[part].last),
                extent.count + extents[part].count};
    }
    extent.count = std::min(extent.count, extent.last - extent.first + 1);
    system.jacobian_cost += extent.count * g.operands(id).size();
  }
  const auto include = [&](std::size_t row, std::size_t col) {
    std::size_t& side = row > col ? system.band.lower : system.band.upper;
    side = std::max(side, row > col ? row - col : col - row);
  };
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    const Extent& extent = extents[system.states[i].f];
    if (extent.count == 0) continue;
    include(i, extent.first);
    include(i, extent.last);
  }
  for (const System::MassEntry& entry : system.mass) include(entry.row, entry.col);
}

void find_interpolations(System& system) {
  std::vector<Id> roots = system.f();
  for (const System::Column& column : system.columns) roots.push_back(column.value);
  for (const System::Event& event : system.events) roots.push_back(event.margin);
  system.graph.lift_limit();
  system.outside = outside_tables(system.graph, roots, system.interpolations);
}

void find_switches(System& system) {
  const Graph& g = system.graph;
  const auto is_constant = [&](Id id) { return g.is_constant(id); };
  std::vector<Id> roots = system.f();
  for (const System::Differentiated& expression : system.differentiated) roots.push_back(expression.value);
  roots.push_back(system.outside);
  for (const Id id : g.reachable(roots, is_constant)) {
    if (is_switch(g.op(id)) && g.data(id) != Graph::unwatched) system.switches.push_back(id);
  }
}

/// Many variables whose names differ only in their numbers, as u1 to u200 or u[1] to u[200] do, are taken to
/// be a grid.
void find_families(System& system) {
  constexpr std::size_t largest_without_family = 32;
  std::map<std::string, std::vector<std::uint32_t>> by_stem;
  for (std::uint32_t i = 0; i < system.states.size(); ++i) {
    std::string stem = system.states[i].name;
    std::erase_if(stem, [](char c) { return (c >= '0' && c <= '9') || c == '-'; });
    by_stem[stem].push_back(i);
  }
  for (const auto& [stem, members] : by_stem) {
    if (members.size() <= largest_without_family) continue;
    for (const std::uint32_t i : members) system.states[i].family = members[0];
  }
}

}  // namespace

void find_structure(System& system) {
  find_angles(system);
  find_families(system);
  find_band(system);
  find_interpolations(system);
  find_switches(system);
}

double scaled_rcond(const System::Block& block, std::span<const double> values) {
  const std::size_t n = block.unknowns.size();
  std::vector<double> rows(n);
  std::vector<double> cols(n);
  for (std::size_t k = 0; k < values.size(); ++k)
    rows[block.M[k].row] = std::max(rows[block.M[k].row], std::abs(values[k]));
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] != 0)
      cols[block.M[k].col] = std::max(cols[block.M[k].col], std::abs(values[k]) / rows[block.M[k].row]);
  }
  lufac::Matrix<double> A(n, n);
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] != 0)
      A(block.M[k].row, block.M[k].col) = values[k] / rows[block.M[k].row] / cols[block.M[k].col];
  }
  lufac::Matrix<double> LU = A;
  std::vector<std::size_t> p;
  return lufac::LUfac(LU, p).ok() ? lufac::estimate_condition(A, LU, p).rcond : std::nan("");
}

}  // namespace odes::equations
