#include <algorithm>
#include <cmath>
#include <utility>

#include <odes/equations/evaluation/program.hpp>

namespace odes::equations {
namespace {

class Compiler {
 public:
  Compiler(const Graph& graph, std::span<const Id> results, std::span<const Id> switches,
           std::span<const std::uint32_t> symbol_numbers)
      : g_(graph),
        switches_(switches),
        symbol_numbers_(symbol_numbers),
        nodes_(graph.reachable(results)),
        values_(nodes_.size()) {
    for (const Id id : nodes_) {
      for (const Id part : g_.operands(id)) ++value(part).uses;
      if (g_.op(id) == Op::sin || g_.op(id) == Op::cos)
        (g_.op(id) == Op::sin ? value(g_.operand(id)).sine : value(g_.operand(id)).cosine) = id;
    }
    for (const Id id : results) value(id).uses += 2;  // so that it is neither fused nor freed
    for (const Id id : nodes_) choose_fusion(id);

    const std::vector<Id> order = order_of_work();
    const auto emit_all = [&](auto is_due) {
      for (const Id id : order) {
        if (is_due(id) && value(id).slot == none && !value(id).is_fused) emit(id);
      }
      return program_.code.size();
    };
    program_.setup = emit_all([&](Id id) { return g_.is_constant(id); });
    program_.timed = emit_all([&](Id id) { return !g_.has_variable(id); });
    emit_all([](Id /*id*/) { return true; });
    for (const Id id : results) program_.results.push_back(value(id).slot);
  }

  Program take() && { return std::move(program_); }

 private:
  struct Value {
    Slot slot = none;
    std::uint32_t uses = 0;  // still to come
    std::uint32_t level = 0;
    Id sine = none;
    Id cosine = none;
    /// Whether it is a product that its one user computes.
    bool is_fused = false;
  };

  Value& value(Id id) {
    return values_[static_cast<std::size_t>(std::ranges::lower_bound(nodes_, id) - nodes_.begin())];
  }

  /// A small program goes level by level, so that neighbouring instructions need not wait for each other. A
  /// large one would then need too many registers for the cache.
  std::vector<Id> order_of_work() {
    constexpr std::size_t most_nodes = 1000;
    std::vector<Id> order = nodes_;
    if (order.size() > most_nodes) return order;
    for (const Id id : nodes_) {
      for (const Id part : g_.operands(id))
        value(id).level = std::max(value(id).level, value(part).level + 1);
    }
    std::ranges::stable_sort(order, {}, [&](Id id) { return std::pair(value(id).level, g_.op(id)); });
    return order;
  }

  /// Each instruction costs a dispatch, so a product joins the sum that uses it.
  void choose_fusion(Id id) {
    if (g_.is_constant(id) || (g_.op(id) != Op::add && g_.op(id) != Op::subtract)) return;
    for (std::size_t k = 2; k-- > (g_.op(id) == Op::add ? 0 : 1);) {
      const Id part = g_.operand(id, k);
      if (g_.op(part) != Op::multiply || g_.is_constant(part) || value(part).uses != 1) continue;
      value(part).is_fused = true;
      return;
    }
  }

  Slot fresh(std::size_t count = 1) { return static_cast<Slot>((program_.registers += count) - count); }

