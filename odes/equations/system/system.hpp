// A model as the solvers take it: M y' = f(t, y) of first order, with M constant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/equations/system/feature.hpp>
#include <odes/equations/system/model.hpp>

namespace odes::equations {

/// A constant mass matrix that couples more equations is left to RadauIIA, which can use its band.
inline constexpr std::size_t largest_constant_block = 64;

/// Its expressions are in t, the states and the open symbols.
struct System {
  struct State {
    std::string name;
    Id start;
    /// Its entry of f, and the line of the equation that gave it.
    Id f = none;
    std::size_t line = 0;
    bool is_algebraic = false;
    /// Whether f has the period 2 pi in it.
    bool is_angle = false;
    int index = 1;
    /// The first of the variables that are its like on a grid, or `none`.
    std::uint32_t family = none;
  };
  struct MassEntry {
    std::size_t row;
    std::size_t col;
    Id value;
  };
  /// Equations M u = f that share highest derivatives u, as they were typed or derived.
  struct Block {
    std::size_t line;
    std::vector<std::string> unknowns;
    std::vector<MassEntry> M;
    std::vector<Id> f;
    /// Whether u is found by solving it at each call of f. Else it is part of the system's own mass matrix.
    bool is_solved = false;
  };
  struct Event : Trigger {
    /// 0 for one that the text does not have, and that is not reported.
    std::size_t line;
    bool stops;
    std::vector<std::size_t> changed{};
    std::vector<Id> values{};
  };
  struct Column {
    std::string name;
    Id value;
    bool conserved;
    /// Whether whole turns of the angles leave it the same.
    bool is_periodic = false;
  };

  /// As in Model, but only those that hold a switch.
  struct Differentiated {
    std::size_t line;
    Id value;
    bool by_time;
  };

  explicit System(std::size_t most_nodes) : graph(most_nodes) {}

  Graph graph;
  std::vector<State> states;
  /// Empty for the identity.
  std::vector<MassEntry> mass;
  bool is_explicit = true;
  std::vector<Block> blocks;
  std::vector<Event> events;
  std::vector<Column> columns;
  std::vector<Column> points;
  Id t_end = none;
  Id t0 = Graph::zero;
  /// As in Model. The conditions are in the states at far_time.
  Id far_time = none;
  std::vector<Id> conditions;
  std::vector<std::string> unknowns;
  /// As in Syntax and Model.
  std::string start_label;
  std::vector<std::string> table_names;
  std::vector<Model::Symbol> symbols;
  std::vector<Differentiated> differentiated;
  /// Remarks on statements that have no effect.
  std::vector<std::string> notes;

  /// 0 for an ODE.
  int index = 0;
  lufac::Band band{};
  /// About how many derivatives the exact Jacobian takes to find.
  std::size_t jacobian_cost = 0;
  /// The nodes at which f may jump.
  std::vector<Id> switches;
  std::vector<Feature> features;
  /// The lookups that stand for the calls of interp1.
  std::vector<Id> interpolations;
  /// 0 while each call whose value is needed lies inside its table; see `outside_tables`.
  Id outside = Graph::zero;
  /// Whether f takes a root of what is 0 with a variable, and so is infinitely steep there.
  bool has_root_of_variable = false;
  bool has_lagrangian = false;

  [[nodiscard]] std::vector<Id> f() const {
    std::vector<Id> result;
    result.reserve(states.size());
    for (const State& state : states) result.push_back(state.f);
    return result;
  }
};

/// Fills in the states, f, the mass matrix, events and columns. Symbols become values unless `open`.
void reduce_to_first_order(const Source& source, Model model, const std::vector<bool>& open, System& system);

/// Finds the angles, the families, the band and the switches.
void find_structure(System& system);
void find_features(System& system);

/// Finds each state's index. Returns the row of f that needs more than index 3 or determines nothing, if any.
[[nodiscard]] std::optional<std::size_t> find_indices(System& system);

/// The reciprocal condition number of a square block with these values of its entries, after scaling its rows
/// and columns, so that units do not matter.
[[nodiscard]] double scaled_rcond(const System::Block& block, std::span<const double> values);

/// The equations as text or as LaTeX.
[[nodiscard]] std::string print(System& system, bool latex);
/// One expression as text.
[[nodiscard]] std::string print_term(System& system, Id term);

}  // namespace odes::equations
