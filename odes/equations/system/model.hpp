// A model's statements with their names looked up: expressions of the graph in the model's own variables.
#pragma once

#include <string>
#include <vector>

#include <odes/equations/algebra/graph.hpp>
#include <odes/equations/system/trigger.hpp>
#include <odes/equations/text/syntax.hpp>

namespace odes::equations {

struct Model {
  struct Variable {
    std::string name;
    Place place;
    /// By order of derivative; `none` where no start is given.
    std::vector<Id> starts{};
    std::vector<Place> start_places{};
  };
  /// A parameter, or a start under a name such as "x(0)". Op::symbol's data counts through these.
  struct Symbol {
    std::string name;
    Id definition;
    bool is_start;
  };
  struct Residual {
    Place place;
    /// The left side less the right.
    Id value;
  };
  struct Event {
    Place place;
    Condition condition;
    struct Change {
      Target target;
      Id variable;
      Id value;
    };
    std::vector<Change> changes{};
    bool stops = false;
  };
  struct Column {
    std::string name;
    Place place;
    Id value;
    bool conserved = false;
  };

  /// An expression whose derivative the equations hold. It may not jump, as that derivative would be an
  /// impulse.
  struct Differentiated {
    Place place;
    Id value;
    /// If not, it is by the variables, and a jump in time does no harm.
    bool by_time = true;
  };

  std::vector<Variable> variables;
  std::vector<Symbol> symbols;
  std::vector<Residual> equations;
  std::vector<Residual> lagrangian;
  /// The variable's leaf, with the force on it.
  std::vector<std::pair<Id, Residual>> forces;
  std::vector<Event> events;
  std::vector<Column> columns;
  /// x and y of each point that the model names, such as x1 and y1, in turn.
  std::vector<Column> points;
  Id t_end = none;
  Id t0 = Graph::zero;
  /// Only in a boundary value problem: its second time, what must be 0 there, and the symbols to be found.
  Id far_time = none;
  std::vector<Residual> conditions;
  std::vector<std::string> unknowns;
  /// The data of an Op::table counts through these. The first is empty, for a list with no name.
  std::vector<std::string> table_names{""};
  std::vector<Differentiated> differentiated;
  /// The definitions that nothing uses.
  std::vector<Target> unused;
};

/// Looks up every name. Parameters and starts stay symbols.
[[nodiscard]] Model resolve(const Source& source, const Syntax& syntax, Graph& graph);

/// Adds Lagrange's equations, a multiplier for each constraint without one, and a conserved energy.
void add_lagrange_equations(const Source& source, Model& model, Graph& graph);

/// In a boundary value problem, makes each start that is not given an unknown with the guess 0. Fails unless
/// there is then a condition for each unknown.
void complete_unknowns(const Source& source, const Syntax& syntax, Model& model, Graph& graph);

/// The cure for a function that other languages have, as "; write ...". Empty if it is none of them.
[[nodiscard]] std::string translation(std::string_view function);

/// The cure for an unknown name: "; did you mean ...?", or `otherwise` if no known one is near.
[[nodiscard]] std::string suggestion(std::string_view name, const std::vector<std::string_view>& known,
                                     const std::string& otherwise);

}  // namespace odes::equations
