// Two point masses on massless rods. Both angles are measured from the downward vertical.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

#include <lufac/lufac.hpp>
#include <lufac/simd/isa.hpp>
#include <odes/detail/sin_cos.hpp>
#include <odes/problem.hpp>

namespace odes::models {

/// A state is y = (theta1, theta2, omega1, omega2), or in canonical form z = (theta1, theta2, p1, p2) with
/// p = M omega. Functions with a Number parameter take T, or the library's SIMD lanes.
template <Real T>
struct DoublePendulum {
  template <class Number>
  using StateOf = std::array<Number, 4>;
  using State = StateOf<T>;

  T g = T(980665) / 100000;
  T l1 = 2;
  T l2 = 1;
  T m1 = 1;
  T m2 = 1;

  /// M and f of Lagrange's equations M theta'' = f.
  [[nodiscard]] lufac::FixedMatrix<T, 2> mass_matrix(const State& y) const { return mass(Angles<T>(y)); }
  [[nodiscard]] std::array<T, 2> forces(const State& y) const { return forces(Angles<T>(y), y); }

  /// y'. Its accelerations are NaN if a flag is raised, which the solvers report.
  [[nodiscard]] State derivative(const State& y) const {
    const Angles<T> a(y);
    const auto [alpha1, alpha2] = solve(mass(a), forces(a, y));
    return {y[2], y[3], alpha1, alpha2};
  }

  /// z', by Hamilton's equations.
  template <class Number = T>
  [[nodiscard]] StateOf<Number> canonical_derivative(const StateOf<Number>& z) const {
    const Angles<Number> a(z);
    const auto [omega1, omega2] = solve<Number>(mass(a), {z[2], z[3]});
    const Number exchange = (m2 * l1 * l2 * a.sin_d * omega2) * omega1;
    return {omega1, omega2, torque1(a) - exchange, torque2(a) + exchange};
  }

  [[nodiscard]] State to_canonical(const State& y) const {
    const lufac::FixedMatrix<T, 2> M = mass_matrix(y);
    return {y[0], y[1], M(0, 0) * y[2] + M(0, 1) * y[3], M(1, 0) * y[2] + M(1, 1) * y[3]};
  }

  [[nodiscard]] State from_canonical(const State& z) const {
    const auto [omega1, omega2] = solve<T>(mass_matrix(z), {z[2], z[3]});
    return {z[0], z[1], omega1, omega2};
  }

  /// Kinetic plus potential energy, which is zero at the pivot's height.
  [[nodiscard]] T energy(const State& y) const { return energy(Angles<T>(y), y[2], y[3]); }

  template <class Number = T>
  [[nodiscard]] Number canonical_energy(const StateOf<Number>& z) const {
    const Angles<Number> a(z);
    const auto [omega1, omega2] = solve<Number>(mass(a), {z[2], z[3]});
    return energy(a, omega1, omega2);
  }

  /// canonical_energy of many states at once, laid out as for Problem::f_batch.
  void canonical_energies(std::span<const T> z, std::span<T> energies) const;

  /// (x1, y1, x2, y2) of the two masses, with y upwards.
  [[nodiscard]] std::array<T, 4> positions(const State& y) const {
    const Angles<T> a(y);
    return {l1 * a.first.sin, -l1 * a.first.cos, l1 * a.first.sin + l2 * a.second.sin,
            -l1 * a.first.cos - l2 * a.second.cos};
  }

  /// A matrix with y' = A(y) y: [0 I; -inv(M) K, -inv(M) C]. No constant one exists, and this one is not
  /// unique.
  [[nodiscard]] lufac::FixedMatrix<T, 4> system_matrix(const State& y) const {
    const Angles<T> a(y);
    const auto sinc = [](const T& sine, const T& angle) { return angle == 0 ? T(1) : T(sine / angle); };
    const T coupling = m2 * l1 * l2 * a.sin_d;
    const std::array<std::array<T, 2>, 4> columns_of_K_and_C{
        {{(m1 + m2) * g * l1 * sinc(a.first.sin, y[0]), 0},
         {0, m2 * g * l2 * sinc(a.second.sin, y[1])},
         {0, -coupling * y[2]},
         {coupling * y[3], 0}}};
    lufac::FixedMatrix<T, 4> A;
    A(0, 2) = A(1, 3) = 1;
    for (std::size_t j = 0; j < 4; ++j) {
      const std::array<T, 2> column = solve(mass(a), columns_of_K_and_C[j]);
      A(2, j) = -column[0];
      A(3, j) = -column[1];
    }
    return A;
  }

  /// The motion from y0 at t = 0, in angles and velocities.
  [[nodiscard]] Problem<T> problem(const State& y0, const T& t_end) const {
    return make_problem(y0, t_end, [model = *this](const State& y) { return model.derivative(y); });
  }

