#pragma once

#include <array>

namespace bench {

/// Boost.odeint's RK4 with h = 0.001 on the closed-form equations. Returns the final state.
std::array<double, 4> odeint_rk4(const std::array<double, 5>& g_l1_l2_m1_m2, std::array<double, 4> y,
                                 double t_end);

}  // namespace bench
