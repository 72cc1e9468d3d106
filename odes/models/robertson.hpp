// Robertson's three reactions (1966), whose rates span nine decades: the classic stiff problem.
#pragma once

#include <span>

#include <odes/problem.hpp>

namespace odes::models {

///   y1' = -k1 y1 + k3 y2 y3,   y2' = k1 y1 - k3 y2 y3 - k2 y2^2,   y3' = k2 y2^2,   y(0) = (1, 0, 0).
template <Real T>
struct Robertson {
  /// The DAE, of index 1, has 0 = y1 + y2 + y3 - 1 for its third equation.
  enum class Form { ode, dae };

  T k1 = T(4) / 100;
  T k2 = 30000000;
  T k3 = 10000;

  [[nodiscard]] Problem<T> problem(Form form, const T& t_end) const {
    const bool dae = form == Form::dae;
    Problem<T> result{.y0 = {1, 0, 0}, .t_end = t_end};
    result.f = [m = *this, dae](T /*t*/, std::span<const T> y, std::span<T> dy) {
      const T forward = m.k1 * y[0] - m.k3 * y[1] * y[2];
      const T onward = m.k2 * y[1] * y[1];
      dy[0] = -forward;
      dy[1] = forward - onward;
      dy[2] = dae ? T(y[0] + y[1] + y[2] - 1) : onward;
    };
    result.jacobian = [m = *this, dae](T /*t*/, std::span<const T> y, JacobianRef<T> J) {
      J(0, 0) = -m.k1;
      J(0, 1) = m.k3 * y[2];
      J(0, 2) = m.k3 * y[1];
      J(1, 0) = m.k1;
      J(1, 1) = -m.k3 * y[2] - 2 * m.k2 * y[1];
      J(1, 2) = -m.k3 * y[1];
      J(2, 1) = dae ? T(1) : T(2 * m.k2 * y[1]);
      if (dae) J(2, 0) = J(2, 2) = 1;
    };
    if (dae) result.mass = Mass<T>::diagonal({1, 1, 0});
    return result;
  }
};

}  // namespace odes::models
