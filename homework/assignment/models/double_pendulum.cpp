#include "homework/assignment/models/double_pendulum.hpp"

#include <cmath>

#include <fmt/format.h>

namespace homework {
namespace {

using Equations = odes::models::DoublePendulum<double>;

double square(double x) { return x * x; }

/// How large the angles and the momenta can become, with an angle counting as 1 rad at most.
std::vector<double> canonical_sizes(const Equations& p, double available_energy) {
  const double twice = 2 * available_energy;
  const auto angle = [&](double stiffness) { return twice < stiffness ? std::sqrt(twice / stiffness) : 1.0; };
  return {angle((p.m1 + p.m2) * p.g * p.l1), angle(p.m2 * p.g * p.l2),
          p.l1 * std::sqrt(twice * (p.m1 + p.m2)), p.l2 * std::sqrt(twice * p.m2)};
}

/// A fixed fraction of the fastest swing or turn that the start shows.
double natural_step(const Equations& p, const std::array<double, 4>& start) {
  const auto [theta1, theta2, omega1, omega2] = start;
  // The sum of the squared frequencies of small swings, stiffened by the pull of the rods' turning.
  const double swing = std::sqrt((p.m1 + p.m2) / p.m1 * (p.g / p.l1 + (p.g + square(omega1) * p.l1) / p.l2) +
                                 p.m2 / p.m1 * square(omega2) * p.l2 / p.l1);
  return round_step(std::min(0.44 / (swing + std::abs(omega1) + std::abs(omega2)), 1e6));
}

}  // namespace

const odes::Equations& DoublePendulum::as_text() {
  // Both rows are divided by c, which saves Taylor's method a product in every order.
  static const odes::Equations equations = odes::Equations::parse(
      R"(
      g = 1; l1 = 1; l2 = 1; m1 = 1; m2 = 1
      theta1(0) = 0; theta2(0) = 0; omega1(0) = 0; omega2(0) = 0
      d = theta1 - theta2; c = m2*l1*l2
      theta1' = omega1; theta2' = omega2
      (m1 + m2)*l1^2/c*omega1' + cos(d)*omega2' = -(m1 + m2)*g*l1/c*sin(theta1) - sin(d)*omega2^2
      cos(d)*omega1' + l2/l1*omega2' = sin(d)*omega1^2 - g/l1*sin(theta2))",
      {}, {"g", "l1", "l2", "m1", "m2", "theta1(0)", "theta2(0)", "omega1(0)", "omega2(0)"});
  return equations;
}

Model DoublePendulum::model() const {
  const std::vector<double> sizes = canonical_sizes(equations<double>(), available_energy());
  Model result{{.columns = {"theta1", "theta2", "omega1", "omega2", "x2", "y2", "energy"},
                .nature = Nature::hamiltonian,
                .has_series = true,
                .natural_step = natural_step(equations<double>(), start<double>()),
                .most_adaptive_steps = static_cast<std::uint64_t>(2 * most_steps)},
               "Double pendulum",
               fmt::format("g = {} m/s², l₁ = {} m, l₂ = {} m, m₁ = {} kg, m₂ = {} kg, (θ₁, θ₂, ω₁, "
                           "ω₂) = ({}, {}, {}, {}) at t = 0",
                           g.text(), l1.text(), l2.text(), m1.text(), m2.text(), y0[0].text(), y0[1].text(),
                           y0[2].text(), y0[3].text()),
               {{"g", g.value()},
                {"l1", l1.value()},
                {"l2", l2.value()},
                {"m1", m1.value()},
                {"m2", m2.value()},
                {"y0", std::vector{y0[0].value(), y0[1].value(), y0[2].value(), y0[3].value()}}}};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    result.variables.push_back({.judged = i < 2 ? Variable::Judged::as_angle : Variable::Judged::not_at_all,
                                .canonical_size = sizes[i]});
  }
  result.define(*this);
  return result;
}

double DoublePendulum::available_energy() const {
  const Equations p = equations<double>();
  const std::array<double, 4> y = start<double>();
  Equations weightless = p;
  weightless.g = 0;
  // 1 - cos x as 2 sin^2(x / 2), which does not cancel at tiny angles.
  return weightless.energy(y) +
         2 * p.g *
             ((p.m1 + p.m2) * p.l1 * square(std::sin(y[0] / 2)) + p.m2 * p.l2 * square(std::sin(y[1] / 2)));
}

DoublePendulum DoublePendulum::neighbour(double offset) const {
  DoublePendulum moved = *this;
  moved.y0[1] = Number::parse(fmt::format("{}{:+}", y0[1].text(), offset)).value_or(NAN);
  return moved;
}

}  // namespace homework
