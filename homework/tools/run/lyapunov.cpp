#include "homework/tools/run/lyapunov.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <odes/integrator.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/progress.hpp"
#include "homework/simulation/plan.hpp"

namespace homework {
namespace {

constexpr double figure_points = 4000;

/// Two runs of a model, a small distance apart in the variables that can be moved.
class Pair {
 public:
  Pair(const Model& model, const Plan& plan, odes::Problem<double> problem)
      : orbit(problem, plan.method, plan.options<double>()),
        neighbour(problem, plan.method, plan.options<double>()),
        period_(std::move(problem.period)),
        scale_(model.canonical_sizes),
        is_scaled_(!scale_.empty()) {
    const std::size_t n = problem.y0.size();
    period_.resize(n);
    if (scale_.empty() || *std::min_element(scale_.begin(), scale_.end()) == 0) scale_.assign(n, 1);
    for (std::size_t i = 0; i < n; ++i) {
      const Variable& variable = model.variables[i];
      const bool algebraic = model.dae && variable.judged == Variable::Judged::not_at_all;
      if (!variable.discrete && !algebraic) movable_.push_back(i);
      // Irregular, as a symmetric model could leave a simple direction alone.
      direction_.push_back(std::cos(static_cast<double>(i * i + 1)) / std::sqrt(static_cast<double>(n)));
    }
  }

  /// Puts the neighbour at about this distance, relative to the state, and returns what it has become.
  double pull_back(double distance) {
    std::vector<double> moved(orbit.y().begin(), orbit.y().end());
    double size = 1;
    for (const std::size_t i : movable_) {
      if (is_scaled_) moved[i] = orbit.y_reduced()[i];
      if (!is_scaled_) size = std::max(size, std::abs(orbit.y_reduced()[i]));
    }
    for (const std::size_t i : movable_) moved[i] += distance * size * scale_[i] * direction_[i];
    neighbour.set_state(moved);
    return measure();
  }

  /// Returns the distance, and keeps its direction.
  double measure() {
    double distance = 0;
    for (const std::size_t i : movable_) {
      const double gap = neighbour.y_reduced()[i] - orbit.y_reduced()[i];
      direction_[i] = (period_[i] > 0 ? std::remainder(gap, period_[i]) : gap) / scale_[i];
      distance = std::hypot(distance, direction_[i]);
    }
    for (const std::size_t i : movable_) direction_[i] /= distance;
    return distance;
  }

  odes::Integrator<double> orbit, neighbour;

 private:
  std::vector<double> period_, scale_, direction_;
  bool is_scaled_;
  std::vector<std::size_t> movable_;
};

}  // namespace

Lyapunov find_lyapunov_exponent(const Model& model, double t_end) {
  constexpr double shortest_interval = 1e-7;  // of the span
  const Plan plan = Plan::reference(model, {.t_end = t_end});
  // Far above the solver's error, and still tiny after an interval's growth.
  const double distance = plan.to_rounding ? 1e-8 : 1e-7;
  odes::Problem<double> problem = model.in_double(plan.form()).problem;
  problem.t_end = t_end;
  Pair pair(model, plan, problem);

  Progress progress("Lyapunov exponent");
  // A DAE's multipliers do not bear short steps.
  double interval =
      model.natural_step > 0 ? 25 * model.natural_step : t_end / figure_points / (model.dae ? 0.1 : 64);
  double total_growth = 0;
  Lyapunov result;
  for (double t = 0; t < t_end;) {
    // The first direction ignores a DAE's constraints, which take up only a small miss.
    const double before = pair.pull_back(model.dae && t == 0 ? distance / 300 : distance);
    t = std::min(t + interval, t_end);
    for (odes::Integrator<double>* const run : {&pair.orbit, &pair.neighbour}) {
      run->advance_to(t);
      if (!run->ok())
        throw NumericalFailure("for the Lyapunov exponent, " + run->cause(), odes::name(run->status()));
      if (run->status() == odes::Status::stopped) return result;
    }
    const double growth = std::log(pair.measure() / before);
    if (!std::isfinite(growth)) {
      throw NumericalFailure(
          fmt::format("there is no Lyapunov exponent: neighbouring orbits have merged by t = {:g}", t));
    }
    total_growth += growth;
    result.exponent = total_growth / t;
    if (t >= static_cast<double>(result.t.size() + 1) * t_end / figure_points) {
      result.t.push_back(t);
      result.estimate.push_back(result.exponent);
    }
    if (model.natural_step == 0) {  // aim at a factor of e
      interval =
          std::clamp(interval / std::max(std::abs(growth), 0.5), shortest_interval * t_end, t_end / 400);
    }
    progress.update(t / t_end);
  }
  return result;
}

Figure lyapunov_figure(const Model& model, const Lyapunov& lyapunov) {
  const bool seconds = model.has_units;
  const Panel panel{.x = {.label = seconds ? "length of the run (s)" : "length of the run", .log = true},
                    .y = {seconds ? "mean rate of separation (1/s)" : "mean rate of separation"},
                    .series = {{"running estimate", lyapunov.t, lyapunov.estimate}}};
  return {.name = "lyapunov",
          .title = fmt::format("{}: the largest Lyapunov exponent, {:.3g}{}", model.title, lyapunov.exponent,
                               seconds ? " per second" : ""),
          .subtitle = model.description,
          .panels = {panel},
          .height = 650};
}

}  // namespace homework
