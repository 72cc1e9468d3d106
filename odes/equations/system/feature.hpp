// The operands through which f can do something narrow, such as a pulse, a barrier or a pole.
#pragma once

#include <cstdint>

#include <odes/equations/algebra/graph.hpp>

namespace odes::equations {

struct Feature {
  enum class Kind : std::uint8_t {
    /// Of exp. A step may not hold a hump of it, nor carry it across the range about 0.
    exponent,
    /// Of tanh, sinh or cosh, for which only that range matters.
    transition,
    /// The logarithm of a high power, for which only humps matter.
    logarithm,
    /// A factor of one. A step may not hold a dip towards 0, nor a zero at which f is infinite.
    denominator,
    /// Of a root. A step may not hold a dip to 0, past which a series would follow the negative root.
    radicand,
  };

  Id operand;
  Kind kind;
};

/// Whether it is its dips that matter, and not its humps.
constexpr bool dips(Feature::Kind kind) { return kind >= Feature::Kind::denominator; }

/// A step may change an exponent by so much, or a denominator by the factor exp(this / denominator_weight).
/// Every method looks at f often enough inside a step to notice a pulse whose foot is exp(-16) of its top.
inline constexpr double widest_swing = 16;
inline constexpr double denominator_weight = 4;
/// Beyond this exp(u) is lost beside 1, or 1 beside it.
inline constexpr double transition_range = 40;
/// Beyond this it is out of the range of double.
inline constexpr double exponent_range = 745;

}  // namespace odes::equations
