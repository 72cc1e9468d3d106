#include <algorithm>
#include <cmath>

#include <odes/integrator.hpp>
#include <odes/simulation/course.hpp>
#include <odes/simulation/lyapunov.hpp>
#include <odes/simulation/plan.hpp>

namespace odes::simulation {
namespace {

constexpr double figure_points = 4000;

/// Two runs of a model, a small distance apart in the variables that can be moved.
class Pair {
 public:
  Pair(const Model& model, const Plan& plan, Problem<double> problem)
      : orbit(problem, plan.method, plan.options<double>()),
        neighbour(problem, plan.method, plan.options<double>()),
        period_(std::move(problem.period)),
        is_scaled_(plan.form == Form::canonical) {
    const std::size_t n = problem.y0.size();
    period_.resize(n);
    for (const Variable& variable : model.variables) scale_.push_back(variable.canonical_size);
    if (std::ranges::min(scale_) == 0) scale_.assign(n, 1);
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

  Integrator<double> orbit, neighbour;

 private:
  std::vector<double> period_, scale_, direction_;
  bool is_scaled_;
  std::vector<std::size_t> movable_;
};

}  // namespace

Lyapunov find_lyapunov_exponent(const Model& model, double t_end, const ProgressMaker& progress) {
  constexpr double shortest_interval = 1e-7;  // of the span
  const Request request{.t_end = t_end, .rtol = default_tolerance};
  const Plan plan = Plan::of(model, request).reference(model, request);
  const Course course(model, request);
  const double span = course.span;
  // Far above the solver's error, and still tiny after an interval's growth.
  const double distance = plan.control == Control::rounding ? 1e-8 : 1e-7;
  Problem<double> problem = model.in_double(plan.form).problem;
  problem.t_end = t_end;
  Pair pair(model, plan, problem);

  const std::function<void(double)> report = progress ? progress("Lyapunov exponent") : nullptr;
  // A DAE's multipliers do not bear short steps.
  double interval =
      model.natural_step > 0 ? 25 * model.natural_step : span / figure_points / (model.dae ? 0.1 : 64);
  double total_growth = 0;
  Lyapunov result;
  for (double t = 0; t < span;) {
    // The first direction ignores a DAE's constraints, which take up only a small miss.
    const double before = pair.pull_back(model.dae && t == 0 ? distance / 300 : distance);
    t = std::min(t + interval, span);
    for (Integrator<double>* const run : {&pair.orbit, &pair.neighbour}) {
      run->advance_to(t == span ? t_end : course.after(course.t0, t));
      if (!run->ok())
        return {.failure = "for the Lyapunov exponent, " + run->cause(), .status = run->status()};
      if (run->status() == Status::stopped) return result;
    }
    const double growth = std::log(pair.measure() / before);
    if (!std::isfinite(growth)) {
      return {.failure = "there is no Lyapunov exponent: neighbouring orbits have merged by t = " +
                         detail::show(pair.orbit.t(), 6)};
    }
    total_growth += growth;
    result.exponent = total_growth / t;
    if (t >= static_cast<double>(result.t.size() + 1) * span / figure_points) {
      result.t.push_back(t);
      result.estimate.push_back(result.exponent);
    }
    if (model.natural_step == 0) {  // aim at a factor of e
      interval = std::clamp(interval / std::max(std::abs(growth), 0.5), shortest_interval * span, span / 400);
    }
    if (report) report(t / span);
  }
  return result;
}

}  // namespace odes::simulation
