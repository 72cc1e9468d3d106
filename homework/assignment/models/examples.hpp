// The stiff and differential-algebraic examples, as the user gave them.
#pragma once

#include <cstddef>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/chain.hpp>
#include <odes/models/robertson.hpp>

#include "homework/tools/run/runner.hpp"

namespace homework {

template <odes::Real T>
std::vector<T> whole_state(const odes::Row<T>& row) {
  return {row.y.begin(), row.y.end()};
}

struct Pendulum {
  [[nodiscard]] Model model() const;
  /// sqrt(L / g), of which a small swing takes 2 pi.
  [[nodiscard]] double time_unit() const;

  /// Its invariants are the energy and the rod's length.
  template <odes::Real T>
  [[nodiscard]] System<T> system(Form /*form*/) const {
    using odes::detail::sqrt;
    const odes::models::CartesianPendulum<T> p{mass.as<T>(), length.as<T>(), g.as<T>()};
    return {.problem = p.problem(index, theta0.as<T>(), T(0)),
            .columns = whole_state<T>,
            .invariants = {
                {[p](const T& /*t*/, std::span<const T> u) { return p.energy(u); }},
                {[](const T& /*t*/, std::span<const T> u) { return T(sqrt(u[0] * u[0] + u[1] * u[1])); }}}};
  }

  int index = 3;
  Number mass = 1, length = 1, g = 9.80665;
  Number theta0 = Number::parse("pi/2").value_or(NAN);
};

struct Chain {
  [[nodiscard]] Model model() const;

  /// Its invariant is the energy.
  template <odes::Real T>
  [[nodiscard]] System<T> system(Form /*form*/) const {
    const odes::models::Chain<T> chain{.links = links};
    const auto energy = [chain](const T& /*t*/, std::span<const T> u) { return chain.energy(u); };
    return {.problem = chain.problem(chain.folded(gap.as<T>()), T(0)),
            .columns = [energy](const odes::Row<T>& row) -> std::vector<T> {
              const std::span<const T> tip = odes::models::Chain<T>::tip(row.y);
              return {tip[0], tip[1], tip[2], tip[3], energy(row.t, row.y)};
            },
            .invariants = {{energy}}};
  }

  std::size_t links = 20;
  /// From the pin to the tip. At 1 the chain is straight.
  Number gap = 0.28;
};

struct Robertson {
  [[nodiscard]] Model model() const;

  template <odes::Real T>
  [[nodiscard]] System<T> system(Form /*form*/) const {
    using Reactions = odes::models::Robertson<T>;
    return {.problem = Reactions{k1.as<T>(), k2.as<T>(), k3.as<T>()}.problem(
                dae ? Reactions::Form::dae : Reactions::Form::ode, T(0)),
            .columns = whole_state<T>};
  }

  bool dae = false;
  Number k1 = 0.04, k2 = 3e7, k3 = 1e4;
};

}  // namespace homework
