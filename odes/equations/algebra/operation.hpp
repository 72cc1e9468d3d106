// The operations of the expression graph, and their values in any number type.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

namespace odes::equations {

enum class Op : std::uint8_t {
  // Leaves. A symbol is a named constant, a variable one of a model's derivatives, a state an entry of y.
  number,
  pi,
  symbol,
  time,
  variable,
  state,
  add,
  subtract,
  multiply,
  divide,
  negate,
  integer_power,
  power,
  atan2,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  exp,
  log,
  sqrt,
  /// The switches, at which f may jump. The first two are 1 or 0.
  positive,
  nonnegative,
  floor,
  /// The second operand if the first is not 0, and else the third.
  select,
  /// A list of constants; where a number lies in a rising one; and an entry, from 0. See table.hpp.
  table,
  position,
  lookup,
  /// A square matrix, column by column; the solution for a matrix and a right-hand side; an entry of that.
  matrix,
  solve,
  component,
  // Only programs have these.
  sin_cos,
  multiply_add,
  multiply_subtract,
};

constexpr bool is_switch(Op op) { return op == Op::positive || op == Op::nonnegative || op == Op::floor; }

using NamedOp = std::pair<std::string_view, Op>;
/// The functions of one operand that a model may call by name.
inline constexpr std::array<NamedOp, 13> unary_functions{{
    {"sin", Op::sin},
    {"cos", Op::cos},
    {"tan", Op::tan},
    {"asin", Op::asin},
    {"acos", Op::acos},
    {"atan", Op::atan},
    {"sinh", Op::sinh},
    {"cosh", Op::cosh},
    {"tanh", Op::tanh},
    {"exp", Op::exp},
    {"log", Op::log},
    {"sqrt", Op::sqrt},
    {"floor", Op::floor},
}};

/// An operation of one or two operands. A switch passes NaN on.
template <class Number>
Number compute(Op op, const Number& a, const Number& b) {
  using std::acos, std::asin, std::atan, std::atan2, std::cos, std::cosh, std::exp, std::floor, std::log,
      std::pow, std::sin, std::sinh, std::sqrt, std::tan, std::tanh;
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::negate:
      return -a;
    case Op::atan2:
      return atan2(a, b);
    case Op::sin:
      return sin(a);
    case Op::cos:
      return cos(a);
    case Op::tan:
      return tan(a);
    case Op::asin:
      return asin(a);
    case Op::acos:
      return acos(a);
    case Op::atan:
      return atan(a);
    case Op::sinh:
      return sinh(a);
    case Op::cosh:
      return cosh(a);
    case Op::tanh:
      return tanh(a);
    case Op::exp:
      return exp(a);
    case Op::log:
      return log(a);
    case Op::sqrt:
      return sqrt(a);
    case Op::positive:
      return a > 0 ? Number(1) : a <= 0 ? Number(0) : a;
    case Op::nonnegative:
      return a >= 0 ? Number(1) : a < 0 ? Number(0) : a;
    case Op::floor:
      return floor(a);
    default:
      return pow(a, b);
  }
}

}  // namespace odes::equations
