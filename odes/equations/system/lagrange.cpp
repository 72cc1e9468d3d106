// d/dt dL/dq' - dL/dq = Q - sum of lambda dc/dq, for constraints c = 0 (Goldstein, Classical Mechanics, 2.4).
#include <map>

#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/algebra/simplify.hpp>
#include <odes/equations/system/model.hpp>

namespace odes::equations {
namespace {

class Lagrange {
 public:
  Lagrange(const Source& source, Model& model, Graph& graph)
      : source_(source), model_(model), g_(graph), place_(model.lagrangian[0].place) {}

  void run() {
    const Id L = simplify(g_, model_.lagrangian[0].value);
    Rewriter rate = Rewriter::time_derivative(g_);
    Id energy = g_.negate(L);
    model_.differentiated.push_back({place_, L, false});
    for (const auto& [leaf, derivative] : gradient(L)) {
      if (g_.order(leaf) > 1)
        source_.fail(place_, "a Lagrangian takes variables and their first derivatives only");
      Coordinate& coordinate = coordinates_[g_.which(leaf)];
      coordinate.moves = coordinate.moves || g_.order(leaf) == 1;
      coordinate.residual =
          g_.add(coordinate.residual, g_.order(leaf) == 1 ? rate(derivative) : g_.negate(derivative));
      if (g_.order(leaf) == 0) continue;
      energy = g_.add(energy, g_.multiply(leaf, derivative));
      model_.differentiated.push_back({place_, derivative});
    }
    if (coordinates_.empty())
      source_.fail(place_, "the Lagrangian holds no variable; give each a start, as x(0) = 1");
    for (const auto& [leaf, force] : model_.forces) {
      if (g_.order(leaf) > 0 || !coordinates_.contains(g_.which(leaf))) {
        source_.fail(force.place, "a force acts on a variable of the Lagrangian, written without primes");
      }
      Id& residual = coordinates_[g_.which(leaf)].residual;
      residual = g_.subtract(residual, force.value);
    }
    const bool constraints_move = add_multipliers();

    std::vector<Model::Residual> equations;
    for (const auto& entry : coordinates_) equations.push_back({place_, simplify(g_, entry.second.residual)});
    model_.equations.insert(model_.equations.begin(), equations.begin(), equations.end());
    const bool has_name = std::ranges::count(model_.columns, "energy", &Model::Column::name) > 0;
    if (!g_.has_time(L) && model_.forces.empty() && !constraints_move && !has_name &&
        !is_variable("energy")) {
      model_.columns.push_back({"energy", place_, simplify(g_, energy), true});
    }
  }

 private:
  struct Coordinate {
    Id residual = Graph::zero;
    bool moves = false;
  };

  Gradient gradient(Id expression) {
    return gradients(g_, {&expression, 1}, [&](Id leaf) { return g_.op(leaf) == Op::variable; })[0];
  }

  [[nodiscard]] bool is_variable(const std::string& name) const {
    return std::ranges::count(model_.variables, name, &Model::Variable::name) > 0;
  }

  /// An equation in the coordinates and their velocities alone is a constraint. Returns whether one has t.
  bool add_multipliers() {
    bool has_time = false;
    std::size_t count = 0;
    for (const Model::Residual& equation : model_.equations) {
      const Gradient slopes = gradient(equation.value);
      const bool is_constraint = !slopes.empty() && std::ranges::all_of(slopes, [&](const auto& entry) {
        const auto coordinate = coordinates_.find(g_.which(entry.first));
        return coordinate != coordinates_.end() && coordinate->second.moves && g_.order(entry.first) < 2;
      });
      if (!is_constraint) continue;
      has_time = has_time || g_.has_time(equation.value);
      model_.differentiated.push_back({equation.place, equation.value, false});
      std::string name = "lambda" + std::to_string(++count);
      while (is_variable(name)) name += '_';
      const Id multiplier = g_.variable(model_.variables.size(), 0);
      model_.variables.push_back({name, equation.place, {Graph::zero}, {equation.place}});
      // A constraint on velocities acts through its derivatives by them (Chetaev's rule).
      const std::size_t order = g_.has_derivative(equation.value) ? 1 : 0;
      for (const auto& [leaf, slope] : slopes) {
        Id& residual = coordinates_[g_.which(leaf)].residual;
        if (g_.order(leaf) == order) residual = g_.add(residual, g_.multiply(multiplier, slope));
      }
    }
    return has_time;
  }

  const Source& source_;
  Model& model_;
  Graph& g_;
  Place place_;
  std::map<std::size_t, Coordinate> coordinates_;
};

}  // namespace

void add_lagrange_equations(const Source& source, Model& model, Graph& graph) {
  if (!model.lagrangian.empty()) return Lagrange(source, model, graph).run();
  if (!model.forces.empty())
    source.fail(model.forces[0].second.place, "a force needs a lagrangian; or add it to the equation itself");
}

}  // namespace odes::equations
