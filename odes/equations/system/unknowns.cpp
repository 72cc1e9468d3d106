#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include <odes/equations/system/model.hpp>

namespace odes::equations {
namespace {

void add_guesses(const Source& source, const Syntax& syntax, Model& model) {
  std::unordered_set<std::string_view> symbols;
  for (const Model::Symbol& symbol : model.symbols) symbols.insert(symbol.name);
  for (const auto& [target, is_start] : syntax.guesses) {
    const std::string name = target.spelt() + (is_start ? "(" + syntax.start_label + ")" : "");
    if (!symbols.contains(name))
      source.fail(target.place,
                  "the guess for " + name + " must be a constant, and a variable's is for its start");
    if (std::ranges::count(syntax.shaping, name) > 0)
      source.fail(
          target.place,
          name + " decides an index, a range or which times are the same, so it cannot be an unknown");
    if (model.far_time == none) {
      source.fail(target.place,
                  "a guess needs a condition at a second time, as y(1) = 0; for a fit to "
                  "measurements, drop the word guess");
    }
    model.unknowns.push_back(name);
  }
}

void add_missing_starts(const Syntax& syntax, Model& model, Graph& graph) {
  std::vector<Id> residuals;
  residuals.reserve(model.equations.size());
  for (const Model::Residual& equation : model.equations) residuals.push_back(equation.value);
  std::vector<std::size_t> orders(model.variables.size());
  for (const Id id : graph.reachable(residuals)) {
    if (graph.op(id) == Op::variable)
      orders[graph.which(id)] = std::max(orders[graph.which(id)], graph.order(id));
  }
  for (std::size_t v = 0; v < orders.size(); ++v) {
    Model::Variable& variable = model.variables[v];
    variable.starts.resize(std::max(variable.starts.size(), orders[v]), none);
    variable.start_places.resize(variable.starts.size(), variable.place);
    for (std::size_t k = 0; k < orders[v]; ++k) {
      if (variable.starts[k] != none) continue;
      variable.starts[k] = graph.leaf(Op::symbol, static_cast<std::int32_t>(model.symbols.size()));
      model.unknowns.push_back(Target{variable.name, k}.spelt() + "(" + syntax.start_label + ")");
      model.symbols.push_back({model.unknowns.back(), Graph::zero, true});
    }
  }
}

}  // namespace

void complete_unknowns(const Source& source, const Syntax& syntax, Model& model, Graph& graph) {
  constexpr std::size_t most_named = 6;
  add_guesses(source, syntax, model);
  if (model.far_time == none) return;
  add_missing_starts(syntax, model, graph);
  const std::size_t conditions = model.conditions.size(), unknowns = model.unknowns.size();
  if (conditions == unknowns && unknowns > 0) return;
  std::string names;
  for (std::size_t k = 0; k < std::min(unknowns, most_named); ++k)
    names += (k == 0 ? " (" : ", ") + model.unknowns[k];
  if (unknowns > 0) names += unknowns > most_named ? ", ...)" : ")";
  source.fail(conditions > 0 ? model.conditions.back().place : syntax.far_time.back().place,
              "values at two times need one condition for each unknown, but there " +
                  (conditions == 1 ? "is 1" : "are " + std::to_string(conditions)) + " for " +
                  std::to_string(unknowns) + names +
                  (conditions > unknowns ? "; remove one, or put the word guess before a start or a parameter"
                                         : "; add one, or give the value of an unknown"));
}

}  // namespace odes::equations
