#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <odes/analysis/variations.hpp>
#include <odes/equations/algebra/calculus.hpp>

namespace odes::analysis {
namespace {

using equations::Graph, equations::Id, equations::Op, equations::Rewriter;

/// The change of an expression as the state moves by the states from `first` on, t by dt, and one open name
/// by 1.
Rewriter change_of(Graph& g, const equations::CompiledModel& model, std::size_t first, Id dt,
                   std::size_t moved) {
  return {g, Rewriter::Rule::differentiate, [&g, &model, first, dt, moved](Id leaf) {
            const auto number = static_cast<std::size_t>(g.data(leaf));
            if (g.op(leaf) == Op::state) return g.leaf(Op::state, static_cast<std::int32_t>(first + number));
            if (g.op(leaf) == Op::symbol && model.symbol_numbers[number] == moved) return Graph::one;
            return g.op(leaf) == Op::time ? dt : Graph::zero;
          }};
}

}  // namespace

std::optional<Equations> with_variations(const Equations& model, std::size_t count) {
  constexpr std::size_t most_operations = 3'000'000;
  const equations::CompiledModel& origin = model.compiled();
  equations::System system = origin.system;
  const std::size_t n = system.states.size();
  // A constraint's variations jump in ways of their own, and above index 1 they have no free start.
  const bool may_jump = !system.events.empty() || !system.switches.empty();
  if (system.index > 1 || (!system.is_explicit && may_jump) || count * origin.f.code.size() > most_operations)
    return {};
  Graph& g = system.graph;
  g.lift_limit();
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = system.states.size();
    Rewriter change = change_of(g, origin, first, Graph::zero, k);
    for (const equations::System::State& state : origin.system.states) {
      system.states.push_back({.name = "the sensitivity of " + state.name,
                               .start = Graph::zero,
                               .f = change(state.f),
                               .line = state.line,
                               .is_algebraic = state.is_algebraic});
    }
    for (const auto& [row, col, value] : origin.system.mass) {
      if (change(value) != Graph::zero) return {};
      system.mass.push_back({first + row, first + col, value});
    }
  }
  system.jacobian_cost = 0;
  system.switches.clear();
  system.features.clear();
  system.interpolations.clear();
  find_structure(system);
  find_features(system);
  // Each variation has a unit of its own, and so shares its size with no other.
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    const std::uint32_t family = origin.system.states[i % n].family;
    system.states[i].family =
        family == equations::none ? family : static_cast<std::uint32_t>(family + i / n * n);
  }
  return Equations(std::make_shared<const equations::CompiledModel>(origin, std::move(system)));
}

Tangent::Tangent(const equations::CompiledModel& model, const std::vector<Id>& expressions)
    : point_(2 * model.system.states.size() + 1) {
  Graph g = model.system.graph;
  g.lift_limit();
  const std::size_t n = model.system.states.size();
  const Id dt = g.leaf(Op::state, static_cast<std::int32_t>(2 * n));
  for (std::size_t k = 0; k <= model.open_values.size(); ++k) {
    Rewriter change = change_of(g, model, n, dt, k);
    std::vector<Id> changes = expressions;
    for (Id& id : changes) id = change(id);
    programs_.push_back(equations::compile(g, changes, model.system.switches, model.symbol_numbers));
  }
  programs_.push_back(model.compile(expressions));
}

void Tangent::set(Values open_values) {
  evaluators_.clear();
  for (const equations::Program& program : programs_) evaluators_.emplace_back(program, open_values);
}

Vector Tangent::values(double t, Values y, const double* branches) {
  Vector results(programs_.back().results.size());
  evaluators_.back().run(t, y, results, branches);
  return results;
}

Vector Tangent::changes(double t, Values y, double dt, Values dy, std::size_t moved, const double* branches) {
  const std::size_t n = point_.size() / 2;
  std::copy_n(y.begin(), n, point_.data());
  std::copy_n(dy.begin(), n, point_.data() + n);
  point_.back() = dt;
  Vector results(programs_.back().results.size());
  evaluators_[std::min(moved, programs_.size() - 2)].run(t, point_, results, branches);
  return results;
}

}  // namespace odes::analysis
