#include <numbers>

#include <odes/detail/decimal.hpp>
#include <odes/equations/algebra/graph.hpp>
#include <odes/equations/algebra/table.hpp>

namespace odes::equations {
namespace {

/// Whole exponents up to this are multiplied out, which is exact for a negative base too.
constexpr std::int64_t largest_integer_power = 1024;

std::optional<Rational> small_fraction(std::string_view text) {
  const std::size_t e = std::min(text.find_first_of("eE"), text.size());
  if (text.size() - e > 5) return std::nullopt;
  int exponent = e < text.size() ? std::stoi(std::string(text.substr(e + 1))) : 0;
  std::optional<Rational> value = Rational{};
  bool after_point = false;
  for (const char c : text.substr(0, e)) {
    exponent -= after_point ? 1 : 0;
    after_point = after_point || c == '.';
    if (value && c != '.') value = Rational::of(10 * value->numerator + (c - '0'), 1);
  }
  for (; value && exponent > 0; --exponent) value = *value * Rational{10, 1};
  for (; value && exponent < 0; ++exponent) value = *value * Rational{1, 10};
  return value;
}

}  // namespace

Graph::Graph(std::size_t most_nodes) : most_nodes_(most_nodes), table_(64, none) {
  integer(0);
  integer(1);
}

std::size_t Graph::find_slot(Op op, std::span<const Id> operands, std::int32_t data) const {
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  std::uint64_t hash = (static_cast<std::uint64_t>(op) << 32 | static_cast<std::uint32_t>(data)) * mixer;
  for (const Id part : operands) hash = (hash ^ hash >> 29 ^ part) * mixer;
  for (std::size_t slot = hash >> 32;; ++slot) {
    slot &= table_.size() - 1;
    const Id id = table_[slot];
    if (id == none ||
        (nodes_[id].op == op && nodes_[id].data == data && std::ranges::equal(this->operands(id), operands)))
      return slot;
  }
}

double Graph::constant_value(Op op, std::span<const Id> operands, std::int32_t data) const {
  if (op == Op::select) return value(operands[value(operands[0]) != 0 ? 1 : 2]);
  if (op == Op::position || op == Op::lookup) {
    const std::span<const Id> entries = this->operands(operands[0]);
    const auto entry = [&](std::size_t k) { return value(entries[k]); };
    return op == Op::position ? position_in(entries.size(), entry, value(operands[1]))
                              : entry_of(entries.size(), entry, value(operands[1]));
  }
  if (op > Op::select) return 0;
  return compute(op, value(operands[0]), op == Op::integer_power ? data : value(operands.back()));
}

Id Graph::intern(Op op, std::span<const Id> operands, std::int32_t data, double value) {
  const std::size_t slot = find_slot(op, operands, data);
  if (table_[slot] != none) return table_[slot];
  if (nodes_.size() >= most_nodes_ || operands_.size() >= 4 * most_nodes_) throw TooLarge();

  Node node{op,
            0,
            data,
            static_cast<std::uint32_t>(operands_.size()),
            static_cast<std::uint32_t>(operands.size()),
            value};
  if (op == Op::time) node.uses = uses_time;
  if (op == Op::variable || op == Op::state) node.uses = uses_variable;
  if (op == Op::variable && static_cast<std::size_t>(data) % orders > 0) node.uses |= uses_derivative;
  for (const Id part : operands) node.uses |= nodes_[part].uses;
  if (node.uses == 0 && !operands.empty()) node.value = constant_value(op, operands, data);
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  const Id id = table_[slot] = static_cast<Id>(nodes_.size());
  nodes_.push_back(node);

  if (2 * nodes_.size() > table_.size()) {
    table_.assign(4 * table_.size(), none);
    for (Id old = 0; old <= id; ++old)
      table_[find_slot(this->op(old), this->operands(old), this->data(old))] = old;
  }
  return id;
}

Id Graph::add_literal(Literal literal) {
  literals_.push_back(std::move(literal));
  return intern(Op::number, {}, static_cast<std::int32_t>(literals_.size() - 1), literals_.back().value);
}

Id Graph::number(const Rational& value) {
  const std::pair key{value.numerator, value.denominator};
  if (const auto known = fractions_.find(key); known != fractions_.end()) return known->second;
  const double rounded = static_cast<double>(value.numerator) / static_cast<double>(value.denominator);
  return fractions_[key] = add_literal({.exact = value, .value = rounded});
}

Id Graph::decimal(std::string_view text) {
  if (const auto known = decimals_.find(text); known != decimals_.end()) return known->second;
  std::string plain(text);
  for (const std::string_view minus : {"−", "–"}) {
    if (const std::size_t at = plain.find(minus); at != std::string::npos)
      plain.replace(at, minus.size(), 1, '-');
  }
  const std::optional<Rational> exact = small_fraction(plain);
  return decimals_[std::string(text)] =
             exact ? number(*exact) : add_literal({std::nullopt, plain, detail::from_decimal<double>(plain)});
}

Id Graph::leaf(Op op, std::int32_t data, double value) {
  return intern(op, {}, data, op == Op::pi ? std::numbers::pi : value);
}

Id Graph::add(Id a, Id b) {
  if (a == zero || b == zero) return a == zero ? b : a;
  if (const auto sum = exact(a) && exact(b) ? *exact(a) + *exact(b) : std::nullopt) return number(*sum);
  if (op(b) == Op::negate) return subtract(a, operand(b));
  if (op(a) == Op::negate) return subtract(b, operand(a));
  const std::array swapped{b, a};
  const Id twin = table_[find_slot(Op::add, swapped, 0)];
  return twin != none ? twin : intern(Op::add, {a, b});
}

Id Graph::subtract(Id a, Id b) {
  if (a == b) return zero;
  if (a == zero || b == zero) return b == zero ? a : negate(b);
  if (const auto sum = exact(a) && exact(b) ? *exact(a) + -*exact(b) : std::nullopt) return number(*sum);
  return op(b) == Op::negate ? add(a, operand(b)) : intern(Op::subtract, {a, b});
}

Id Graph::negate(Id a) {
  if (exact(a)) return number(-*exact(a));
  return op(a) == Op::negate ? operand(a) : intern(Op::negate, {a});
}

Id Graph::multiply(Id a, Id b) {
  if (a == zero || b == zero) return zero;
  if (a == one || b == one) return a == one ? b : a;
  if (const auto product = exact(a) && exact(b) ? *exact(a) * *exact(b) : std::nullopt)
    return number(*product);
  // Signs move outwards, where sums absorb them.
  if (exact(a) == Rational{-1, 1}) return negate(b);
  if (exact(b) == Rational{-1, 1}) return negate(a);
  if (op(a) == Op::negate) return negate(multiply(operand(a), b));
  if (op(b) == Op::negate) return negate(multiply(a, operand(b)));
  const std::array swapped{b, a};
  const Id twin = table_[find_slot(Op::multiply, swapped, 0)];
  return twin != none ? twin : intern(Op::multiply, {a, b});
}

Id Graph::divide(Id a, Id b) {
  if ((a == zero && b != zero) || b == one) return a;
  if (const auto quotient = exact(a) && exact(b) ? *exact(a) / *exact(b) : std::nullopt)
    return number(*quotient);
  if (exact(b) == Rational{-1, 1}) return negate(a);
  if (op(a) == Op::negate) return negate(divide(operand(a), b));
  return op(b) == Op::negate ? negate(divide(a, operand(b))) : intern(Op::divide, {a, b});
}

Id Graph::integer_power(Id a, std::int32_t exponent) {
  if (exponent < 0) return divide(one, integer_power(a, -exponent));
  if (exponent <= 1) return exponent == 0 ? one : a;
  std::optional<Rational> product = exact(a);
  for (std::int32_t k = 1; k < exponent && product; ++k) product = *product * *exact(a);
  return product ? number(*product) : intern(Op::integer_power, {a}, exponent);
}

Id Graph::power(Id base, Id exponent) {
  const std::optional<Rational> fraction = exact(exponent);
  if (!fraction || fraction->denominator > 2 || std::abs(fraction->numerator) > largest_integer_power) {
    return intern(Op::power, {base, exponent});
  }
  const auto count = static_cast<std::int32_t>(fraction->numerator);
  if (fraction->denominator == 1) return integer_power(base, count);
  return count == 1 ? function(Op::sqrt, base) : intern(Op::power, {base, exponent});
}

Id Graph::select(Id condition, Id a, Id b) {
  if (a == b || exact(condition)) return condition != zero ? a : b;
  return intern(Op::select, {condition, a, b});
}

Id Graph::function(Op op, Id a, std::int32_t data) {
  const std::optional<Rational> x = exact(a);
  if (x && op == Op::positive) return x->numerator > 0 ? one : zero;
  if (x && op == Op::nonnegative) return x->numerator >= 0 ? one : zero;
  if (a == zero && (op == Op::sin || op == Op::sqrt)) return zero;
  if (a == zero && (op == Op::cos || op == Op::exp)) return one;
  return intern(op, {a}, data);
}

Id Graph::make(Op op, std::span<const Id> operands, std::int32_t data) {
  switch (op) {
    case Op::add:
      return add(operands[0], operands[1]);
    case Op::subtract:
      return subtract(operands[0], operands[1]);
    case Op::multiply:
      return multiply(operands[0], operands[1]);
    case Op::divide:
      return divide(operands[0], operands[1]);
    case Op::negate:
      return negate(operands[0]);
    case Op::integer_power:
      return integer_power(operands[0], data);
    case Op::power:
      return power(operands[0], operands[1]);
    case Op::select:
      return select(operands[0], operands[1], operands[2]);
    case Op::component:
      return operands[0] == zero ? zero : intern(op, operands, data);
    case Op::atan2:
    case Op::table:
    case Op::position:
    case Op::lookup:
    case Op::matrix:
    case Op::solve:
      return intern(op, operands, data);
    default:
      return function(op, operands[0], data);
  }
}

}  // namespace odes::equations
