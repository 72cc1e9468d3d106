#include <odes/equations/system/builtins.hpp>

namespace odes::equations {
namespace {

constexpr std::array<std::pair<std::string_view, std::size_t>, 7> other_functions{
    {{"abs", 1}, {"sign", 1}, {"atan2", 2}, {"min", 2}, {"max", 2}, {"mod", 2}, {"if", 3}}};

Id is_above(Graph& g, Id a, Id b) { return g.make(Op::positive, {g.subtract(a, b)}); }
Id is_at_least(Graph& g, Id a, Id b) { return g.make(Op::nonnegative, {g.subtract(a, b)}); }

/// 1 where x is not 0. What passes through 0 is there for no time, and a step that ended there would meet the
/// very 0/0 that such a test guards against.
Id truth(Graph& g, Id x) {
  const auto is_comparison = [&](Id id) { return g.op(id) == Op::positive || g.op(id) == Op::nonnegative; };
  if (is_comparison(x) ||
      (g.op(x) == Op::select && (g.operand(x, 1) == Graph::one || g.operand(x, 2) == Graph::zero) &&
       (is_comparison(g.operand(x, 1)) || is_comparison(g.operand(x, 2))))) {
    return x;
  }
  const Id above = g.make(Op::positive, {x}, Graph::unwatched);
  return g.select(above, Graph::one, g.make(Op::positive, {g.negate(x)}, Graph::unwatched));
}

Id apply_to_one(Graph& g, std::string_view operation, Id a) {
  if (operation == "+") return a;
  if (operation == "-") return g.negate(a);
  if (operation == "~") return g.subtract(Graph::one, truth(g, a));
  if (operation == "abs") return g.select(g.make(Op::nonnegative, {a}), a, g.negate(a));
  const auto found = std::ranges::find(unary_functions, operation, &NamedOp::first);
  if (found != unary_functions.end()) return g.make(found->second, {a});
  const Id above = is_above(g, a, Graph::zero);  // sign
  return g.subtract(above, is_above(g, Graph::zero, a));
}

Id apply_to_two(Graph& g, std::string_view operation, Id a, Id b) {
  if (operation == "+") return g.add(a, b);
  if (operation == "-") return g.subtract(a, b);
  if (operation == "*") return g.multiply(a, b);
  if (operation == "/") return g.divide(a, b);
  if (operation == "^") return g.make(Op::power, {a, b});
  if (operation == "atan2") return g.make(Op::atan2, {a, b});
  if (operation == ">") return is_above(g, a, b);
  if (operation == "<") return is_above(g, b, a);
  if (operation == ">=") return is_at_least(g, a, b);
  if (operation == "<=") return is_at_least(g, b, a);
  if (operation == "~=") return truth(g, g.subtract(a, b));
  if (operation == "==") return g.subtract(Graph::one, truth(g, g.subtract(a, b)));
  if (operation == "max") return g.select(is_at_least(g, a, b), a, b);
  if (operation == "min") return g.select(is_at_least(g, a, b), b, a);
  if (operation == "mod")
    return b == Graph::zero ? a : g.subtract(a, g.multiply(b, g.make(Op::floor, {g.divide(a, b)})));
  const Id first = truth(g, a);
  return operation == "&&" ? g.select(first, truth(g, b), Graph::zero)
                           : g.select(first, Graph::one, truth(g, b));
}

}  // namespace

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  names.reserve(unary_functions.size() + other_functions.size());
  for (const auto& entry : unary_functions) names.push_back(entry.first);
  for (const auto& entry : other_functions) names.push_back(entry.first);
  return names;
}

std::size_t arity(std::string_view function) {
  for (const auto& [name, count] : other_functions) {
    if (name == function) return count;
  }
  return std::ranges::count(unary_functions, function, &NamedOp::first);
}

std::string takes(const std::string& function, std::size_t count) {
  return function + " takes " + std::to_string(count) + (count == 1 ? " argument" : " arguments");
}

bool is_sign(std::string_view operation) {
  return std::string_view("+-*/^<>=~&|").find(operation[0]) != std::string_view::npos;
}

Id apply(Graph& graph, std::string_view operation, std::span<const Id> operands) {
  if (operands.size() == 1) return apply_to_one(graph, operation, operands[0]);
  if (operands.size() == 2) return apply_to_two(graph, operation, operands[0], operands[1]);
  return graph.select(truth(graph, operands[0]), operands[1], operands[2]);
}

}  // namespace odes::equations
