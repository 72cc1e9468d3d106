#include "tests/bench/pendulum/odeint_peer.hpp"

#include <cmath>

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

namespace bench {

using State = std::array<double, 4>;

State odeint_rk4(const std::array<double, 5>& g_l1_l2_m1_m2, State y, double t_end) {
  const auto slope = [parameters = g_l1_l2_m1_m2](const State& x, State& dx, double /*t*/) {
    const auto [g, l1, l2, m1, m2] = parameters;
    const double s = std::sin(x[0] - x[1]);
    const double c = std::cos(x[0] - x[1]);
    const double a = -m2 * l2 * x[3] * x[3] * s - (m1 + m2) * g * std::sin(x[0]);
    const double b = l1 * x[2] * x[2] * s - g * std::sin(x[1]);
    const double det = m1 + m2 * s * s;
    dx = {x[2], x[3], (a - m2 * c * b) / (l1 * det), ((m1 + m2) * b - c * a) / (l2 * det)};
  };
  boost::numeric::odeint::runge_kutta4<State> stepper;
  for (long k = std::lround(t_end / 0.001); k > 0; --k) stepper.do_step(slope, y, 0.0, 0.001);
  return y;
}

}  // namespace bench
