// Runs a program's instructions, written once for a Number: any Real, or SIMD lanes.
#pragma once

#include <odes/detail/sin_cos.hpp>
#include <odes/equations/evaluation/program.hpp>

namespace odes::equations {

/// A program's instructions as bare pointers, which code for any instruction set can read.
struct Code {
  const Instruction* all;
  const Instruction* begin;
  const Instruction* end;
  const Slot* lists;
};

/// `Math` supplies what differs between kinds of number. If `branches` is not null, switch k gives
/// branches[k] whatever its operand, so that the result is smooth.
template <class Math, class Number = typename Math::Number>
void interpret(const Code& code, Number* r, typename Math::Pivot* swaps, const Number* branches) {
  for (const Instruction* next = code.begin; next != code.end; ++next) {
    const auto [op, to, a, b, c] = *next;
    switch (op) {
      case Op::add:
        r[to] = r[a] + r[b];
        break;
      case Op::subtract:
        r[to] = r[a] - r[b];
        break;
      case Op::multiply:
        r[to] = r[a] * r[b];
        break;
      case Op::divide:
        r[to] = r[a] / r[b];
        break;
      case Op::negate:
        r[to] = Number(0) - r[a];
        break;
      case Op::multiply_add:
        r[to] = r[c] + r[a] * r[b];
        break;
      case Op::multiply_subtract:
        r[to] = r[c] - r[a] * r[b];
        break;
      case Op::select:
        r[to] = Math::select(r[a], r[b], r[c]);
        break;
      case Op::sin:
        r[to] = Math::sin(r[a]);
        break;
      case Op::cos:
        r[to] = Math::cos(r[a]);
        break;
      case Op::sqrt:
        r[to] = Math::sqrt(r[a]);
        break;
      case Op::sin_cos: {
        const detail::SinAndCos<Number> both = detail::SinCos<Number>::of(r[a]);
        r[to] = both.sin;
        r[b] = both.cos;
        break;
      }
      case Op::positive:
      case Op::nonnegative:
      case Op::floor:
        r[to] = branches != nullptr && b != none ? branches[b] : Math::compute(op, r[a], r[a]);
        break;
      case Op::position:
        r[to] = Math::position(c, r, code.lists + a, r[b]);
        break;
      case Op::lookup:
        r[to] = Math::lookup(c, r, code.lists + a, r[b]);
        break;
      case Op::matrix:
        Math::factor(b, r, code.lists + a, r + to, swaps + c);
        break;
      case Op::solve:
        Math::solve(code.all[b].b, r + code.all[b].to, swaps + code.all[b].c, r, code.lists + a, r + to);
        break;
      default:
        r[to] = Math::compute(op, r[a], r[b]);
    }
  }
}

}  // namespace odes::equations
