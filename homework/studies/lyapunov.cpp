#include "homework/studies/lyapunov.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <odes/integrator.hpp>

#include "homework/errors.hpp"
#include "homework/output/progress.hpp"
#include "homework/simulation/plan.hpp"

namespace homework {

Lyapunov find_lyapunov_exponent(const Model& model, double t_end) {
  constexpr double distance = 1e-8;  // far above rounding, and still tiny after an interval's growth
  constexpr double figure_points = 4000;
  const Plan plan = Plan::reference(model, {.t_end = t_end});
  const double interval = model.natural_step > 0 ? 25 * model.natural_step : t_end / figure_points;
  odes::Problem<double> problem = model.in_double({plan.canonical}).problem;
  problem.t_end = t_end;
  const std::size_t n = problem.y0.size();
  problem.period.resize(n);
  std::vector<double> scale = model.canonical_sizes;
  if (scale.empty() || *std::min_element(scale.begin(), scale.end()) == 0) scale.assign(n, 1);

  Progress progress("Lyapunov exponent");
  odes::Integrator<double> orbit(problem, plan.method, plan.options<double>());
  odes::Integrator<double> neighbour(problem, plan.method, plan.options<double>());
  std::vector<double> direction(n, 1 / std::sqrt(static_cast<double>(n)));
  direction[n / 3] *= -1;  // off the diagonal, which a symmetric model could leave alone
  std::vector<double> moved(n);
  double total_growth = 0;
  Lyapunov result;
  for (std::uint64_t k = 1; orbit.t() < t_end; ++k) {
    for (std::size_t i = 0; i < n; ++i) moved[i] = orbit.y_reduced()[i] + distance * scale[i] * direction[i];
    neighbour.set_state(moved);
    const double t = std::min(static_cast<double>(k) * interval, t_end);
    for (odes::Integrator<double>* const run : {&orbit, &neighbour}) {
      if (!run->advance_to(t)) throw NumericalFailure(run->cause(), odes::name(run->status()));
    }

    double growth = 0;
    for (std::size_t i = 0; i < n; ++i) {
      const double gap = neighbour.y_reduced()[i] - orbit.y_reduced()[i];
      direction[i] =
          (problem.period[i] > 0 ? std::remainder(gap, problem.period[i]) : gap) / (distance * scale[i]);
      growth = std::hypot(growth, direction[i]);
    }
    for (double& component : direction) component /= growth;
    total_growth += std::log(growth);
    result.exponent = total_growth / t;
    if (t >= static_cast<double>(result.t.size()) * t_end / figure_points) {
      result.t.push_back(t);
      result.estimate.push_back(result.exponent);
    }
    progress.update(t / t_end);
  }
  return result;
}

Figure lyapunov_figure(const Model& model, const Lyapunov& lyapunov) {
  const Panel panel{.x = {.label = "length of the run (s)", .log = true},
                    .y = {"mean rate of separation (1/s)"},
                    .series = {{"running estimate", lyapunov.t, lyapunov.estimate}}};
  return {.name = "lyapunov",
          .title = fmt::format("{}: the largest Lyapunov exponent, {:.3g} per second", model.title,
                               lyapunov.exponent),
          .subtitle = model.description,
          .panels = {panel},
          .height = 650};
}

}  // namespace homework
