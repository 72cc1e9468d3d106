// f as rules that give each Taylor coefficient of each subexpression from those before it.
#pragma once

#include <cstdint>
#include <vector>

#include <odes/equations/evaluation/program.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {

/// A rule for coefficient k >= 1 of the series `to`. a * b is the sum of a[j] b[k - j].
struct Recurrence {
  enum class Kind : std::uint8_t {
    add,
    subtract,
    negate,
    /// a[k] b[0] and a[k] / b[0], for a b that is constant during a step.
    scale,
    divide,
    /// b[k] if a[0] is 1, else c[k].
    select,
    product,
    quotient,
    /// k a[k], which is the derivative's coefficient k - 1.
    rate,
    /// For w' = u' g, with a the rate of u and b the series of g: a * b / k, plus c[k] if there is a c.
    chain,
    /// The same with -g.
    negative_chain,
    /// The linear system with the number a.
    solve,
  };

  Kind kind;
  Slot to, a, b = none, c = none;
};

struct Recurrences {
  /// M u = f.
  struct LinearSystem {
    struct Entry {
      std::size_t row, col;
      Slot series;
    };

    /// The instruction of `constant_terms` that factors M.
    Slot factoring;
    std::vector<Entry> varying;
    std::vector<Slot> f, u;
  };

  /// Which side of a convolution a series stands on, if any.
  struct Roles {
    bool left = false;
    bool right = false;
  };

  /// Result s is the constant term of series s. The states are the first series.
  Program constant_terms;
  std::vector<Roles> roles;
  Slot time = none;
  std::vector<Recurrence> rules;
  std::vector<LinearSystem> systems;
  std::vector<Slot> f;
};

/// The system must be explicit. See `compile` for the symbols.
[[nodiscard]] Recurrences find_recurrences(const System& system,
                                           std::span<const std::uint32_t> symbol_numbers);

}  // namespace odes::equations
