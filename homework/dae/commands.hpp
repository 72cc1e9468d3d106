// The stiff and differential-algebraic examples.
#pragma once

#include "homework/dae/demonstration.hpp"

namespace homework::dae {

[[nodiscard]] Command pendulum_command();
[[nodiscard]] Command chain_command();
[[nodiscard]] Command robertson_command();

/// Each runs its command's simulation and writes trajectory.csv. It prints and draws nothing.
[[nodiscard]] Demonstration pendulum(const Arguments& arguments, const Output& output);
[[nodiscard]] Demonstration chain(const Arguments& arguments, const Output& output);
[[nodiscard]] Demonstration robertson(const Arguments& arguments, const Output& output);

/// All three with their defaults, in subfolders named as their commands. Throws NumericalFailure.
struct Examples {
  explicit Examples(const Output& output);

  Demonstration pendulum;
  Demonstration chain;
  Demonstration robertson;
};

}  // namespace homework::dae
