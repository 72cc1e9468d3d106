// Two point masses on massless rods. Both angles are measured from the downward vertical, and
// d = theta1 - theta2. A state is y = (theta1, theta2, omega1, omega2).
#pragma once

#include <lufac/lufac.hpp>
#include <odes/models/double_pendulum/angles.hpp>
#include <odes/problem.hpp>

namespace odes::models {

template <Real T>
struct DoublePendulum {
  T g = T(980665) / 100000;
  T l1 = 2, l2 = 1;
  T m1 = 1, m2 = 1;

  /// Lagrange's equations are M theta'' = f. This is M, from the sines and cosines in `a`.
  template <class Number>
  [[nodiscard]] lufac::FixedMatrix<Number, 2> mass_matrix(const Angles<Number>& a) const {
    lufac::FixedMatrix<Number, 2> M;
    M(0, 0) = Number((m1 + m2) * l1 * l1);
    M(0, 1) = M(1, 0) = m2 * l1 * l2 * a.cos_d;
    M(1, 1) = Number(m2 * l2 * l2);
    return M;
  }

  /// And this is f.
  [[nodiscard]] std::array<T, 2> forces(const Angles<T>& a, const T& omega1, const T& omega2) const {
    return {-m2 * l1 * l2 * a.sin_d * omega2 * omega2 - (m1 + m2) * g * l1 * a.sin1,
            m2 * l1 * l2 * a.sin_d * omega1 * omega1 - m2 * g * l2 * a.sin2};
  }

  /// inv(M) b by the three LU routines. A flag gives NaN, which the solvers report.
  template <class Number>
  static std::array<Number, 2> solve(lufac::FixedMatrix<Number, 2> M, std::array<Number, 2> b) {
    typename lufac::FixedMatrix<Number, 2>::Pivots p{};
    lufac::Flag flag = LUfac(M, p);
    if (flag.ok()) flag = Lsolve(M, p, b);
    if (flag.ok()) flag = Usolve(M, b);
    if (!flag.ok()) b[0] = b[1] = Number(detail::not_a_number<T>());
    return b;
  }

  /// y' = (omega, inv(M) f).
  [[nodiscard]] std::array<T, 4> derivative(const std::array<T, 4>& y) const {
    const Angles<T> a(y);
    const auto [alpha1, alpha2] = solve(mass_matrix(a), forces(a, y[2], y[3]));
    return {y[2], y[3], alpha1, alpha2};
  }

  /// Functions with a Number parameter take T, or the library's SIMD lanes.
  template <class Number>
  using StateOf = std::array<Number, 4>;
  using State = StateOf<T>;
  [[nodiscard]] static State state(std::span<const T> y) { return {y[0], y[1], y[2], y[3]}; }

  [[nodiscard]] lufac::FixedMatrix<T, 2> mass_matrix(const State& y) const {
    return mass_matrix(Angles<T>(y));
  }
  [[nodiscard]] std::array<T, 2> forces(const State& y) const { return forces(Angles<T>(y), y[2], y[3]); }

  /// The motion from y0 at t = 0, with `derivative` as its right-hand side.
  [[nodiscard]] Problem<T> problem(const State& y0, const T& t_end) const {
    return make_problem(y0, t_end, [model = *this](const State& y) { return model.derivative(y); });
  }

  /// Kinetic plus potential energy, which is zero at the pivot's height.
  [[nodiscard]] T energy(const State& y) const { return energy(Angles<T>(y), y[2], y[3]); }

  /// (x1, y1, x2, y2) of the two masses, with y upwards.
  [[nodiscard]] std::array<T, 4> positions(const State& y) const {
    const Angles<T> a(y);
    return {l1 * a.sin1, -l1 * a.cos1, l1 * a.sin1 + l2 * a.sin2, -l1 * a.cos1 - l2 * a.cos2};
  }

  /// One of many matrices with y' = A(y) y, none of them constant: [0 I; -inv(M) K, -inv(M) C].
  [[nodiscard]] lufac::FixedMatrix<T, 4> system_matrix(const State& y) const {
    const Angles<T> a(y);
    const auto sinc = [](const T& sine, const T& angle) { return angle == 0 ? T(1) : T(sine / angle); };
    const T coupling = m2 * l1 * l2 * a.sin_d;
    const std::array<std::array<T, 2>, 4> columns_of_K_and_C{{{(m1 + m2) * g * l1 * sinc(a.sin1, y[0]), 0},
                                                              {0, m2 * g * l2 * sinc(a.sin2, y[1])},
                                                              {0, -coupling * y[2]},
                                                              {coupling * y[3], 0}}};
    lufac::FixedMatrix<T, 4> A;
    A(0, 2) = A(1, 3) = 1;
    for (std::size_t j = 0; j < 4; ++j) {
      const std::array<T, 2> column = solve(mass_matrix(a), columns_of_K_and_C[j]);
      A(2, j) = -column[0];
      A(3, j) = -column[1];
    }
    return A;
  }

  // Hamilton's form, in z = (theta1, theta2, p1, p2) with p = M omega, is in double_pendulum/hamilton.hpp.
  [[nodiscard]] State to_canonical(const State& y) const;
  [[nodiscard]] State from_canonical(const State& z) const;
  template <class Number = T>
  [[nodiscard]] StateOf<Number> canonical_derivative(const StateOf<Number>& z) const;
  template <class Number = T>
  [[nodiscard]] Number canonical_energy(const StateOf<Number>& z) const;
  /// canonical_energy of many states at once, laid out as for Problem::f_batch.
  void canonical_energies(std::span<const T> z, std::span<T> energies) const;
  /// The same motion in z, in which GaussLegendre is symplectic. y0 still gives velocities.
  [[nodiscard]] Problem<T> canonical_problem(const State& y0, const T& t_end) const;

 private:
  template <class Number>
  [[nodiscard]] Number energy(const Angles<Number>& a, const Number& omega1, const Number& omega2) const {
    // The second mass's velocity across and along its rod: a sum of squares cannot cancel.
    const Number v1 = l1 * omega1;
    const Number across = l2 * omega2 + v1 * a.cos_d;
    const Number along = v1 * a.sin_d;
    const Number kinetic = m1 / 2 * v1 * v1 + m2 / 2 * (across * across + along * along);
    return kinetic - (m1 + m2) * g * l1 * a.cos1 - m2 * g * l2 * a.cos2;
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

#include <odes/models/double_pendulum/hamilton.hpp>
