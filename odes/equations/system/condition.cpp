#include <algorithm>
#include <array>

#include <odes/equations/system/builtins.hpp>
#include <odes/equations/system/condition.hpp>

namespace odes::equations {
namespace {

/// A function that changes sign where the two sides are equal. mod(a, b) only touches 0, and its jumps pass
/// every other value, so mod(a, b) == c gets a triangle wave with a root wherever a - c is a multiple of b.
Id gap_of_equality(Expression items, const Evaluate& values, Graph& g) {
  items.back().text = "-";
  const Id gap = values(items).back();
  const auto call = std::find_if(items.rbegin(), items.rend(), [](const Item& item) {
    return item.kind == Item::Kind::operation && item.text == "mod";
  });
  if (call == items.rend()) return gap;
  const std::span<const Item> right(call.base(), items.end() - 1);
  std::ptrdiff_t depth = 0;  // of the stack above mod's value
  for (const Item& item : right) {
    depth += 1 - static_cast<std::ptrdiff_t>(item.operands());
    if (depth < 1) return gap;
  }
  const std::vector<Id> operands = values({items.begin(), call.base() - 1});
  if (right.empty() || operands.size() != 2) return gap;
  const Id periods = g.divide(g.subtract(operands[0], values(right).back()), operands[1]);
  const Id nearest = apply(g, "floor", std::array{g.add(periods, g.decimal("0.5"))});
  const Id is_odd = apply(g, "mod", std::array{nearest, g.integer(2)});
  return g.multiply(g.subtract(Graph::one, g.add(is_odd, is_odd)), g.subtract(periods, nearest));
}

}  // namespace

Condition condition_of(const When& when, const Evaluate& values, Graph& g, const Source& source) {
  constexpr std::size_t most_equalities = 64;
  const std::span<const Item> items = when.condition;
  Condition condition;
  const auto crossing = [&](std::span<const Item> part, std::size_t end) {
    const std::span<const Item> equality = operand_before(part, end);
    return gap_of_equality({equality.begin(), equality.end()}, values, g);
  };
  if (std::ranges::count(items, "==", &Item::text) > std::ptrdiff_t{most_equalities})
    source.fail(when.place, "a condition can have " + std::to_string(most_equalities) + " of == at most");
  for (std::size_t end = items.size(); end > 0;) {
    if (items[end - 1].text == "&&") {
      --end;
      continue;
    }
    const std::span<const Item> part = operand_before(items, end);
    end -= part.size();
    condition.parts.push_back(
        {values(part).back(), part.back().text == "==" ? crossing(part, part.size()) : none});
    for (std::size_t k = 1; k < part.size(); ++k) {
      if (part[k - 1].text == "==") condition.inner_crossings.push_back(crossing(part, k));
    }
  }
  return condition;
}

}  // namespace odes::equations