  /// Registers are used again, which keeps a large model's in the cache.
  Slot temporary() {
    if (free_.empty()) return fresh();
    const Slot slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void release(Id id) {
    Value& used = value(id);
    const Op op = g_.op(id);
    if (--used.uses > 0 || !g_.has_variable(id) || op < Op::add || op > Op::select) return;
    if (!used.is_fused) return free_.push_back(used.slot);
    for (const Id part : g_.operands(id)) release(part);
  }

  Slot put(Op op, Slot a, Slot b = 0, Slot c = 0) {
    program_.code.push_back({op, temporary(), a, b, c});
    return program_.code.back().to;
  }

  Slot list(std::span<const Id> entries) {
    const auto first = static_cast<Slot>(program_.lists.size());
    for (const Id id : entries) program_.lists.push_back(value(id).slot);
    return first;
  }

  Slot emit_leaf(Id id) {
    const Slot slot = fresh();
    const auto number = static_cast<std::uint32_t>(g_.data(id));
    if (g_.op(id) == Op::number) program_.numbers.emplace_back(slot, g_.literal(id));
    if (g_.op(id) == Op::pi) program_.pi = slot;
    if (g_.op(id) == Op::symbol) program_.symbols.push_back({slot, symbol_numbers_[number]});
    if (g_.op(id) == Op::time) program_.time = slot;
    if (g_.op(id) == Op::state) program_.states.push_back({slot, number});
    return slot;
  }

  /// By repeated squaring.
  Slot emit_power(Slot base, std::int32_t exponent) {
    if (exponent == 1) return base;
    const Slot part = emit_power(base, exponent % 2 == 0 ? exponent / 2 : exponent - 1);
    const Slot result = put(Op::multiply, part, exponent % 2 == 0 ? part : base);
    if (part != base) free_.push_back(part);
    return result;
  }

  /// x^1.5 is x sqrt(x), which costs a tenth as much and goes across SIMD lanes. `none` for any other power.
  Slot emit_half_power(Slot base, Id exponent) {
    constexpr double most_halves = 15;
    const double halves = g_.op(exponent) == Op::number && g_.exact(exponent) ? 2 * g_.value(exponent) : 0;
    if (std::abs(halves) > most_halves || std::abs(std::fmod(halves, 2)) != 1) return none;
    const Slot root = put(Op::sqrt, base, base);
    const auto whole = static_cast<std::int32_t>(std::abs(halves) / 2);
    const Slot power = whole == 0 ? root : put(Op::multiply, emit_power(base, whole), root);
    if (halves > 0) return power;
    program_.numbers.emplace_back(fresh(), g_.literal(Graph::one));
    return put(Op::divide, program_.numbers.back().first, power);
  }

  Slot emit_sum(Id id) {
    for (std::size_t k = 0; k < 2; ++k) {
      const Id product = g_.operand(id, k);
      if (!value(product).is_fused) continue;
      return put(g_.op(id) == Op::add ? Op::multiply_add : Op::multiply_subtract,
                 value(g_.operand(product, 0)).slot, value(g_.operand(product, 1)).slot,
                 value(g_.operand(id, 1 - k)).slot);
    }
    return put(g_.op(id), value(g_.operand(id, 0)).slot, value(g_.operand(id, 1)).slot);
  }

  Slot emit_wave(Id id) {
    const Value angle = value(g_.operand(id));
    if (angle.sine == none || angle.cosine == none) return put(g_.op(id), angle.slot, angle.slot);
    value(angle.cosine).slot = temporary();
    value(angle.sine).slot = put(Op::sin_cos, angle.slot, value(angle.cosine).slot);
    release(g_.operand(id));  // for the other of the two
    return value(id).slot;
  }

  Slot emit_linear_algebra(Id id) {
    const std::span<const Id> operands = g_.operands(id);
    if (g_.op(id) == Op::component) return value(operands[0]).slot + static_cast<Slot>(g_.data(id));
    if (g_.op(id) == Op::solve) {
      program_.code.push_back(
          {Op::solve, fresh(operands.size() - 1), list(operands.subspan(1)), value(operands[0]).slot, 0});
      return program_.code.back().to;
    }
    const auto n = static_cast<Slot>(std::lround(std::sqrt(operands.size())));
    program_.code.push_back(
        {Op::matrix, fresh(operands.size()), list(operands), n, static_cast<Slot>(program_.swaps)});
    program_.swaps += n;
    program_.largest_matrix = std::max<std::size_t>(program_.largest_matrix, n);
    return static_cast<Slot>(program_.code.size() - 1);
  }

  Slot emit_operation(Id id) {
    const Op op = g_.op(id);
    const auto slot = [&](std::size_t k) {
      return value(g_.operand(id, std::min(k, g_.operands(id).size() - 1))).slot;
    };
    if (op == Op::add || op == Op::subtract) return emit_sum(id);
    if (op == Op::sin || op == Op::cos) return emit_wave(id);
    if (op == Op::integer_power) return emit_power(slot(0), g_.data(id));
    if (const Slot power = op == Op::power ? emit_half_power(slot(0), g_.operand(id, 1)) : none;
        power != none)
      return power;
    if (op == Op::table) return list(g_.operands(id));
    if (op == Op::position || op == Op::lookup)
      return put(op, slot(0), slot(1), static_cast<Slot>(g_.operands(g_.operand(id)).size()));
    if (op >= Op::matrix) return emit_linear_algebra(id);
    if (!is_switch(op)) return put(op, slot(0), slot(1), slot(2));
    const auto found = std::lower_bound(switches_.begin(), switches_.end(), id);
    return put(
        op, slot(0),
        found != switches_.end() && *found == id ? static_cast<Slot>(found - switches_.begin()) : none);
  }

  void emit(Id id) {
    const Slot slot = g_.operands(id).empty() ? emit_leaf(id) : emit_operation(id);
    value(id).slot = slot;
    for (const Id part : g_.operands(id)) release(part);
  }

  const Graph& g_;
  std::span<const Id> switches_;
  std::span<const std::uint32_t> symbol_numbers_;
  std::vector<Id> nodes_;
  std::vector<Value> values_;
  std::vector<Slot> free_;
  Program program_;
};

}  // namespace

Program compile(const Graph& graph, std::span<const Id> results, std::span<const Id> switches,
                std::span<const std::uint32_t> symbol_numbers) {
  return Compiler(graph, results, switches, symbol_numbers).take();
}

}  // namespace odes::equations
