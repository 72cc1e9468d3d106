#include "homework/double_pendulum/chaos.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "homework/double_pendulum/plan.hpp"
#include "homework/output/progress.hpp"

namespace homework::double_pendulum {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double figure_points = 4000;

odes::Solution<double> solve(const odes::Problem<double>& problem, const Plan& plan,
                             odes::Options<double> options) {
  plan.apply(options);
  odes::Solution<double> solution = odes::solve(problem, std::get<odes::GaussLegendre>(plan.method), options);
  if (!solution.ok()) throw NumericalFailure(solution.message());
  return solution;
}

odes::Problem<double> canonical_problem(const Setup& setup, double t_end) {
  return setup.model<double>().canonical_problem(setup.start<double>(), t_end);
}

/// Options for a long run that only shows its progress.
odes::Options<double> showing(Progress& progress, double t_end) {
  return {.observer = [&progress, t_end](const odes::Step<double>& step) {
    progress.update(step.t() / t_end);
    return odes::Action::proceed;
  }};
}

}  // namespace

Lyapunov find_lyapunov_exponent(const Setup& setup, double t_end) {
  constexpr double distance = 1e-8;  // far above rounding, and still tiny after an interval's growth
  const Plan plan = Plan::gauss(setup, double_digits);
  const double interval = 25 * setup.natural_step();
  std::array<double, 4> scale = setup.canonical_amplitudes();
  if (setup.available_energy() == 0) scale.fill(1);

  Progress progress("Lyapunov exponent");
  odes::Problem<double> orbit = canonical_problem(setup, 0);
  odes::Problem<double> neighbour = orbit;
  std::array<double, 4> direction{0.5, -0.5, 0.5, 0.5};
  double total_growth = 0;
  Lyapunov result;
  while (orbit.t_end < t_end) {
    neighbour.t0 = orbit.t0 = orbit.t_end;
    neighbour.t_end = orbit.t_end = std::min(orbit.t0 + interval, t_end);
    for (std::size_t i = 0; i < 4; ++i) neighbour.y0[i] = orbit.y0[i] + distance * scale[i] * direction[i];
    const odes::Solution<double> first = solve(orbit, plan, {.save = false});
    const odes::Solution<double> second = solve(neighbour, plan, {.save = false});

    for (std::size_t i = 0; i < 4; ++i) {
      orbit.y0[i] = first.y_final_reduced()[i];
      const double gap = second.y_final_reduced()[i] - orbit.y0[i];
      direction[i] = (i < 2 ? std::remainder(gap, turn) : gap) / (distance * scale[i]);
    }
    const double growth = std::hypot(std::hypot(direction[0], direction[1]), direction[2], direction[3]);
    for (double& component : direction) component /= growth;
    total_growth += std::log(growth);
    result.exponent = total_growth / orbit.t_end;
    if (orbit.t_end >= static_cast<double>(result.t.size()) * t_end / figure_points) {
      result.t.push_back(orbit.t_end);
      result.estimate.push_back(result.exponent);
    }
    progress.update(orbit.t_end / t_end);
  }
  return result;
}

Figure lyapunov_figure(const Setup& setup, const Lyapunov& lyapunov) {
  const Panel panel{.x = {.label = "length of the run (s)", .log = true},
                    .y = {"mean rate of separation (1/s)"},
                    .series = {{"running estimate", lyapunov.t, lyapunov.estimate}}};
  return {.name = "lyapunov",
          .title = fmt::format("Double pendulum: the largest Lyapunov exponent, {:.3g} per second",
                               lyapunov.exponent),
          .subtitle = setup.description(),
          .panels = {panel},
          .height = 650};
}

Figure separation_figure(const Setup& setup, double t_end) {
  Progress progress("Neighbouring starts");
  odes::Options<double> options = showing(progress, t_end);
  if (t_end > 0) options.save_interval = t_end / figure_points;
  const Plan plan = Plan::gauss(setup, double_digits);
  std::array<double, 4> moved = setup.start<double>();
  moved[1] += neighbour_offset;
  const odes::Solution<double> first = solve(canonical_problem(setup, t_end), plan, options);
  const odes::Solution<double> second =
      solve(setup.model<double>().canonical_problem(moved, t_end), plan, options);

  const Axis time{.label = "time t (s)", .min = 0, .max = t_end};
  Panel angles{.x = time, .y = {"θ₂ (rad)"}};
  angles.series = {{.title = "the given start"},
                   {.title = fmt::format("θ₂ larger by {:g} rad", neighbour_offset),
                    .style = Style::dashed,
                    .colour = colour::red}};
  Panel gap{.x = time,
            .y = {.label = "distance in (θ₁, θ₂) (rad)", .log = true},
            .series = {{.colour = colour::black}}};
  for (std::size_t k = 0; k < first.size(); ++k) {
    angles.series[0].y.push_back(first.y(k)[1]);
    angles.series[1].y.push_back(second.y(k)[1]);
    gap.series[0].x.push_back(first.t(k));
    gap.series[0].y.push_back(std::hypot(first.y(k)[0] - second.y(k)[0], first.y(k)[1] - second.y(k)[1]));
  }
  angles.series[0].x = angles.series[1].x = gap.series[0].x;
  return {"separation", "Double pendulum: two neighbouring starts", setup.description(), {angles, gap}};
}

Section find_poincare_section(const Setup& setup, double t_end) {
  Progress progress("Poincaré section");
  odes::Options<double> options = showing(progress, t_end);
  options.save = false;
  // sin(theta1 / 2) changes sign at the bottom only, however many turns the rod has made.
  options.events.push_back({.g = [](double /*t*/, std::span<const double> z) { return std::sin(z[0] / 2); }});
  const odes::Solution<double> solution =
      solve(canonical_problem(setup, t_end), Plan::gauss(setup, double_digits), options);

  Section section;
  for (const odes::EventHit<double>& hit : solution.events()) {
    const std::array<double, 4> y = setup.model<double>().from_canonical(Model<double>::state(hit.y));
    if (y[2] <= 0) continue;
    section.t.push_back(hit.t);
    section.theta2.push_back(std::remainder(y[1], turn));
    section.omega1.push_back(y[2]);
    section.omega2.push_back(y[3]);
  }
  return section;
}

Figure poincare_figure(const Setup& setup, const Section& section, double t_end) {
  const Style style = section.t.size() > 200 ? Style::dots : Style::markers;
  const Panel panel{.x = {"θ₂ less whole turns (rad)"},
                    .y = {"ω₂ (rad/s)"},
                    .series = {{fmt::format("{} crossings in {:g} s", section.t.size(), t_end),
                                section.theta2, section.omega2, style}}};
  return {
      "poincare", "Double pendulum: Poincaré section at θ₁ = 0 with ω₁ > 0", setup.description(), {panel}};
}

}  // namespace homework::double_pendulum
