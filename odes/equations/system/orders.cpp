#include <algorithm>

#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/system/matching.hpp>
#include <odes/equations/system/orders.hpp>

namespace odes::equations {
namespace {

std::string counted(std::size_t count, const std::string& thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

/// Blames the equation or the variable that is left over when they are paired off.
[[noreturn]] void refuse_counts(const Source& source, const Model& model, Graph& g,
                                const std::vector<Id>& residuals, const std::vector<std::size_t>& orders) {
  const std::size_t count = residuals.size();
  const std::string counts = counted(count, "equation") + " for " + counted(orders.size(), "variable");
  std::vector<std::vector<std::size_t>> unknowns(count);
  const auto slopes = gradients(g, residuals, [&](Id leaf) { return g.op(leaf) == Op::variable; });
  Matching matching(unknowns, orders.size());
  for (std::size_t e = 0; e < count; ++e) {
    for (const auto& [leaf, slope] : slopes[e]) {
      const bool is_highest = g.order(leaf) > 0 && g.order(leaf) == orders[g.which(leaf)];
      unknowns[e].insert(is_highest ? unknowns[e].begin() : unknowns[e].end(), g.which(leaf));
    }
    if (matching.assign(e) || count < orders.size()) continue;
    const Place place = model.equations[e].place;
    const bool after_when = std::ranges::any_of(model.events, [&](const auto& event) {
      return Source::offset_of(event.place) < Source::offset_of(place) &&
             source.line(event.place) == source.line(place);
    });
    source.fail(place, "too many equations: " + counts +
                           (after_when ? "; a ; ends a when statement, so put commas between its assignments"
                                       : "; remove one, or give the start of the variable that it is for"));
  }
  std::size_t v = 0;
  while (matching.equation_of(v) != Matching::unmatched) ++v;
  const std::string& name = model.variables[v].name;
  const std::string cure =
      count == 0 ? "such as " + name + "' = ..., or name a Lagrangian L with the statement lagrangian L"
                 : "for " + name + ", such as " + name + "' = 0 if it is constant";
  source.fail(model.variables[v].place, "too few equations: " + counts + "; add one " + cure);
}

void check_starts(const Source& source, const Model::Variable& variable, std::size_t order,
                  const std::string& start_label) {
  const auto spelt = [&](std::size_t primes) { return Target{variable.name, primes}.spelt(); };
  const auto start = [&](std::size_t primes) { return spelt(primes) + "(" + start_label + ")"; };
  const std::size_t needed = std::max<std::size_t>(order, 1);
  for (std::size_t k = 0; k < needed; ++k) {
    if (k < variable.starts.size() && variable.starts[k] != none) continue;
    source.fail(variable.place, spelt(k) + " has no start value, which the equations need as they hold " +
                                    spelt(order) + "; add " + start(k) + " = ...");
  }
  if (variable.starts.size() == needed) return;
  const std::size_t k = variable.starts.size() - 1;
  source.fail(variable.start_places[k],
              start(k) + " cannot be chosen, as no equation holds " + spelt(k + 1) + "; remove it");
}

}  // namespace

std::vector<std::size_t> find_orders(const Source& source, const Model& model, System& system) {
  if (model.variables.empty())
    source.fail(0, "the model has no variable; give each a start, as in x' = -x; x(0) = 1");
  Graph& g = system.graph;
  std::vector<Id> residuals(model.equations.size());
  std::ranges::transform(model.equations, residuals.begin(), &Model::Residual::value);
  std::vector<std::size_t> orders(model.variables.size());
  std::vector<bool> occurs(orders.size());
  for (const Id id : g.reachable(residuals)) {
    if (g.op(id) != Op::variable) continue;
    orders[g.which(id)] = std::max(orders[g.which(id)], g.order(id));
    occurs[g.which(id)] = true;
  }
  if (residuals.size() != orders.size()) refuse_counts(source, model, g, residuals, orders);
  for (std::size_t v = 0; v < orders.size(); ++v) {
    const Model::Variable& variable = model.variables[v];
    if (!occurs[v])
      source.fail(variable.place, "no equation holds " + variable.name + "; add one, or check the spelling");
    check_starts(source, variable, orders[v], system.start_label);
  }
  return orders;
}

}  // namespace odes::equations
