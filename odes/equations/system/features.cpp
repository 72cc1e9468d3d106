#include <set>

#include <odes/equations/system/system.hpp>

namespace odes::equations {
namespace {

class FeatureFinder {
 public:
  explicit FeatureFinder(System& system) : g_(system.graph), system_(system) {
    for (const Id id : g_.reachable(system.f(), [&](Id node) { return g_.is_constant(node); })) {
      const auto is_level = [&](Id part) { return g_.is_constant(part) || of_tables_.contains(part); };
      if (g_.op(id) == Op::lookup ||
          (!g_.operands(id).empty() && std::ranges::all_of(g_.operands(id), is_level))) {
        of_tables_.insert(id);
      } else {
        look_at(id);
      }
    }
  }

 private:
  using Kind = Feature::Kind;
  /// A lower power has no peak that is much narrower than its base's.
  static constexpr double least_high_power = 8;

  void look_at(Id id) {
    if (g_.operands(id).empty()) return;
    const Id a = g_.operand(id);
    const Id b = g_.operands(id).back();
    const auto square = [&](Id x) { return g_.integer_power(x, 2); };
    switch (g_.op(id)) {
      case Op::exp:
        return add(a, Kind::exponent);
      case Op::sinh:
      case Op::cosh:
      case Op::tanh:
        return add(a, Kind::transition);
      case Op::divide:
        return add_factors(b);
      case Op::tan:
        return add_factors(g_.make(Op::cos, {a}));
      case Op::atan:  // these two by their derivatives
        return add_factors(g_.add(Graph::one, square(a)));
      case Op::atan2:
        return add_factors(g_.add(square(a), square(b)));
      case Op::integer_power:
        if (g_.data(id) < least_high_power) return;
        return add(logarithm(a, g_.integer(g_.data(id))), Kind::logarithm);
      case Op::power:
        return look_at_power(a, b);
      case Op::sqrt:
        return add_radicand(a);
      default:
        return;
    }
  }

  void look_at_power(Id base, Id exponent) {
    const bool is_number = g_.op(exponent) == Op::number;
    if (g_.is_constant(exponent) && !(is_number && g_.value(exponent) > 1)) add_radicand(base);
    if (is_number && g_.value(exponent) > 0 && g_.value(exponent) < least_high_power) return;
    if (!is_number || g_.value(exponent) < 0) add_factors(base);
    if (is_number && std::abs(g_.value(exponent)) <= denominator_weight) return;
    add(logarithm(base, exponent), g_.is_constant(exponent) ? Kind::logarithm : Kind::exponent);
  }

  /// Of the power's absolute value.
  Id logarithm(Id base, Id exponent) {
    const Id size = g_.make(Op::log, {g_.integer_power(base, 2)});
    return g_.multiply(g_.divide(exponent, g_.integer(2)), size);
  }

  void add_radicand(Id radicand) {
    add(radicand, Kind::radicand);
    const auto keeps_zero = [&](Id id) {
      const Op op = g_.op(id);
      return op == Op::state || op == Op::select || op == Op::multiply || op == Op::divide ||
             op == Op::negate;
    };
    if (system_.has_root_of_variable) return;
    for (const Id id : g_.reachable({&radicand, 1}, [&](Id node) { return !keeps_zero(node); }))
      system_.has_root_of_variable |= g_.op(id) == Op::state;
  }

  /// Each is bounded more tightly than their product, and changes its sign where a square would not.
  void add_factors(Id product) {
    std::vector<Id> waiting{product};
    while (!waiting.empty()) {
      const Id id = waiting.back();
      waiting.pop_back();
      if (g_.is_constant(id) || of_tables_.contains(id) || !factors_.insert(id).second) continue;
      const Op op = g_.op(id);
      if (op == Op::multiply) waiting.push_back(g_.operand(id, 1));
      if (op == Op::multiply || op == Op::divide || op == Op::negate || op == Op::sqrt ||
          op == Op::integer_power || (op == Op::power && g_.is_constant(g_.operand(id, 1)))) {
        waiting.push_back(g_.operand(id));
      } else if (op != Op::exp) {
        add(id, Kind::denominator);
      }
    }
  }

  void add(Id operand, Kind kind) {
    if (!g_.is_constant(operand) && known_.emplace(operand, kind).second)
      system_.features.push_back({operand, kind});
  }

  Graph& g_;
  System& system_;
  std::set<Id> factors_;
  /// What changes only at the corners of tables, where steps end anyway.
  std::set<Id> of_tables_;
  std::set<std::pair<Id, Kind>> known_;
};

}  // namespace

void find_features(System& system) {
  system.graph.lift_limit();
  const FeatureFinder finder(system);
}

}  // namespace odes::equations
