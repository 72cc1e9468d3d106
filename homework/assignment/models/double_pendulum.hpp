#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include <odes/equations.hpp>
#include <odes/models/double_pendulum.hpp>

#include "homework/tools/run/runner.hpp"

namespace homework {

/// The assignment's pendulum and its start, as the user gave them.
struct DoublePendulum {
  [[nodiscard]] Model model() const;

  template <odes::Real T>
  [[nodiscard]] odes::models::DoublePendulum<T> equations() const {
    return {g.as<T>(), l1.as<T>(), l2.as<T>(), m1.as<T>(), m2.as<T>()};
  }

  template <odes::Real T>
  [[nodiscard]] std::array<T, 4> start() const {
    return {y0[0].as<T>(), y0[1].as<T>(), y0[2].as<T>(), y0[3].as<T>()};
  }

  template <odes::Real T>
  [[nodiscard]] System<T> system(Form form) const;

  /// M and f as expressions, with the parameters and the start left open.
  [[nodiscard]] static const odes::Equations& as_text();

  /// The energy above that of hanging at rest: the most that can become kinetic.
  [[nodiscard]] double available_energy() const;
  /// The same with theta2 larger by `offset` at the start.
  [[nodiscard]] DoublePendulum neighbour(double offset) const;

  Number g = 9.80665, l1 = 2, l2 = 1, m1 = 1, m2 = 1;
  std::array<Number, 4> y0{1, 1, 2, 2};
};

template <odes::Real T>
System<T> DoublePendulum::system(Form form) const {
  const odes::models::DoublePendulum<T> p = equations<T>();
  const std::array<T, 4> first = start<T>();
  System<T> result{
      .problem = form == Form::canonical ? p.canonical_problem(first, T(0)) : p.problem(first, T(0)),
      .columns = [p](const odes::Row<T>& row) -> std::vector<T> {
        const std::array<T, 4> y = p.state(row.y_reduced);
        const std::array<T, 4> place = p.positions(y);
        return {row.y[0], row.y[1], y[2], y[3], place[2], place[3], p.energy(y)};
      },
      .invariants = {{[p](const T& /*t*/, std::span<const T> y) { return p.energy(p.state(y)); }}}};
  if (form == Form::series) {
    result.problem = as_text().problem<T>(
        std::vector{p.g, p.l1, p.l2, p.m1, p.m2, first[0], first[1], first[2], first[3]});
  }
  if (form != Form::canonical) return result;
  result.to_state = [p](std::span<T> z) { std::copy_n(p.from_canonical(p.state(z)).begin(), 4, z.begin()); };
  result.start.assign(first.begin(), first.end());
  if constexpr (std::is_same_v<T, double>) {
    result.invariants[0].of_batch = [p](std::span<const T> z, std::span<T> E) { p.canonical_energies(z, E); };
  }
  return result;
}

}  // namespace homework
