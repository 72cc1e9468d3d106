#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <odes/equations/system/builtins.hpp>
#include <odes/equations/system/trigger.hpp>

namespace odes::equations {
namespace {

/// A function that is positive where the condition holds and negative elsewhere: the margin of a comparison,
/// and for && and || the smaller and the larger of two. Nothing if it is no such condition.
std::optional<Id> margin_of(Graph& g, Id condition, std::size_t depth = 0) {
  constexpr std::size_t deepest = 16;
  const Op op = g.op(condition);
  if (condition == Graph::zero || condition == Graph::one) return g.integer(condition == Graph::one ? 1 : -1);
  if (op == Op::positive || op == Op::nonnegative) {
    // A discrete variable rests at its bound, and each comparison has its own side for that.
    const Id x = g.operand(condition);
    const Id at_zero = g.integer(op == Op::positive ? -1 : 1);
    const Id otherwise = g.select(g.make(Op::nonnegative, {x}), at_zero, x);
    return g.select(g.make(Op::positive, {x}), x, otherwise);
  }
  const bool is_not = op == Op::subtract && g.operand(condition) == Graph::one;
  const bool is_and = op == Op::select && g.operand(condition, 2) == Graph::zero;
  const bool is_or = op == Op::select && g.operand(condition, 1) == Graph::one;
  if (depth == deepest || !(is_not || is_and || is_or)) return {};
  const std::optional<Id> second = margin_of(g, g.operand(condition, is_not || is_and ? 1 : 2), depth + 1);
  if (!second) return {};
  if (is_not) return g.negate(*second);
  const std::optional<Id> first = margin_of(g, g.operand(condition), depth + 1);
  if (!first) return {};
  return apply(g, is_and ? "min" : "max", std::array{*first, *second});
}

}  // namespace

Trigger trigger_of(const Condition& condition, const std::vector<bool>& is_discrete, Graph& g,
                   const Source& source, Place place) {
  // An equality of what moves smoothly holds only for an instant, which no sample would meet.
  const auto moves = [&](Id crossing) {
    const std::vector<Id> nodes = g.reachable({&crossing, 1}, [&](Id id) { return is_switch(g.op(id)); });
    return std::any_of(nodes.begin(), nodes.end(), [&](Id id) {
      return g.op(id) == Op::time ||
             (g.op(id) == Op::state && !is_discrete[static_cast<std::size_t>(g.data(id))]);
    });
  };
  if (std::any_of(condition.inner_crossings.begin(), condition.inner_crossings.end(), moves))
    source.fail(place,
                "this == holds only for an instant, so only && can join it; write a when for each case");

  Id crossing = none;
  Id rest = Graph::one;
  for (const Condition::Part& part : condition.parts) {
    if (part.crossing == none || !moves(part.crossing)) {
      rest = rest == Graph::one ? part.truth : apply(g, "&&", std::array{rest, part.truth});
    } else if (std::exchange(crossing, part.crossing) != none) {
      source.fail(place,
                  "each of these == holds only for an instant; change one to a test such as abs(x) < 0.01");
    }
  }
  if (crossing != none) return {crossing, Trigger::Kind::equal, rest};
  if (g.op(rest) == Op::positive) return {g.operand(rest), Trigger::Kind::strict};
  if (g.op(rest) == Op::nonnegative) return {g.operand(rest), Trigger::Kind::closed};
  const std::optional<Id> margin = margin_of(g, rest);
  if (!margin) source.fail(place, "when needs a comparison, such as x < 0, or a few joined by && and ||");
  return {*margin, Trigger::Kind::strict};
}

}  // namespace odes::equations
