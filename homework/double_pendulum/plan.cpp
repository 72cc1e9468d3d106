#include "homework/double_pendulum/plan.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace homework::double_pendulum {
namespace {

/// The assignment's step, unless the pendulum is too quick for it.
double small_step(const Setup& setup) {
  const double natural = setup.natural_step();
  return natural >= 0.01 ? 0.001 : std::stod(fmt::format("{:.0e}", natural / 40));
}

Plan gauss_plan(const Request& request) {
  const Schedule& schedule = request.schedule;
  Plan plan = Plan::gauss(request.setup, request.digits);
  auto& gauss = std::get<odes::GaussLegendre>(plan.method);
  if (schedule.rtol_given) {
    for (double& atol : plan.atol) atol *= schedule.rtol / plan.rtol.value_or(1);
    plan.rtol = schedule.rtol;
  }
  if (schedule.atol_given) plan.atol.fill(schedule.atol);
  if (schedule.step) {
    plan.step = schedule.step;
    gauss.subdivide = schedule.rtol_given || schedule.atol_given;
    if (!gauss.subdivide) plan.rtol.reset();
  }
  plan.description = fmt::format(", {} stages", gauss.stages);
  return plan;
}

}  // namespace

Plan Plan::gauss(const Setup& setup, int digits) {
  // At the natural step each stage is worth about two digits.
  const int stages = std::max(8, digits / 4 * 2);
  const double tolerance = 2 * std::pow(10.0, -digits);
  Plan plan{odes::GaussLegendre{.stages = stages, .subdivide = true}, setup.natural_step(), tolerance,
            setup.canonical_amplitudes()};
  for (double& atol : plan.atol) atol = std::max(atol * tolerance, 1e-300);
  return plan;
}

Plan Plan::of(const Request& request) {
  const Schedule& schedule = request.schedule;
  const MethodChoice& choice = request.method;
  const bool tolerances_given = schedule.rtol_given || schedule.atol_given;
  const double finest = std::pow(10.0, -request.digits);
  if (schedule.rtol_given && schedule.rtol < finest && (schedule.rtol > 0 || schedule.atol == 0)) {
    throw UsageError(fmt::format("--rtol {:g} needs more than {} digits; raise it, or --digits",
                                 schedule.rtol, request.digits));
  }

  Plan plan{choice.method, schedule.step};
  if (choice.automatic) {
    plan = gauss_plan(request);
  } else if (choice.adaptive && (!schedule.step || choice.newton)) {
    plan.rtol = schedule.rtol;
    plan.atol.fill(schedule.atol);
  } else if (tolerances_given) {
    throw UsageError(
        fmt::format("--method {} with a fixed step has no use for --rtol or --atol", choice.name));
  } else if (!plan.step) {
    plan.step = small_step(request.setup);
  }
  schedule.check_step_count(plan.step ? plan.step->value() : request.setup.natural_step() / 4);

  plan.description.insert(0, choice.title);
  if (plan.step) plan.description += fmt::format(", h = {:g} s", plan.step->value());
  if (plan.step && plan.rtol && choice.automatic) plan.description += " or less";
  if (plan.rtol && (tolerances_given || !choice.automatic))
    plan.description += fmt::format(", rtol = {:g}", *plan.rtol);
  if (request.digits > double_digits) plan.description += fmt::format(", {} digits", request.digits);
  return plan;
}

}  // namespace homework::double_pendulum
