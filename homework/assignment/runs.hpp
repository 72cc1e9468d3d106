// The runs behind the assignment's figures. Each writes its CSV file, and throws NumericalFailure if even
// Gauss-Legendre in double precision fails.
#pragma once

#include <vector>

#include "homework/double_pendulum/figures.hpp"
#include "homework/double_pendulum/run.hpp"
#include "homework/simulation/output.hpp"

namespace homework::assignment {

inline constexpr double orbit_span = 60;
inline constexpr double energy_span = 600;

struct Orbit {
  double_pendulum::Result result;
  double_pendulum::Trace trace;
  int digits;
  /// How far double precision alone was true.
  double horizon_in_double;
};

/// Throws UsageError if the runs would be too long.
void check_runs(const double_pendulum::Setup& setup);

/// The orbit to t = 60, in as many digits as it takes to be true, or as `budget` seconds allow.
[[nodiscard]] Orbit find_true_orbit(const double_pendulum::Setup& setup, const Output& output, double budget);

/// Gauss-Legendre, RK4 and Dormand-Prince to t = 600, in that order.
[[nodiscard]] std::vector<double_pendulum::Result> compare_energies(const double_pendulum::Setup& setup,
                                                                    const Output& output);

}  // namespace homework::assignment
