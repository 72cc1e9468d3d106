// Hairer's RADAU5 and SUNDIALS's CVODE, run on the same f and analytic Jacobian as Pendula.
#pragma once

#include <vector>

#include <odes/problem.hpp>

namespace bench {

/// Each returns the state at t_end, or NaN if it failed.
std::vector<double> radau5(const odes::Problem<double>& problem, double rtol, double atol);
/// For an ODE only.
std::vector<double> cvode(const odes::Problem<double>& problem, double rtol, double atol);

}  // namespace bench
