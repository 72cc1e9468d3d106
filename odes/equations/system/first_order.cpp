// Splits each equation into M u - f for the highest derivatives u, and makes the lower derivatives states.
#include <numeric>

#include <odes/detail/outcome.hpp>
#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/limits.hpp>
#include <odes/equations/system/matching.hpp>
#include <odes/equations/system/orders.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {
namespace {

/// Symbols become values unless they are open. What needs no more work goes into the system.
void insert_values(const std::vector<bool>& open, Model& model, System& system) {
  Graph& g = system.graph;
  std::vector<Id> values;
  Rewriter insert(g, Rewriter::Rule::substitute, [&](Id leaf) {
    const auto k = static_cast<std::size_t>(g.data(leaf));
    return g.op(leaf) == Op::symbol && !open[k] ? values[k] : leaf;
  });
  for (Model::Symbol& symbol : model.symbols) values.push_back(symbol.definition = insert(symbol.definition));
  const auto update = [&](Id& id) { id = id == none ? none : insert(id); };
  for (Model::Variable& variable : model.variables) std::ranges::for_each(variable.starts, update);
  for (Model::Residual& equation : model.equations) update(equation.value);
  for (Model::Event& event : model.events) {
    event.condition.change_expressions(insert);
    for (auto& change : event.changes) update(change.value);
  }
  for (Model::Column& column : model.columns) update(column.value);
  for (Model::Column& column : model.points) update(column.value);
  for (Model::Differentiated& expression : model.differentiated) update(expression.value);
  for (Model::Residual& condition : model.conditions) update(condition.value);
  update(system.far_time = model.far_time);
  system.unknowns = model.unknowns;
  update(system.t_end = model.t_end != none ? model.t_end : model.far_time);
  update(system.t0 = model.t0);
  system.table_names = model.table_names;
  system.symbols = model.symbols;
  system.has_lagrangian = !model.lagrangian.empty();
}

class Reduction {
 public:
  Reduction(const Source& source, Model& model, System& system)
      : source_(source), model_(model), system_(system), g_(system.graph) {}

  void run() {
    for (const Model::Residual& equation : model_.equations) residuals_.push_back(equation.value);
    for (const std::size_t order : find_orders(source_, model_, system_)) variables_.push_back({order});
    split_equations();
    group_equations();
    make_states();
    Rewriter in_states(g_, Rewriter::Rule::substitute, [&](Id leaf) { return leaf_in_states(leaf); });
    for (const Group& group : groups_) add_group(group, in_states);
    place_implicit_rows();
    add_events_and_columns();
  }

 private:
  struct Variable {
    std::size_t order = 0;
    /// Whether its highest derivative is made an algebraic state, for want of a better way.
    bool has_extra_state = false;
    std::size_t first_state = 0;
    /// Its highest derivative in the states, if it is solved for.
    Id highest = none;
    [[nodiscard]] std::size_t states() const {
      return std::max<std::size_t>(order, 1) + (has_extra_state ? 1 : 0);
    }
  };
  /// Equations that share highest derivatives, and the variables of those.
  struct Group {
    std::vector<std::size_t> equations, variables;
    enum class Way { solved, mass_matrix, constraints } way = Way::constraints;
  };
  struct ImplicitRow {
    std::size_t position;  // near which it keeps the band narrow
    std::size_t line;
    Id f;
    std::vector<System::MassEntry> mass;
  };

  [[nodiscard]] std::string spelt(std::size_t v, std::size_t order) const {
    return Target{model_.variables[v].name, order}.spelt();
  }
  [[nodiscard]] bool is_highest(Id leaf) const {
    return g_.op(leaf) == Op::variable && g_.order(leaf) > 0 &&
           g_.order(leaf) == variables_[g_.which(leaf)].order;
  }

  /// Fills in slopes_. Returns for each equation a highest derivative in which it is not linear, or `none`.
  std::vector<Id> find_slopes() {
    slopes_ = gradients(g_, residuals_, [&](Id leaf) { return is_highest(leaf); });
    std::vector<Id> culprits(g_.size(), none);  // a highest derivative in the node
    std::vector<Id> switched(g_.size(), none);  // one under a switch
    for (Id id = 0; id < g_.size(); ++id) {
      if (is_highest(id)) culprits[id] = id;
      for (const Id part : g_.operands(id)) {
        culprits[id] = std::min(culprits[id], culprits[part]);
        switched[id] = std::min(switched[id], is_switch(g_.op(id)) ? culprits[part] : switched[part]);
      }
    }
    std::vector<Id> found;
    for (std::size_t e = 0; e < residuals_.size(); ++e) {
      Id& culprit = found.emplace_back(switched[residuals_[e]]);
      for (const auto& entry : slopes_[e]) culprit = std::min(culprit, culprits[entry.second]);
      std::erase_if(slopes_[e], [](const auto& entry) { return entry.second == Graph::zero; });
    }
    return found;
  }

