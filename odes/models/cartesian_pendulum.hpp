// A point mass on a rod, in Cartesian coordinates: the classic DAE.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include <odes/problem.hpp>

namespace odes::models {

/// A state is (x, y, vx, vy, lambda), with y upwards and lambda the rod's tension over its length:
///
///   x' = vx,  y' = vy,  m vx' = -lambda x,  m vy' = -lambda y - m g,  and one of
///
///   index 3:  0 = x^2 + y^2 - L^2
///   index 2:  0 = x vx + y vy
///   index 1:  0 = lambda (x^2 + y^2) - m (vx^2 + vy^2) + m g y
///   index 0:  lambda' (x^2 + y^2) = -4 lambda (x vx + y vy) - 3 m g vy
///
/// Each is the derivative of the one before. The lower the index, the more the rod's length drifts.
template <Real T>
struct CartesianPendulum {
  T mass = 1;
  T length = 1;
  T g = T(980665) / 100000;

  /// At rest, at this angle from the downward vertical.
  [[nodiscard]] std::vector<T> at_rest(const T& theta) const {
    using detail::cos, detail::sin;
    return {T(length * sin(theta)), T(-length * cos(theta)), T(0), T(0), T(mass * g * cos(theta) / length)};
  }

  [[nodiscard]] T energy(std::span<const T> u) const {
    return mass * ((u[2] * u[2] + u[3] * u[3]) / 2 + g * u[1]);
  }

  /// The motion from rest at the angle theta0. Throws std::invalid_argument unless the index is 0 to 3.
  [[nodiscard]] Problem<T> problem(int index, const T& theta0, const T& t_end) const {
    if (index < 0 || index > 3) throw std::invalid_argument("CartesianPendulum: the index must be 0 to 3");
    Problem<T> result{.y0 = at_rest(theta0), .t_end = t_end};
    result.f = [model = *this, index](T /*t*/, std::span<const T> u, std::span<T> du) {
      du[0] = u[2];
      du[1] = u[3];
      du[2] = -u[4] * u[0] / model.mass;
      du[3] = -u[4] * u[1] / model.mass - model.g;
      du[4] = model.last_equation(index, u);
    };
    result.jacobian = [model = *this, index](T /*t*/, std::span<const T> u, JacobianRef<T> J) {
      J(0, 2) = J(1, 3) = 1;
      J(2, 0) = J(3, 1) = -u[4] / model.mass;
      J(2, 4) = -u[0] / model.mass;
      J(3, 4) = -u[1] / model.mass;
      model.last_gradient(index, u, J);
    };
    if (index > 0) result.mass = Mass<T>::diagonal({1, 1, 1, 1, 0});
    if (index == 2) result.index = {1, 1, 1, 1, 2};
    if (index == 3) result.index = {1, 1, 2, 2, 3};
    return result;
  }

 private:
  [[nodiscard]] T last_equation(int index, std::span<const T> u) const {
    const T r2 = u[0] * u[0] + u[1] * u[1];
    if (index == 3) return r2 - length * length;
    if (index == 1) return u[4] * r2 - mass * (u[2] * u[2] + u[3] * u[3] - g * u[1]);
    const T radial = u[0] * u[2] + u[1] * u[3];
    return index == 2 ? radial : T(-(4 * u[4] * radial + 3 * mass * g * u[3]) / r2);
  }

  void last_gradient(int index, std::span<const T> u, JacobianRef<T> J) const {
    const T r2 = u[0] * u[0] + u[1] * u[1];
    for (std::size_t k = 0; k < 2; ++k) {
      const T& position = u[k];
      const T& velocity = u[k + 2];
      if (index == 3) {
        J(4, k) = 2 * position;
      } else if (index == 2) {
        J(4, k) = velocity;
        J(4, k + 2) = position;
      } else if (index == 1) {
        J(4, k) = 2 * u[4] * position + (k == 1 ? T(mass * g) : T(0));
        J(4, k + 2) = -2 * mass * velocity;
        J(4, 4) = r2;
      } else {
        J(4, k) = -(4 * u[4] * velocity + 2 * position * last_equation(0, u)) / r2;
        J(4, k + 2) = -(4 * u[4] * position + (k == 1 ? T(3 * mass * g) : T(0))) / r2;
        J(4, 4) -= 4 * position * velocity / r2;
      }
    }
  }
};

}  // namespace odes::models
