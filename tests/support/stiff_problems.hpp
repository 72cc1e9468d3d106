// Problems of Mazzia and Magherini's Test Set for Initial Value Problem Solvers, for tests and benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include <odes/problem.hpp>

namespace support {

inline odes::Problem<double> hires() {
  const auto f = [](double, std::span<const double> y, std::span<double> dy) {
    const double r = 280 * y[5] * y[7];
    dy[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
    dy[1] = 1.71 * y[0] - 8.75 * y[1];
    dy[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
    dy[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
    dy[4] = -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6];
    dy[5] = -r + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
    dy[6] = r - 1.81 * y[6];
    dy[7] = -dy[6];
  };
  const auto jacobian = [](double, std::span<const double> y, odes::JacobianRef<double> J) {
    J(0, 0) = -1.71, J(0, 1) = 0.43, J(0, 2) = 8.32;
    J(1, 0) = 1.71, J(1, 1) = -8.75;
    J(2, 2) = -10.03, J(2, 3) = 0.43, J(2, 4) = 0.035;
    J(3, 1) = 8.32, J(3, 2) = 1.71, J(3, 3) = -1.12;
    J(4, 4) = -1.745, J(4, 5) = 0.43, J(4, 6) = 0.43;
    J(5, 3) = 0.69, J(5, 4) = 1.71, J(5, 5) = -280 * y[7] - 0.43, J(5, 6) = 0.69, J(5, 7) = -280 * y[5];
    J(6, 5) = 280 * y[7], J(6, 6) = -1.81, J(6, 7) = 280 * y[5];
    J(7, 5) = -280 * y[7], J(7, 6) = 1.81, J(7, 7) = -280 * y[5];
  };
  return {.f = f, .y0 = {1, 0, 0, 0, 0, 0, 0, 0.0057}, .t_end = 321.8122, .jacobian = jacobian};
}

inline odes::Problem<double> van_der_pol() {
  const auto f = [](double, std::span<const double> y, std::span<double> dy) {
    dy[0] = y[1];
    dy[1] = ((1 - y[0] * y[0]) * y[1] - y[0]) * 1e6;
  };
  const auto jacobian = [](double, std::span<const double> y, odes::JacobianRef<double> J) {
    J(0, 1) = 1;
    J(1, 0) = (-2 * y[0] * y[1] - 1) * 1e6;
    J(1, 1) = (1 - y[0] * y[0]) * 1e6;
  };
  return {.f = f, .y0 = {2, 0}, .t_end = 2, .jacobian = jacobian};
}

/// The transistor amplifier: index 1, with a mass matrix of rank 5 that is not diagonal.
inline odes::Problem<double> amplifier() {
  static constexpr double supply = 6;
  static constexpr double gain = 0.99;
  static constexpr double G0 = 1e-3;
  static constexpr double G = 1 / 9000.0;
  static constexpr double per_volt = 1 / 0.026;
  odes::Problem<double> problem{.y0 = {0, 3, 3, 6, 3, 3, 6, 0}, .t_end = 0.2};
  problem.f = [](double t, std::span<const double> y, std::span<double> dy) {
    dy[0] = (y[0] - 0.1 * std::sin(200 * std::numbers::pi * t)) * G0;
    for (const std::size_t base : {1U, 4U}) {
      const double diode = 1e-6 * (std::exp((y[base] - y[base + 1]) * per_volt) - 1);
      dy[base] = (2 * y[base] - supply) * G + (1 - gain) * diode;
      dy[base + 1] = y[base + 1] * G - diode;
      dy[base + 2] = (y[base + 2] - supply) * G + gain * diode;
    }
    dy[7] = y[7] * G;
  };
  problem.jacobian = [](double, std::span<const double> y, odes::JacobianRef<double> J) {
    for (std::size_t i = 0; i < 8; ++i) J(i, i) = i == 0 ? G0 : i == 1 || i == 4 ? 2 * G : G;
    for (const std::size_t base : {1U, 4U}) {
      const double slope = 1e-6 * per_volt * std::exp((y[base] - y[base + 1]) * per_volt);
      const std::array shares{1 - gain, -1.0, gain};
      for (std::size_t k = 0; k < 3; ++k) {
        J(base + k, base) += shares[k] * slope;
        J(base + k, base + 1) -= shares[k] * slope;
      }
    }
  };
  lufac::Matrix<double> M(8, 8);
  for (const std::size_t i : {0U, 3U, 6U}) {
    M(i, i + 1) = M(i + 1, i) = (1 + 2 * static_cast<double>(i) / 3) * 1e-6;
    M(i, i) = M(i + 1, i + 1) = -M(i, i + 1);
  }
  M(2, 2) = -2e-6;
  M(5, 5) = -4e-6;
  problem.mass = odes::Mass<double>::dense(M);
  return problem;
}

/// The test set's mixed significant digits: -log10 of the largest |error| / (floor + |true value|).
inline double correct_digits(std::span<const double> y, std::span<const double> truth, double floor) {
  double worst = 1e-17;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const double error = std::abs(y[i] - truth[i]) / (floor + std::abs(truth[i]));
    if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error;
  }
  return -std::log10(worst);
}

}  // namespace support
