// What makes a struct a method.
#pragma once

#include <concepts>
#include <string_view>

#include <odes/real.hpp>

namespace odes {

/// What a method can do, as its traits() tells.
struct MethodTraits {
  /// The name of its struct.
  std::string_view name;
  /// 0 if it varies during a run.
  int order = 0;
  /// Whether it can run without fixed_step.
  bool adaptive = false;
  /// Whether it halves a fixed step that fails the tolerances.
  bool subdivides = false;
  /// Whether it serves stiff problems and DAEs. Its Newton iteration uses the tolerances even with
  /// fixed_step.
  bool stiff = false;
  /// The digits to which its coefficients are known; 0 if they are computed in the working precision.
  int digits = 0;
  /// What is wrong with the method's own settings, if anything.
  std::string_view complaint{};
  /// Whether the problem must come from Equations.
  bool needs_equations = false;
};

namespace detail {
template <Real T>
class Stepper;
}

/// One of the structs in methods/.
template <class M, class T>
concept Method = requires(const M& method) {
  { method.traits() } -> std::same_as<MethodTraits>;
  typename M::template Stepper<T>;
};

}  // namespace odes
