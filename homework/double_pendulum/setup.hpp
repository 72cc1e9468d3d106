#pragma once

#include <array>
#include <string>
#include <vector>

#include <odes/models/double_pendulum.hpp>

#include "homework/cli/command.hpp"
#include "homework/reading/number.hpp"

namespace homework::double_pendulum {

template <odes::Real T>
using Model = odes::models::DoublePendulum<T>;

/// The pendulum and its start, as the user gave them.
struct Setup {
  /// --g, --l1, --l2, --m1, --m2 and --y0.
  static std::vector<Option> options();
  static Setup from(const Arguments& arguments);

  template <odes::Real T>
  [[nodiscard]] Model<T> model() const {
    return {g.as<T>(), l1.as<T>(), l2.as<T>(), m1.as<T>(), m2.as<T>()};
  }

  template <odes::Real T>
  [[nodiscard]] std::array<T, 4> start() const {
    return {y0[0].as<T>(), y0[1].as<T>(), y0[2].as<T>(), y0[3].as<T>()};
  }

  /// One line, for a figure's subtitle.
  [[nodiscard]] std::string description() const;

  /// The energy above that of hanging at rest: the most that can become kinetic.
  [[nodiscard]] double available_energy() const;

  /// How large the angles and the momenta can become, with an angle counting as 1 rad at most.
  [[nodiscard]] std::array<double, 4> canonical_amplitudes() const;

  /// A step for Gauss-Legendre: a fixed fraction of the fastest swing or turn that the start shows.
  [[nodiscard]] double natural_step() const;

  Number g, l1, l2, m1, m2;
  std::array<Number, 4> y0;
};

}  // namespace homework::double_pendulum
