#include <algorithm>

#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/limits.hpp>

namespace odes::equations {
namespace {

/// From M u = f: M u' = f' - M' u.
Id solve_derivative(Graph& g, Id solve, std::span<const Id> d) {
  const std::size_t n = d.size() - 1;
  std::vector<Id> operands(d.begin(), d.end());
  operands[0] = g.operand(solve);
  for (std::size_t j = 0; j < n && d[0] != Graph::zero; ++j) {
    const Id u = g.make(Op::component, {solve}, static_cast<std::int32_t>(j));
    for (std::size_t i = 0; i < n; ++i)
      operands[1 + i] = g.subtract(operands[1 + i], g.multiply(g.operand(d[0], i + j * n), u));
  }
  return g.make(Op::solve, operands);
}

Id function_derivative(Graph& g, Id id, Id da) {
  const Id a = g.operand(id);
  const auto square = [&](Id x) { return g.integer_power(x, 2); };
  const auto cosine_of_arc = [&] {
    return g.make(Op::sqrt, {g.multiply(g.subtract(Graph::one, a), g.add(Graph::one, a))});
  };
  switch (g.op(id)) {
    case Op::negate:
      return g.negate(da);
    case Op::integer_power:
      return g.multiply(g.multiply(g.integer(g.data(id)), g.integer_power(a, g.data(id) - 1)), da);
    case Op::sin:
      return g.multiply(g.make(Op::cos, {a}), da);
    case Op::cos:
      return g.negate(g.multiply(g.make(Op::sin, {a}), da));
    case Op::tan:
      return g.multiply(g.add(Graph::one, square(id)), da);
    case Op::asin:
      return g.divide(da, cosine_of_arc());
    case Op::acos:
      return g.negate(g.divide(da, cosine_of_arc()));
    case Op::atan:
      return g.divide(da, g.add(Graph::one, square(a)));
    case Op::sinh:
      return g.multiply(g.make(Op::cosh, {a}), da);
    case Op::cosh:
      return g.multiply(g.make(Op::sinh, {a}), da);
    case Op::tanh:
      return g.multiply(g.subtract(Graph::one, square(id)), da);
    case Op::exp:
      return g.multiply(id, da);
    case Op::log:
      return g.divide(da, a);
    case Op::sqrt:
      return g.divide(da, g.multiply(g.integer(2), id));
    default:
      return Graph::zero;  // a switch
  }
}

/// The derivative of a node, from those of its operands.
Id chain_rule(Graph& g, Id id, std::span<const Id> d) {
  if (std::all_of(d.begin(), d.end(), [](Id part) { return part == Graph::zero; })) return Graph::zero;
  const Id a = g.operand(id);
  const Id b = g.operands(id).back();
  switch (g.op(id)) {
    case Op::add:
      return g.add(d[0], d[1]);
    case Op::subtract:
      return g.subtract(d[0], d[1]);
    case Op::multiply: {
      const Id first = g.multiply(d[0], b);
      return g.add(first, g.multiply(a, d[1]));
    }
    case Op::divide:
      return g.divide(g.subtract(d[0], g.multiply(id, d[1])), b);
    case Op::power: {
      const Id by_base = g.multiply(g.multiply(b, g.make(Op::power, {a, g.subtract(b, Graph::one)})), d[0]);
      return d[1] == Graph::zero ? by_base
                                 : g.add(by_base, g.multiply(g.multiply(id, g.make(Op::log, {a})), d[1]));
    }
    case Op::atan2: {
      const std::array parts{g.multiply(b, d[0]), g.multiply(a, d[1]), g.integer_power(a, 2),
                             g.integer_power(b, 2)};
      const Id above = g.subtract(parts[0], parts[1]);
      return g.divide(above, g.add(parts[2], parts[3]));
    }
    case Op::select:
      return g.select(a, d[1], d[2]);
    case Op::position:  // only its floor is ever used
      return Graph::zero;
    case Op::lookup:
      return d[0] == Graph::zero ? Graph::zero : g.make(Op::lookup, {d[0], b});
    case Op::table:
      return g.make(Op::table, d);
    case Op::matrix:
    case Op::component:
      return g.make(g.op(id), d, g.data(id));
    case Op::solve:
      return solve_derivative(g, id, d);
    default:
      return function_derivative(g, id, d[0]);
  }
}

}  // namespace

Rewriter Rewriter::time_derivative(Graph& graph) {
  return {graph, Rule::differentiate, [&graph](Id leaf) {
            if (graph.op(leaf) != Op::variable) return graph.op(leaf) == Op::time ? Graph::one : Graph::zero;
            if (graph.order(leaf) >= highest_order) throw TooLarge();
            return graph.variable(graph.which(leaf), graph.order(leaf) + 1);
          }};
}

Id Rewriter::operator()(Id root) {
  if (images_.size() <= root) images_.resize(graph_.size(), none);
  for (const Id id : graph_.reachable({&root, 1}, [&](Id node) { return images_[node] != none; })) {
    parts_.clear();
    for (const Id part : graph_.operands(id)) parts_.push_back(images_[part]);
    if (parts_.empty()) {
      images_[id] = image_of_leaf_(id);
    } else if (rule_ == Rule::differentiate) {
      images_[id] = chain_rule(graph_, id, parts_);
    } else {
      images_[id] = std::ranges::equal(parts_, graph_.operands(id))
                        ? id
                        : graph_.make(graph_.op(id), parts_, graph_.data(id));
    }
  }
  return images_[root];
}

Id partial_derivative(Graph& graph, Id id, std::size_t k) {
  std::vector<Id> d(graph.operands(id).size(), Graph::zero);
  d[k] = Graph::one;
  return chain_rule(graph, id, d);
}

std::vector<Gradient> gradients(Graph& graph, std::span<const Id> roots,
                                const std::function<bool(Id)>& wanted, std::size_t most_entries) {
  std::vector<Gradient> of(graph.size());
  std::vector<Id> operands;
  std::vector<Id> leaves;
  std::vector<Id> d;
  std::size_t entries = 0;
  for (const Id id : graph.reachable(roots, [&](Id node) { return !graph.has_variable(node); })) {
    operands.assign(graph.operands(id).begin(), graph.operands(id).end());
    if (operands.empty() && wanted(id)) of[id] = {{id, Graph::one}};
    leaves.clear();
    for (const Id part : operands) {
      for (const auto& entry : of[part]) leaves.push_back(entry.first);
    }
    std::sort(leaves.begin(), leaves.end());
    leaves.erase(std::unique(leaves.begin(), leaves.end()), leaves.end());
    if ((entries += leaves.size() * operands.size()) > most_entries) throw TooLarge();
    for (const Id leaf : leaves) {
      d.clear();
      for (const Id part : operands) {
        const auto entry = std::lower_bound(of[part].begin(), of[part].end(), std::pair{leaf, Graph::zero});
        d.push_back(entry != of[part].end() && entry->first == leaf ? entry->second : Graph::zero);
      }
      of[id].emplace_back(leaf, chain_rule(graph, id, d));
    }
  }
  std::vector<Gradient> result;
  result.reserve(roots.size());
  for (const Id root : roots) result.push_back(of[root]);
  return result;
}

}  // namespace odes::equations
