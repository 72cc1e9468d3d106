// The double pendulum in angles and momenta, z = (theta1, theta2, p1, p2). Here the LU routines solve
// M omega = p, and f is never formed.
#pragma once

#include <type_traits>

#include <odes/models/double_pendulum.hpp>
#include <odes/models/double_pendulum/kernels.hpp>

namespace odes::models {

/// Hamilton's equations: theta' = omega and p' = dL/dtheta.
template <Real T>
template <class Number>
auto DoublePendulum<T>::canonical_derivative(const StateOf<Number>& z) const -> StateOf<Number> {
  const Angles<Number> a(z);
  const auto [omega1, omega2] = solve<Number>(mass_matrix(a), {z[2], z[3]});
  const Number exchange = (m2 * l1 * l2 * a.sin_d * omega2) * omega1;
  return {omega1, omega2, -(m1 + m2) * g * l1 * a.sin1 - exchange, -m2 * g * l2 * a.sin2 + exchange};
}

template <Real T>
auto DoublePendulum<T>::to_canonical(const State& y) const -> State {
  const lufac::FixedMatrix<T, 2> M = mass_matrix(y);
  return {y[0], y[1], M(0, 0) * y[2] + M(0, 1) * y[3], M(1, 0) * y[2] + M(1, 1) * y[3]};
}

template <Real T>
auto DoublePendulum<T>::from_canonical(const State& z) const -> State {
  const auto [omega1, omega2] = solve<T>(mass_matrix(z), {z[2], z[3]});
  return {z[0], z[1], omega1, omega2};
}

template <Real T>
template <class Number>
Number DoublePendulum<T>::canonical_energy(const StateOf<Number>& z) const {
  const Angles<Number> a(z);
  const auto [omega1, omega2] = solve<Number>(mass_matrix(a), {z[2], z[3]});
  return energy(a, omega1, omega2);
}

template <Real T>
Problem<T> DoublePendulum<T>::canonical_problem(const State& y0, const T& t_end) const {
  Problem<T> result = make_problem(to_canonical(y0), t_end,
                                   [model = *this](const State& z) { return model.canonical_derivative(z); });
  if constexpr (std::is_same_v<T, double>) {
    result.f_batch = [model = *this, kernel = detail::double_pendulum_kernels().derivative](
                         std::span<const double> t, std::span<const double> z, std::span<double> dz) {
      kernel(model, t.size(), z.data(), dz.data());
    };
  }
  return result;
}

template <Real T>
void DoublePendulum<T>::canonical_energies(std::span<const T> z, std::span<T> energies) const {
  const std::size_t count = energies.size();
  if constexpr (std::is_same_v<T, double>) {
    detail::double_pendulum_kernels().energy(*this, count, z.data(), energies.data());
  } else {
    for (std::size_t k = 0; k < count; ++k) {
      energies[k] = canonical_energy<T>({z[k], z[count + k], z[2 * count + k], z[3 * count + k]});
    }
  }
}

}  // namespace odes::models