  /// Where an equation gives one highest derivative alone, as x' = v does, the others take its value. Returns
  /// whether that has changed one.
  bool insert_known_derivatives(const std::vector<Id>& culprits) {
    Rewriter without(g_, Rewriter::Rule::substitute,
                     [&](Id leaf) { return is_highest(leaf) ? Graph::zero : leaf; });
    std::map<Id, Id> known;
    std::vector<bool> gives_one(residuals_.size());
    for (std::size_t e = 0; e < residuals_.size(); ++e) {
      if (culprits[e] != none || slopes_[e].size() != 1 || known.contains(slopes_[e][0].first)) continue;
      known[slopes_[e][0].first] = g_.divide(g_.negate(without(residuals_[e])), slopes_[e][0].second);
      gives_one[e] = true;
    }
    Rewriter insert(g_, Rewriter::Rule::substitute,
                    [&](Id leaf) { return known.contains(leaf) ? known[leaf] : leaf; });
    const std::vector<Id> before = residuals_;
    for (std::size_t e = 0; e < residuals_.size(); ++e) {
      if (!gives_one[e]) residuals_[e] = insert(residuals_[e]);
    }
    return residuals_ != before;
  }

  void split_equations() {
    constexpr int most_rounds = 32;
    for (int round = 0;; ++round) {
      const std::vector<Id> culprits = find_slopes();
      const auto culprit = std::ranges::find_if(culprits, [](Id id) { return id != none; });
      if (culprit == culprits.end()) return;
      if (round < most_rounds && insert_known_derivatives(culprits)) continue;
      const std::string name = spelt(g_.which(*culprit), g_.order(*culprit));
      source_.fail(
          model_.equations[static_cast<std::size_t>(culprit - culprits.begin())].place,
          detail::words({"the equation is not linear in its highest derivative, ", name, "; solve it for ",
                         name, ", or give that a name w with ", name, " = w and a guess w(0)"}));
    }
  }

  void group_equations() {
    std::vector<std::size_t> leaders(variables_.size());
    std::iota(leaders.begin(), leaders.end(), std::size_t{0});
    const auto leader = [&](std::size_t v) {
      while (leaders[v] != v) v = leaders[v] = leaders[leaders[v]];
      return v;
    };
    for (const Gradient& row : slopes_) {
      for (const auto& entry : row) leaders[leader(g_.which(entry.first))] = leader(g_.which(row[0].first));
    }
    std::vector<std::size_t> group_of(variables_.size(), Matching::unmatched);
    for (std::size_t e = 0; e < slopes_.size(); ++e) {
      std::size_t own = Matching::unmatched;
      std::size_t& group = slopes_[e].empty() ? own : group_of[leader(g_.which(slopes_[e][0].first))];
      if (group == Matching::unmatched) group = groups_.size();
      groups_.resize(std::max(groups_.size(), group + 1));
      groups_[group].equations.push_back(e);
    }
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (group_of[leader(v)] != Matching::unmatched) groups_[group_of[leader(v)]].variables.push_back(v);
    }
    for (Group& group : groups_) choose_way(group);
  }

  [[nodiscard]] System::Block block_of(const Group& group) const {
    System::Block block{source_.line(model_.equations[group.equations[0]].place), {}, {}, {}};
    for (const std::size_t v : group.variables) block.unknowns.push_back(spelt(v, variables_[v].order));
    for (std::size_t row = 0; row < group.equations.size(); ++row) {
      for (const auto& [leaf, slope] : slopes_[group.equations[row]]) {
        const auto col = std::ranges::lower_bound(group.variables, g_.which(leaf)) - group.variables.begin();
        block.M.push_back({row, static_cast<std::size_t>(col), slope});
      }
    }
    return block;
  }

