// Three views of the chaos itself. All use the default method in double precision: they describe the motion
// at this energy, which does not need the one true orbit. A run that fails throws NumericalFailure.
#pragma once

#include <vector>

#include "homework/double_pendulum/setup.hpp"
#include "homework/output/plot/figure.hpp"

namespace homework::double_pendulum {

struct Lyapunov {
  /// Per second.
  double exponent = 0;
  /// The estimate as the run went on.
  std::vector<double> t, estimate;
};

/// The largest Lyapunov exponent over the span: the mean rate at which a neighbouring orbit departs, when it
/// is pulled back close at short intervals (Benettin, Galgani and Strelcyn, Physical Review A 14, 1976).
[[nodiscard]] Lyapunov find_lyapunov_exponent(const Setup& setup, double t_end);
[[nodiscard]] Figure lyapunov_figure(const Setup& setup, const Lyapunov& lyapunov);

inline constexpr double neighbour_offset = 1e-9;
/// Two runs whose starts differ by neighbour_offset in theta2.
[[nodiscard]] Figure separation_figure(const Setup& setup, double t_end);

/// The states at which the upper rod swings through the bottom towards positive x.
struct Section {
  std::vector<double> t, theta2, omega1, omega2;
};

[[nodiscard]] Section find_poincare_section(const Setup& setup, double t_end);
[[nodiscard]] Figure poincare_figure(const Setup& setup, const Section& section, double t_end);

}  // namespace homework::double_pendulum
