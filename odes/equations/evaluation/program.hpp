// Expressions as straight-line code on a file of registers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <odes/equations/algebra/graph.hpp>

namespace odes::equations {

/// The number of a register.
using Slot = std::uint32_t;

/// register[to] <- op(register[a], register[b], register[c]), with these exceptions:
///   a switch     b is its number among the system's, or `none`
///   sin_cos      the sine goes to `to` and the cosine to b
///   position,    take register b and the table of the c entries listed from a
///   lookup
///   matrix       copies the b x b entries listed from a to the registers from `to`, and factors them there;
///                the swap record goes to c
///   solve        uses the matrix instruction at b and the right-hand side listed from a; the solution goes
///                to the registers from `to`
struct Instruction {
  Op op;
  Slot to, a, b, c;
};

struct Program {
  /// Registers that are filled from outside: with entry `from` of the state, or of the open symbols.
  struct Input {
    Slot slot;
    std::uint32_t from;
  };

  std::vector<std::pair<Slot, Literal>> numbers;
  Slot pi = none;
  std::vector<Input> symbols;
  Slot time = none;
  std::vector<Input> states;

  /// The first `setup` instructions depend on neither time nor state, and need to run only once.
  std::vector<Instruction> code;
  std::size_t setup = 0;
  /// Those from there up to this one depend on the time alone, and no later one overwrites their results.
  std::size_t timed = 0;
  std::vector<Slot> lists;
  std::vector<Slot> results;

  std::size_t registers = 0;
  std::size_t swaps = 0;
  std::size_t largest_matrix = 0;
};

/// `switches`, in rising order, are those whose branch can be held fixed. symbol_numbers[k] is the position
/// of symbol k among the open ones.
[[nodiscard]] Program compile(const Graph& graph, std::span<const Id> results, std::span<const Id> switches,
                              std::span<const std::uint32_t> symbol_numbers);

}  // namespace odes::equations
