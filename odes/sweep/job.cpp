#include <algorithm>
#include <cmath>

#include <odes/simulation/judge.hpp>
#include <odes/simulation/text_model.hpp>
#include <odes/sweep/job.hpp>

namespace odes::equations {

SweepTask::SweepTask(const Equations& equations, const SweepOptions& asked)
    : model(equations), options(asked), facts(simulation::basic_model_of(equations)) {
  // Extra steps would cost a sweep most of its speed, so only an f that depends on t is searched for pulses.
  const System& system = model.compiled().system;
  if (std::ranges::none_of(system.f(), [&](Id f) { return system.graph.has_time(f); }))
    facts.least_reference_steps = 0;
}

simulation::Plan SweepTask::plan(bool is_repeat, double t_end, const std::function<bool()>& is_stiff) const {
  simulation::Request request{.t_end = t_end,
                              .method = options.method,
                              .step = options.fixed_step,
                              .rtol = options.rtol,
                              .terms = options.terms};
  if (options.atol) request.atol = {*options.atol};
  const simulation::Plan first = simulation::Plan::of(facts, request, is_stiff);
  return is_repeat ? first.repeat(facts, request) : first;
}

bool SweepTask::agree(const SweepEntry& entry) const {
  using simulation::horizon_bound, simulation::Judge;
  constexpr double least_unit_over_atol = 1e5;
  const SweepRun& a = entry.run;
  const SweepRun& b = entry.repeat;
  if (a.status != b.status || std::abs(a.t_final - b.t_final) > horizon_bound * std::abs(a.t_final))
    return false;
  if (!a.ok()) return true;
  // A model in small units is judged on its own scale, as far as atol controls that.
  double unit = std::max(least_unit_over_atol * entry.atol, std::numeric_limits<double>::min());
  for (const double y : a.y_final) unit = std::max(unit, std::abs(y));
  return Judge(facts.variables, std::min(unit, 1.0)).difference(a.y_final, b.y_final) <= horizon_bound &&
         Judge(std::vector<simulation::Variable>(a.columns.size())).difference(a.columns, b.columns) <=
             horizon_bound;
}

}  // namespace odes::equations