  /// The same motion in angles and momenta, in which GaussLegendre is symplectic. y0 still gives velocities.
  [[nodiscard]] Problem<T> canonical_problem(const State& y0, const T& t_end) const;

  [[nodiscard]] static State state(std::span<const T> y) { return {y[0], y[1], y[2], y[3]}; }

 private:
  template <class Number>
  struct Angles {
    explicit Angles(const StateOf<Number>& y)
        : first(detail::SinCos<Number>::of(y[0])),
          second(detail::SinCos<Number>::of(y[1])),
          sin_d(first.sin * second.cos - first.cos * second.sin),
          cos_d(first.cos * second.cos + first.sin * second.sin) {}

    detail::SinAndCos<Number> first, second;
    Number sin_d, cos_d;  // of d = theta1 - theta2
  };

  template <class Number>
  [[nodiscard]] lufac::FixedMatrix<Number, 2> mass(const Angles<Number>& a) const {
    lufac::FixedMatrix<Number, 2> M;
    M(0, 0) = Number((m1 + m2) * l1 * l1);
    M(0, 1) = M(1, 0) = m2 * l1 * l2 * a.cos_d;
    M(1, 1) = Number(m2 * l2 * l2);
    return M;
  }

  /// Gravity's torques.
  template <class Number>
  [[nodiscard]] Number torque1(const Angles<Number>& a) const {
    return -(m1 + m2) * g * l1 * a.first.sin;
  }
  template <class Number>
  [[nodiscard]] Number torque2(const Angles<Number>& a) const {
    return -m2 * g * l2 * a.second.sin;
  }

  [[nodiscard]] std::array<T, 2> forces(const Angles<T>& a, const State& y) const {
    const T coupling = m2 * l1 * l2 * a.sin_d;
    return {torque1(a) - coupling * y[3] * y[3], torque2(a) + coupling * y[2] * y[2]};
  }

  /// inv(M) b by the hand-written LU routines, or NaN if one of them raises a flag.
  template <class Number>
  static std::array<Number, 2> solve(lufac::FixedMatrix<Number, 2> M, std::array<Number, 2> b) {
    typename lufac::FixedMatrix<Number, 2>::Pivots p{};
    lufac::Flag flag = LUfac(M, p);
    if (flag.ok()) flag = Lsolve(M, p, b);
    if (flag.ok()) flag = Usolve(M, b);
    if (!flag.ok()) b[0] = b[1] = Number(detail::not_a_number<T>());
    return b;
  }

  template <class Number>
  [[nodiscard]] Number energy(const Angles<Number>& a, const Number& omega1, const Number& omega2) const {
    // The second mass's velocity across and along its rod: a sum of squares cannot cancel.
    const Number v1 = l1 * omega1;
    const Number across = l2 * omega2 + v1 * a.cos_d;
    const Number along = v1 * a.sin_d;
    const Number kinetic = m1 / 2 * v1 * v1 + m2 / 2 * (across * across + along * along);
    return kinetic - (m1 + m2) * g * l1 * a.first.cos - m2 * g * l2 * a.second.cos;
  }

  template <class Derivative>
  static Problem<T> make_problem(const State& start, const T& t_end, Derivative derivative) {
    const T turn = 2 * detail::pi<T>();
    return {.f =
                [derivative](T /*t*/, std::span<const T> y, std::span<T> dy) {
                  const State slope = derivative(state(y));
                  std::copy(slope.begin(), slope.end(), dy.begin());
                },
            .y0 = {start.begin(), start.end()},
            .t_end = t_end,
            .period = {turn, turn, T(0), T(0)}};
  }
};

}  // namespace odes::models

namespace odes::detail {

/// canonical_derivative and canonical_energy across SIMD lanes, for `count` states laid out as for f_batch.
struct DoublePendulumKernels {
  using Kernel = void (*)(const models::DoublePendulum<double>&, std::size_t count, const double* z,
                          double* out);
  Kernel derivative;
  Kernel energy;
};

template <lufac::simd::Isa isa>
DoublePendulumKernels simd_double_pendulum_kernels();

inline DoublePendulumKernels double_pendulum_kernels() {
  return lufac::simd::dispatch([](auto isa) { return simd_double_pendulum_kernels<isa()>(); });
}

}  // namespace odes::detail

template <odes::Real T>
odes::Problem<T> odes::models::DoublePendulum<T>::canonical_problem(const State& y0, const T& t_end) const {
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

template <odes::Real T>
void odes::models::DoublePendulum<T>::canonical_energies(std::span<const T> z, std::span<T> energies) const {
  const std::size_t count = energies.size();
  if constexpr (std::is_same_v<T, double>) {
    detail::double_pendulum_kernels().energy(*this, count, z.data(), energies.data());
  } else {
    for (std::size_t k = 0; k < count; ++k) {
      energies[k] = canonical_energy<T>({z[k], z[count + k], z[2 * count + k], z[3 * count + k]});
    }
  }
}