  void choose_way(Group& group) {
    const System::Block block = block_of(group);
    const std::size_t n = group.equations.size();
    const bool is_square = n == group.variables.size();
    std::vector<double> values;
    for (const System::MassEntry& entry : block.M) {
      if (g_.is_constant(entry.value)) values.push_back(g_.value(entry.value));
    }
    if (values.size() == block.M.size()) {
      const bool is_regular = is_square && n <= largest_constant_block && scaled_rcond(block, values) > 1e-13;
      group.way = is_regular ? Group::Way::solved : Group::Way::mass_matrix;
    } else if (is_square) {
      if (n > largest_mass_matrix) {
        source_.fail(model_.equations[group.equations[0]].place,
                     "a mass matrix that varies couples " + std::to_string(n) +
                         " equations here, and the limit is " + std::to_string(largest_mass_matrix));
      }
      group.way = Group::Way::solved;
    } else {
      for (const std::size_t v : group.variables) variables_[v].has_extra_state = true;
    }
  }

  Id state(std::size_t i) { return g_.leaf(Op::state, static_cast<std::int32_t>(i)); }

  void make_states() {
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      Variable& variable = variables_[v];
      variable.first_state = system_.states.size();
      for (std::size_t k = 0; k < variable.states(); ++k) {
        const std::vector<Id>& starts = model_.variables[v].starts;
        system_.states.push_back({.name = spelt(v, k),
                                  .start = k < starts.size() ? starts[k] : Graph::zero,
                                  .is_algebraic = k == variable.order});
        if (k + 1 < variable.states()) system_.states.back().f = state(system_.states.size());
      }
    }
  }

  /// A highest derivative that is no state counts as 0, which leaves -f of an equation.
  Id leaf_in_states(Id leaf) {
    if (g_.op(leaf) != Op::variable) return leaf;
    const Variable& variable = variables_[g_.which(leaf)];
    return g_.order(leaf) < variable.states() ? state(variable.first_state + g_.order(leaf)) : Graph::zero;
  }

  [[nodiscard]] std::size_t last_state(std::size_t v) const {
    return variables_[v].first_state + variables_[v].states() - 1;
  }

  void add_group(const Group& group, Rewriter& in_states) {
    System::Block block = block_of(group);
    if (group.way == Group::Way::constraints) block = {block.line, {}, {}, {}};
    for (System::MassEntry& entry : block.M) entry.value = in_states(entry.value);
    for (const std::size_t e : group.equations) {
      const Id residual = in_states(residuals_[e]);
      block.f.push_back(block.M.empty() ? residual : g_.negate(residual));
    }
    block.is_solved = group.way == Group::Way::solved;
    if (block.is_solved) {
      solve(group, block);
    } else {
      add_implicit_rows(group, block);
    }
    system_.blocks.push_back(std::move(block));
  }

  void solve(const Group& group, const System::Block& block) {
    const std::size_t n = block.f.size();
    std::vector<Id> operands(n * n, Graph::zero);
    for (const auto& [row, col, value] : block.M) operands[row + col * n] = value;
    Id solution = none;
    if (n > 1) {
      operands = {g_.make(Op::matrix, operands)};
      operands.insert(operands.end(), block.f.begin(), block.f.end());
      solution = g_.make(Op::solve, operands);
    }
    for (std::size_t k = 0; k < n; ++k) {
      const std::size_t v = group.variables[k];
      System::State& last = system_.states[last_state(v)];
      last.f = variables_[v].highest = n > 1
                                           ? g_.make(Op::component, {solution}, static_cast<std::int32_t>(k))
                                           : g_.divide(block.f[0], operands[0]);
      last.line = block.line;
    }
  }

  void add_implicit_rows(const Group& group, const System::Block& block) {
    const std::size_t first = implicit_rows_.size();
    for (std::size_t row = 0; row < block.f.size(); ++row) {
      const std::size_t e = group.equations[row];
      std::size_t sum = 0;
      std::size_t count = 0;
      for (const Id id : g_.reachable({&residuals_[e], 1})) {
        sum += g_.op(id) == Op::variable ? last_state(g_.which(id)) : 0;
        count += g_.op(id) == Op::variable ? 1 : 0;
      }
      if (count == 0)
        source_.fail(model_.equations[e].place,
                     "this equation holds no variable; give the start of the one that it is for");
      implicit_rows_.push_back({2 * sum / count, source_.line(model_.equations[e].place), block.f[row], {}});
    }
    for (const auto& [row, col, value] : block.M)
      implicit_rows_[first + row].mass.push_back({0, last_state(group.variables[col]), value});
  }

  void place_implicit_rows() {
    system_.is_explicit = implicit_rows_.empty();
    if (system_.is_explicit) return;
    std::ranges::stable_sort(implicit_rows_, {}, &ImplicitRow::position);
    auto next = implicit_rows_.begin();
    for (std::size_t i = 0; i < system_.states.size(); ++i) {
      System::State& row = system_.states[i];
      if (row.f != none) {
        system_.mass.push_back({i, i, Graph::one});
        continue;
      }
      row.f = next->f;
      row.line = next->line;
      for (const System::MassEntry& entry : next->mass) system_.mass.push_back({i, entry.col, entry.value});
      ++next;
    }
  }

  [[nodiscard]] std::vector<Model::Differentiated> with_switches(
      std::vector<Model::Differentiated> all) const {
    std::vector<bool> has_switch(g_.size());
    for (Id id = 0; id < g_.size(); ++id) {
      has_switch[id] = !g_.is_constant(id) &&
                       (is_switch(g_.op(id)) ||
                        std::ranges::any_of(g_.operands(id), [&](Id part) { return has_switch[part]; }));
    }
    std::erase_if(all,
                  [&](const Model::Differentiated& expression) { return !has_switch[expression.value]; });
    return all;
  }

  void add_events_and_columns() {
    Place place = 0;
    bool is_optional = false;
    bool is_known = true;
    Rewriter in_states(g_, Rewriter::Rule::substitute, [&](Id leaf) {
      if (g_.op(leaf) != Op::variable || g_.order(leaf) < variables_[g_.which(leaf)].states())
        return leaf_in_states(leaf);
      if (is_highest(leaf) && variables_[g_.which(leaf)].highest != none)
        return variables_[g_.which(leaf)].highest;
      if (!is_optional)
        source_.fail(place, spelt(g_.which(leaf), g_.order(leaf)) +
                                " is not known during the run; use lower derivatives");
      is_known = false;
      return Graph::zero;
    });
    std::vector<bool> is_discrete;
    for (const System::State& state : system_.states) is_discrete.push_back(state.f == Graph::zero);
    for (Model::Event& event : model_.events) {
      place = event.place;
      event.condition.change_expressions(in_states);
      System::Event result{trigger_of(event.condition, is_discrete, g_, source_, place), source_.line(place),
                           event.stops};
      for (const auto& [target, variable, value] : event.changes) {
        const Variable& changed = variables_[g_.which(variable)];
        if (target.primes >= changed.states())
          source_.fail(target.place,
                       target.spelt() + " follows from the equations; assign a lower derivative");
        result.changed.push_back(changed.first_state + target.primes);
        result.values.push_back(in_states(value));
      }
      system_.events.push_back(std::move(result));
    }
    std::map<std::string, std::size_t> columns;
    for (const Model::Column& column : model_.columns) {
      place = column.place;
      const Id value = in_states(column.value);
      if (column.name == "t" ||
          (g_.op(value) == Op::state &&
           system_.states[static_cast<std::size_t>(g_.data(value))].name == column.name))
        continue;
      const auto [entry, is_new] = columns.try_emplace(column.name, system_.columns.size());
      if (is_new) system_.columns.push_back({column.name, value, false});
      system_.columns[entry->second].conserved |= column.conserved;
    }
    for (const Model::Residual& condition : model_.conditions) {
      place = condition.place;
      system_.conditions.push_back(in_states(condition.value));
    }
    is_optional = true;
    for (const auto& [where, value, by_time] : with_switches(model_.differentiated))
      system_.differentiated.push_back({source_.line(where), in_states(value), by_time});
    for (const Model::Column& point : model_.points)
      system_.points.push_back({point.name, in_states(point.value), false});
    if (!is_known) system_.points.clear();
  }

  const Source& source_;
  Model& model_;
  System& system_;
  Graph& g_;
  std::vector<Variable> variables_;
  std::vector<Id> residuals_;
  std::vector<Gradient> slopes_;  // by the highest derivatives
  std::vector<Group> groups_;
  std::vector<ImplicitRow> implicit_rows_;
};

}  // namespace

void reduce_to_first_order(const Source& source, Model model, const std::vector<bool>& open, System& system) {
  insert_values(open, model, system);
  Reduction(source, model, system).run();
}

}  // namespace odes::equations
