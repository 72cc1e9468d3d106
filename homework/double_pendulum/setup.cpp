#include "homework/double_pendulum/setup.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "homework/simulation/parameters.hpp"

namespace homework::double_pendulum {
namespace {

constexpr double largest_start = 1e9;

std::array<Number, 4> read_start(const Arguments& arguments) {
  const std::vector<std::string> items = arguments.list("--y0");
  if (items.size() != 4) {
    throw UsageError(fmt::format("--y0 needs four numbers, theta1,theta2,omega1,omega2, not '{}'",
                                 arguments.text("--y0")));
  }
  const auto read = [&](std::size_t i) {
    Number value("--y0", items[i]);
    if (std::abs(value.value()) > largest_start) {
      throw UsageError(fmt::format("--y0: {} is past the limit of {:g} in size", items[i], largest_start));
    }
    return value;
  };
  return {read(0), read(1), read(2), read(3)};
}

double square(double x) { return x * x; }

}  // namespace

std::vector<Option> Setup::options() {
  return {gravity_option(),
          {"--l1", "METRES", "Length of the upper rod", "2"},
          {"--l2", "METRES", "Length of the lower rod", "1"},
          {"--m1", "KG", "Upper mass", "1"},
          {"--m2", "KG", "Lower mass", "1"},
          {"--y0", "A,B,C,D", "Start: theta1, theta2 (rad from hanging down), omega1, omega2 (rad/s)",
           "1,1,2,2"}};
}

Setup Setup::from(const Arguments& arguments) {
  return {read_gravity(arguments),          read_quantity(arguments, "--l1"),
          read_quantity(arguments, "--l2"), read_quantity(arguments, "--m1"),
          read_quantity(arguments, "--m2"), read_start(arguments)};
}

std::string Setup::description() const {
  return fmt::format(
      "g = {:g} m/s², l₁ = {:g} m, l₂ = {:g} m, m₁ = {:g} kg, m₂ = {:g} kg, (θ₁, θ₂, ω₁, ω₂) = ({:g}, {:g}, "
      "{:g}, {:g}) at t = 0",
      g.value(), l1.value(), l2.value(), m1.value(), m2.value(), y0[0].value(), y0[1].value(), y0[2].value(),
      y0[3].value());
}

double Setup::available_energy() const {
  const Model<double> p = model<double>();
  const std::array<double, 4> y = start<double>();
  Model<double> weightless = p;
  weightless.g = 0;
  // 1 - cos x as 2 sin^2(x / 2), which does not cancel at tiny angles.
  return weightless.energy(y) +
         2 * p.g *
             ((p.m1 + p.m2) * p.l1 * square(std::sin(y[0] / 2)) + p.m2 * p.l2 * square(std::sin(y[1] / 2)));
}

std::array<double, 4> Setup::canonical_amplitudes() const {
  const Model<double> p = model<double>();
  const double twice = 2 * available_energy();
  const auto angle = [&](double stiffness) { return twice < stiffness ? std::sqrt(twice / stiffness) : 1.0; };
  return {angle((p.m1 + p.m2) * p.g * p.l1), angle(p.m2 * p.g * p.l2),
          p.l1 * std::sqrt(twice * (p.m1 + p.m2)), p.l2 * std::sqrt(twice * p.m2)};
}

double Setup::natural_step() const {
  const Model<double> p = model<double>();
  const auto [theta1, theta2, omega1, omega2] = start<double>();
  // The sum of the squared frequencies of small swings, stiffened by the pull of the rods' turning.
  const double swing = std::sqrt((p.m1 + p.m2) / p.m1 * (p.g / p.l1 + (p.g + square(omega1) * p.l1) / p.l2) +
                                 p.m2 / p.m1 * square(omega2) * p.l2 / p.l1);
  const double step = std::min(0.44 / (swing + std::abs(omega1) + std::abs(omega2)), 1e6);
  return std::stod(fmt::format("{:.0e}", step));  // a round number puts rows at round times
}

}  // namespace homework::double_pendulum
