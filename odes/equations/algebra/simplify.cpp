#include <algorithm>
#include <map>
#include <unordered_map>

#include <odes/equations/algebra/simplify.hpp>

namespace odes::equations {
namespace {

/// Atoms with their powers. An atom is any node that is not taken apart.
using Monomial = std::map<Id, int>;
using Polynomial = std::map<Monomial, Rational>;

struct GiveUp {};

Rational checked(const std::optional<Rational>& value) {
  if (!value) throw GiveUp();
  return *value;
}

Monomial times(Monomial product, const Monomial& factor) {
  constexpr int highest_power = 1024;
  for (const auto& [atom, power] : factor) {
    const int sum = product[atom] += power;
    if (std::abs(sum) > highest_power) throw GiveUp();
    if (sum == 0) product.erase(atom);
  }
  return product;
}

class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : g_(graph) {}

  Id run(Id root) {
    Polynomial sum = expand(root);
    while (merge_all(sum, &Simplifier::merge_squares) || merge_all(sum, &Simplifier::merge_angles)) {
    }
    return rebuild(sum);
  }

 private:
  /// Enough for a chain of some thirty links, in a fraction of a second.
  static constexpr std::size_t most_work = 400'000;
  /// A number with more digits is an atom, or products of a few would overflow.
  static constexpr std::int64_t largest_coefficient = 1000;

  void add_term(Polynomial& sum, const Monomial& monomial, const Rational& coefficient) {
    if (++work_ > most_work) throw GiveUp();
    const Rational total = sum[monomial] = checked(sum[monomial] + coefficient);
    if (total.numerator == 0) sum.erase(monomial);
  }

  Polynomial product(const Polynomial& a, const Polynomial& b) {
    Polynomial result;
    for (const auto& [left, x] : a) {
      for (const auto& [right, y] : b) add_term(result, times(left, right), checked(x * y));
    }
    return result;
  }

  static Polynomial atom(Id id, int power = 1) { return {{{{id, power}}, {1, 1}}}; }

  /// A factor beside one that varies.
  Polynomial as_factor(Id id) {
    const bool keep_whole = expanded_[id].size() > 1 && !g_.has_derivative(id) && !g_.is_constant(id);
    return keep_whole ? atom(id) : expanded_[id];
  }

  Polynomial reciprocal(Id id) {
    if (expanded_[id].size() != 1) return atom(id, -1);
    auto [monomial, coefficient] = std::pair<Monomial, Rational>(*expanded_[id].begin());
    for (auto& factor : monomial) factor.second = -factor.second;
    return {{monomial, checked(Rational{1, 1} / coefficient)}};
  }

  Polynomial expand_node(Id id) {
    if (const std::optional<Rational> x = g_.exact(id);
        x && std::max(std::abs(x->numerator), x->denominator) <= largest_coefficient) {
      return id == Graph::zero ? Polynomial{} : Polynomial{{{}, *x}};
    }
    if (g_.operands(id).empty()) return atom(id);
    const Id a = g_.operand(id);
    const Id b = g_.operands(id).back();
    Polynomial result;
    switch (g_.op(id)) {
      case Op::add:
      case Op::subtract:
      case Op::negate:
        if (g_.op(id) != Op::negate) result = expanded_[a];
        work_ += result.size() / 4;
        for (const auto& [monomial, x] : expanded_[b])
          add_term(result, monomial, g_.op(id) == Op::add ? x : -x);
        return result;
      case Op::multiply:
        if (g_.is_constant(a) || g_.is_constant(b)) return product(expanded_[a], expanded_[b]);
        return product(as_factor(a), as_factor(b));
      case Op::divide:
        return product(g_.is_constant(b) ? expanded_[a] : as_factor(a), reciprocal(b));
      case Op::integer_power:
        if (expanded_[a].size() > 1 && (!g_.has_derivative(a) || g_.data(id) > 2))
          return atom(a, g_.data(id));
        result = expanded_[a];
        for (int k = 1; k < g_.data(id); ++k) result = product(result, expanded_[a]);
        return result;
      default:
        return atom(id);
    }
  }

  Polynomial expand(Id root) {
    for (const Id id : g_.reachable({&root, 1}, [&](Id node) { return expanded_.contains(node); })) {
      Polynomial polynomial = expand_node(id);
      expanded_[id] = std::move(polynomial);
    }
    return expanded_[root];
  }

  /// Replaces a term and its partner, which differ in the given factors, by one with `merged` in their place.
  /// merged(sign) is told whether the partner has the term's coefficient or its negative, and may decline.
  template <class Merged>
  bool merge(Polynomial& sum, const Monomial& term, const Monomial& own, const Monomial& others,
             Merged merged) {
    Monomial without = own;
    for (auto& factor : without) factor.second = -factor.second;
    const Monomial rest = times(term, without);
    const auto partner = sum.find(times(rest, others));
    const Rational x = sum[term];
    if (++work_ > most_work) throw GiveUp();
    if (partner == sum.end() || (partner->second != x && partner->second != -x)) return false;
    const Polynomial factor = merged(partner->second == x ? 1 : -1);
    if (factor.empty()) return false;
    sum.erase(partner);
    sum.erase(term);
    for (const auto& [monomial, y] : factor) add_term(sum, times(rest, monomial), checked(x * y));
    return true;
  }

