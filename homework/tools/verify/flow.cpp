#include "homework/tools/verify/flow.hpp"

#include <cmath>
#include <numbers>

#include <odes/integrator.hpp>

namespace homework::verification {
namespace {

/// Enough for any two rows that can tell something.
constexpr std::uint64_t most_steps_between_rows = 5000;

}  // namespace

Flow::Flow(const Model& model, double t_end, std::optional<Stepper> stepper)
    : problem_(model.in_double({}).problem) {
  if (stepper) {
    method_ = odes::find_method(stepper->method)->method;
    options_ = {.fixed_step = stepper->step, .save = false};
    one_step_ = stepper->step == 0;
  } else {
    const Plan plan = Plan::flow(model, {.t_end = t_end, .advice = advice_on_failure});
    method_ = plan.method;
    options_ = plan.options<double>();
  }
  options_.max_steps = most_steps_between_rows;
}

Flow Flow::crude(const Model& model, double t_end) {
  Flow flow(model, t_end);
  flow.method_ = model.dae ? odes::AnyMethod(odes::RadauIIA{}) : odes::DormandPrince5{};
  flow.options_ = {.rtol = 1e-3, .atol = 1e-6, .max_steps = most_steps_between_rows, .save = false};
  flow.problem_.period.clear();  // their tolerance grows with an angle's turns
  return flow;
}

std::optional<Vector> Flow::operator()(double from, const Vector& y, double to) const {
  if (from == to) return y;
  odes::Problem<double> problem = problem_;
  problem.t0 = from;
  problem.t_end = to;
  odes::Options<double> options = options_;
  if (one_step_) options.fixed_step = to - from;
  // A row need not meet a DAE's constraints as a start must, so such a run begins at the model's own.
  const bool is_dae = !problem.index.empty();
  if (!is_dae) problem.y0.assign(std::begin(y), std::end(y));
  odes::Integrator<double> run(std::move(problem), method_, std::move(options));
  if (is_dae && !run.set_state({std::begin(y), y.size()})) return {};
  if (!run.advance_to(to)) return {};
  return Vector(run.y().data(), y.size());
}

Vector Flow::slope(double t, const Vector& y) const {
  Vector dy(y.size());
  problem_.f(t, {std::begin(y), y.size()}, {std::begin(dy), y.size()});
  return dy;
}

bool is_angle(const Model& model, std::size_t i) {
  return model.variables[i].judged == Variable::Judged::as_angle;
}

bool is_algebraic(const Model& model, std::size_t i) {
  return model.dae && model.variables[i].judged == Variable::Judged::not_at_all;
}

Vector gap(const Model& model, const Vector& a, const Vector& b) {
  Vector difference = a - b;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (is_angle(model, i)) difference[i] = std::remainder(difference[i], 2 * std::numbers::pi);
    if (is_algebraic(model, i)) difference[i] = 0;
  }
  return difference;
}

}  // namespace homework::verification
