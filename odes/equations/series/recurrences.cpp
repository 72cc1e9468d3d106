#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/series/recurrences.hpp>

namespace odes::equations {
namespace {

class Finder {
 public:
  Finder(const System& system, std::span<const std::uint32_t> symbol_numbers) : g_(system.graph) {
    g_.lift_limit();
    for (std::size_t i = 0; i < system.states.size(); ++i) {
      name(g_.leaf(Op::state, static_cast<std::int32_t>(i)), false);
    }
    const std::vector<Id> f = system.f();
    add_rules(f);
    // A function needs its slope only to the order before, so the slope's rules may come after its own.
    while (!slopes_.empty()) {
      const auto [rule, slope] = slopes_.back();
      slopes_.pop_back();
      add_rules({&slope, 1});
      found_.rules[rule].b = convolved(found_.rules[rule].a, slot(slope));
    }
    for (const Id id : f) found_.f.push_back(slot(id));

    const std::size_t count = nodes_.size();
    nodes_.insert(nodes_.end(), matrices_.begin(), matrices_.end());
    found_.constant_terms = compile(g_, nodes_, system.switches, symbol_numbers);
    for (std::size_t k = 0; k < matrices_.size(); ++k) {
      found_.systems[k].factoring = found_.constant_terms.results[count + k];
    }
    found_.constant_terms.results.resize(count);
  }

  Recurrences take() && { return std::move(found_); }

 private:
  [[nodiscard]] Slot slot(Id id) const { return id < slots_.size() ? slots_[id] : none; }
  [[nodiscard]] bool is_steady(Id id) const { return slot(id) != none && steady_[slot(id)]; }

  /// A series whose constant term is that node's value. A steady one has no other term.
  Slot fresh(Id constant_term, bool steady = false) {
    nodes_.push_back(constant_term);
    steady_.push_back(steady);
    rates_.push_back(none);
    found_.roles.emplace_back();
    return static_cast<Slot>(nodes_.size() - 1);
  }

  Slot name(Id id, bool steady) {
    slots_.resize(g_.size(), none);
    return slots_[id] = fresh(id, steady);
  }

  /// Returns the right one.
  Slot convolved(Slot left, Slot right) {
    found_.roles[left].left = found_.roles[right].right = true;
    return right;
  }

  void add_rules(std::span<const Id> roots) {
    // A table's entries need no series, so that a step costs no more for a long one.
    const auto is_done = [&](Id node) { return slot(node) != none || g_.op(node) == Op::table; };
    for (const Id id : g_.reachable(roots, is_done)) add_rule(id);
  }

  void add_rule(Id id) {
    const Op op = g_.op(id);
    if (slot(id) != none || op == Op::matrix) return;
    if (op == Op::solve) return add_system(id);
    const std::vector<Id> parts(g_.operands(id).begin(), g_.operands(id).end());
    const bool steady =
        op != Op::time && (is_switch(op) || op == Op::position || op == Op::lookup ||
                           std::ranges::all_of(parts, [&](Id part) { return is_steady(part); }));
    const Slot to = name(id, steady);
    if (op == Op::time) found_.time = to;
    if (steady || op == Op::time) return;
    const Slot a = slot(parts.front());
    const Slot b = slot(parts.back());
    switch (op) {
      case Op::add:
        return found_.rules.push_back({Recurrence::Kind::add, to, a, b});
      case Op::subtract:
        return found_.rules.push_back({Recurrence::Kind::subtract, to, a, b});
      case Op::negate:
        return found_.rules.push_back({Recurrence::Kind::negate, to, a});
      case Op::select:
        return found_.rules.push_back({Recurrence::Kind::select, to, a, slot(parts[1]), b});
      case Op::multiply:
        return add_product(to, a, b);
      case Op::divide:
        if (!steady_[b]) convolved(b, to);
        return found_.rules.push_back(
            {steady_[b] ? Recurrence::Kind::divide : Recurrence::Kind::quotient, to, a, b});
      case Op::integer_power:
        return add_power(to, parts[0], g_.data(id));
      default:
        return add_function(id, parts);
    }
  }

  void add_product(Slot to, Slot a, Slot b) {
    if (steady_[a]) std::swap(a, b);
    found_.rules.push_back({steady_[b] ? Recurrence::Kind::scale : Recurrence::Kind::product, to, a,
                            steady_[b] ? b : convolved(a, b)});
  }

  /// By products, which are right where the base is zero too.
  void add_power(Slot to, Id base, std::int32_t exponent) {
    const Id low = g_.integer_power(base, exponent / 2);
    const Id high = g_.integer_power(base, exponent - exponent / 2);
    add_rule(low);
    add_rule(high);
    add_product(to, slot(low), slot(high));
  }

  void add_function(Id id, const std::vector<Id>& parts) {
    Slot first_term = none;
    for (std::size_t k = 0; k < parts.size(); ++k) {
      if (is_steady(parts[k])) continue;
      const Slot rate = rate_of(slot(parts[k]));
      const bool is_last = k + 1 == parts.size() || is_steady(parts[k + 1]);
      const Slot to = is_last ? slot(id) : fresh(Graph::zero);
      // The slope b a^(b - 1) of a power would call for the next power, and so on without end.
      const Id slope = g_.op(id) == Op::power && k == 0 ? g_.multiply(parts[1], g_.divide(id, parts[0]))
                                                        : partial_derivative(g_, id, k);
      const bool is_negative = g_.op(slope) == Op::negate;
      slopes_.emplace_back(found_.rules.size(), is_negative ? g_.operand(slope) : slope);
      found_.rules.push_back({is_negative ? Recurrence::Kind::negative_chain : Recurrence::Kind::chain, to,
                              rate, none, first_term});
      first_term = to;
    }
  }

  Slot rate_of(Slot series) {
    if (rates_[series] != none) return rates_[series];
    const Slot rate = fresh(Graph::zero);
    found_.rules.push_back({Recurrence::Kind::rate, rate, series});
    return rates_[series] = rate;
  }

  void add_system(Id solve) {
    const std::size_t n = g_.operands(solve).size() - 1;
    const Id matrix = g_.operand(solve);
    Recurrences::LinearSystem system{};
    for (std::size_t i = 0; i < n; ++i) {
      system.f.push_back(slot(g_.operand(solve, 1 + i)));
      system.u.push_back(name(g_.make(Op::component, {solve}, static_cast<std::int32_t>(i)), false));
    }
    for (std::size_t k = 0; k < n * n; ++k) {
      const Id entry = g_.operand(matrix, k);
      if (is_steady(entry)) continue;
      system.varying.push_back({k % n, k / n, slot(entry)});
      convolved(slot(entry), system.u[k / n]);
    }
    slots_[solve] = system.u[0];  // as a mark that it is done
    found_.rules.push_back({Recurrence::Kind::solve, none, static_cast<Slot>(found_.systems.size())});
    found_.systems.push_back(std::move(system));
    matrices_.push_back(matrix);
  }

  Graph g_;
  Recurrences found_;
  std::vector<Slot> slots_;  // of each node
  // Of each series.
  std::vector<Id> nodes_;
  std::vector<bool> steady_;
  std::vector<Slot> rates_;

  std::vector<Id> matrices_;
  /// The rules that still wait for their slope.
  std::vector<std::pair<std::size_t, Id>> slopes_;
};

}  // namespace

Recurrences find_recurrences(const System& system, std::span<const std::uint32_t> symbol_numbers) {
  return Finder(system, symbol_numbers).take();
}

}  // namespace odes::equations
