#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/algebra/operation.hpp>
#include <odes/equations/algebra/rational.hpp>

namespace odes::equations {

/// A node of the graph. Its operands have smaller ones, so rising order is an order of evaluation.
using Id = std::uint32_t;
inline constexpr Id none = ~Id{0};

/// A number as it was typed.
struct Literal {
  std::optional<Rational> exact;
  /// Its digits, if it is no small fraction.
  std::string decimal{};
  double value = 0;
};

/// Thrown when a graph outgrows its limit.
struct TooLarge : std::length_error {
  TooLarge() : std::length_error("the expressions have grown too large") {}
};

/// Every expression of a model. Equal subexpressions are one node, and trivial ones like x * 1 are folded.
class Graph {
 public:
  static constexpr Id zero = 0;
  static constexpr Id one = 1;
  /// Marks a switch at which no step need end.
  static constexpr std::int32_t unwatched = 1;

  explicit Graph(std::size_t most_nodes);
  /// For work whose size is known to be bearable.
  void lift_limit() { most_nodes_ = none / 4; }

  Id number(const Rational& value);
  Id integer(std::int64_t value) { return number({value, 1}); }
  /// From digits with an optional point and exponent.
  Id decimal(std::string_view text);
  /// `data` numbers the symbol, variable or state. A symbol has a value for the checks that need one.
  Id leaf(Op op, std::int32_t data = 0, double value = 0);
  Id variable(std::size_t which, std::size_t order) {
    return leaf(Op::variable, static_cast<std::int32_t>(which * orders + order));
  }

  /// Any operation. `data` is an integer power's exponent, a component's number, for a switch `unwatched`, or
  /// a mark on a table or a lookup.
  Id make(Op op, std::span<const Id> operands, std::int32_t data = 0);
  Id make(Op op, std::initializer_list<Id> operands, std::int32_t data = 0) {
    return make(op, std::span(operands.begin(), operands.size()), data);
  }
  Id add(Id a, Id b);
  Id subtract(Id a, Id b);
  Id multiply(Id a, Id b);
  Id divide(Id a, Id b);
  Id negate(Id a);
  Id integer_power(Id a, std::int32_t exponent);
  Id select(Id condition, Id a, Id b);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] Op op(Id id) const { return nodes_[id].op; }
  [[nodiscard]] std::int32_t data(Id id) const { return nodes_[id].data; }
  /// The span lasts until a node is made.
  [[nodiscard]] std::span<const Id> operands(Id id) const {
    return {operands_.data() + nodes_[id].first, nodes_[id].count};
  }
  [[nodiscard]] Id operand(Id id, std::size_t k = 0) const { return operands_[nodes_[id].first + k]; }

  /// Which variable a leaf is, and which derivative of it.
  [[nodiscard]] std::size_t which(Id variable) const {
    return static_cast<std::size_t>(data(variable)) / orders;
  }
  [[nodiscard]] std::size_t order(Id variable) const {
    return static_cast<std::size_t>(data(variable)) % orders;
  }

  [[nodiscard]] bool is_constant(Id id) const { return (nodes_[id].uses & (uses_time | uses_variable)) == 0; }
  [[nodiscard]] bool has_time(Id id) const { return (nodes_[id].uses & uses_time) != 0; }
  [[nodiscard]] bool has_variable(Id id) const { return (nodes_[id].uses & uses_variable) != 0; }
  [[nodiscard]] bool has_derivative(Id id) const { return (nodes_[id].uses & uses_derivative) != 0; }

  /// A constant's value in double.
  [[nodiscard]] double value(Id id) const { return nodes_[id].value; }
  [[nodiscard]] const Literal& literal(Id number) const {
    return literals_[static_cast<std::size_t>(data(number))];
  }
  [[nodiscard]] std::optional<Rational> exact(Id id) const {
    return op(id) == Op::number ? literal(id).exact : std::nullopt;
  }

  /// The roots and all that they are made of, in rising order. `is_known` nodes are left out and not opened.
  template <class IsKnown>
  [[nodiscard]] std::vector<Id> reachable(std::span<const Id> roots, IsKnown is_known) const;
  [[nodiscard]] std::vector<Id> reachable(std::span<const Id> roots) const {
    return reachable(roots, [](Id /*id*/) { return false; });
  }

 private:
  static constexpr std::size_t orders = 128;
  static constexpr std::uint8_t uses_time = 1;
  static constexpr std::uint8_t uses_variable = 2;
  static constexpr std::uint8_t uses_derivative = 4;

  struct Node {
    Op op;
    std::uint8_t uses;
    std::int32_t data;
    std::uint32_t first;
    std::uint32_t count;
    double value;
  };

  Id intern(Op op, std::span<const Id> operands, std::int32_t data, double value = 0);
  Id intern(Op op, std::initializer_list<Id> operands, std::int32_t data = 0) {
    return intern(op, std::span(operands.begin(), operands.size()), data);
  }
  [[nodiscard]] std::size_t find_slot(Op op, std::span<const Id> operands, std::int32_t data) const;
  [[nodiscard]] double constant_value(Op op, std::span<const Id> operands, std::int32_t data) const;
  Id add_literal(Literal literal);
  Id power(Id base, Id exponent);
  Id function(Op op, Id a, std::int32_t data = 0);

  std::size_t most_nodes_;
  std::vector<Node> nodes_;
  std::vector<Id> operands_;
  std::vector<Id> table_;  // open addressing
  std::vector<Literal> literals_;
  std::map<std::pair<std::int64_t, std::int64_t>, Id> fractions_;
  std::map<std::string, Id, std::less<>> decimals_;
};

/// A heap gives each node once, in falling order, at a cost that is independent of the rest of the graph.
template <class IsKnown>
std::vector<Id> Graph::reachable(std::span<const Id> roots, IsKnown is_known) const {
  std::vector<Id> waiting(roots.begin(), roots.end());
  std::make_heap(waiting.begin(), waiting.end());
  std::vector<Id> found;
  while (!waiting.empty()) {
    std::pop_heap(waiting.begin(), waiting.end());
    const Id id = waiting.back();
    waiting.pop_back();
    if ((!found.empty() && found.back() == id) || is_known(id)) continue;
    found.push_back(id);
    for (const Id part : operands(id)) {
      waiting.push_back(part);
      std::push_heap(waiting.begin(), waiting.end());
    }
  }
  return {found.rbegin(), found.rend()};
}

}  // namespace odes::equations