  Id cofunction(Id wave) { return g_.make(g_.op(wave) == Op::sin ? Op::cos : Op::sin, {g_.operand(wave)}); }

  bool merge_squares(Polynomial& sum, const Monomial& term) {
    const auto unity = [](int sign) { return sign > 0 ? Polynomial{{{}, {1, 1}}} : Polynomial{}; };
    return std::any_of(term.begin(), term.end(), [&](const auto& factor) {
      return g_.op(factor.first) == Op::sin && factor.second >= 2 &&
             merge(sum, term, {{factor.first, 2}}, {{cofunction(factor.first), 2}}, unity);
    });
  }

  /// cos a cos b -+ sin a sin b = cos(a +- b), and sin a cos b +- cos a sin b = sin(a +- b).
  bool merge_angles(Polynomial& sum, const Monomial& term) {
    for (const auto& first : term) {
      const Op op = g_.op(first.first);
      if ((op != Op::sin && op != Op::cos) || first.second < 1) continue;
      for (const auto& second : term) {
        if (g_.op(second.first) != Op::cos || second.second < 1) continue;
        const Id a = g_.operand(first.first);
        const Id b = g_.operand(second.first);
        const auto merged = [&](int sign) {
          return wave(op, (sign > 0) == (op == Op::sin) ? g_.add(a, b) : g_.subtract(a, b));
        };
        if (a != b && merge(sum, term, {{first.first, 1}, {second.first, 1}},
                            {{cofunction(first.first), 1}, {cofunction(second.first), 1}}, merged)) {
          return true;
        }
      }
    }
    return false;
  }

  /// The sine or cosine of an angle, which is given one spelling for itself and its negative.
  Polynomial wave(Op op, Id angle) {
    Polynomial sum = expand(angle);
    const bool flipped = !sum.empty() && sum.begin()->second.numerator < 0;
    for (auto& term : sum) term.second = flipped ? -term.second : term.second;
    return {{{{g_.make(op, {rebuild(sum)}), 1}}, {flipped && op == Op::sin ? -1 : 1, 1}}};
  }

  bool merge_all(Polynomial& sum, bool (Simplifier::*rule)(Polynomial&, const Monomial&)) {
    bool any = false;
    for (const auto& term : Polynomial(sum))
      any = (sum.contains(term.first) && (this->*rule)(sum, term.first)) || any;
    return any;
  }

  Id rebuild_term(Id coefficient, const Monomial& monomial) {
    Id below = Graph::one;
    for (const auto& [atom, power] : monomial) {
      Id& side = power > 0 ? coefficient : below;
      side = g_.multiply(side, g_.integer_power(atom, std::abs(power)));
    }
    return g_.divide(coefficient, below);
  }

  /// A sum of constants, with the factors that all its terms share taken out, as in (m1 + m2) l1^2.
  Id rebuild_constant(const Polynomial& sum) {
    Monomial shared = sum.begin()->first;
    for (const auto& term : sum) {
      std::erase_if(shared, [&](const auto& factor) {
        const auto found = term.first.find(factor.first);
        return found == term.first.end() || found->second != factor.second;
      });
    }
    const Rational first = sum.begin()->second;
    Id total = Graph::zero;
    for (const auto& [monomial, x] : sum) {
      Monomial rest = monomial;
      for (const auto& factor : shared) rest.erase(factor.first);
      total = g_.add(total, rebuild_term(g_.number(checked(x / first)), rest));
    }
    const Id size =
        rebuild_term(g_.multiply(g_.number({std::abs(first.numerator), first.denominator}), total), shared);
    return first.numerator < 0 ? g_.negate(size) : size;
  }

  Id rebuild(const Polynomial& sum) {
    std::map<Monomial, Polynomial> by_varying_part;
    for (const auto& [monomial, x] : sum) {
      Monomial constant;
      Monomial varying;
      for (const auto& factor : monomial) (g_.is_constant(factor.first) ? constant : varying).insert(factor);
      by_varying_part[varying][constant] = x;
    }
    Id total = Graph::zero;
    for (const auto& [varying, coefficient] : by_varying_part)
      total = g_.add(total, rebuild_term(rebuild_constant(coefficient), varying));
    return total;
  }

  Graph& g_;
  std::unordered_map<Id, Polynomial> expanded_;
  std::size_t work_ = 0;
};

}  // namespace

Id simplify(Graph& graph, Id expression) {
  try {
    return Simplifier(graph).run(expression);
  } catch (const GiveUp&) {
    return expression;
  }
}

}  // namespace odes::equations
