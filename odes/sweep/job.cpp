#include <algorithm>
#include <cmath>

#include <odes/simulation/judge.hpp>
#include <odes/simulation/text_model.hpp>
#include <odes/sweep/job.hpp>

namespace odes::equations {

SweepTask::SweepTask(const Equations& equations, const SweepOptions& asked)
    : model(equations), options(asked), facts(simulation::basic_model_of(equations)) {}

simulation::Request SweepTask::request() const {
  simulation::Request request{
      .method = options.method, .step = options.fixed_step, .rtol = options.rtol, .terms = options.terms};
  if (options.atol) request.atol = {*options.atol};
  return request;
}

simulation::Plan SweepTask::plan(bool is_repeat, double t_end, const std::function<bool()>& is_stiff) const {
  simulation::Request asked = request();
  asked.t_end = t_end;
  const simulation::Plan first = simulation::Plan::of(facts, asked, is_stiff);
  return is_repeat ? first.repeat(facts, asked) : first;
}

void SweepTask::conclude(SweepEntry& entry) const {
  if (options.nudge) entry.run.agrees = agree(entry, *options.nudge);
  if (options.atol) entry.run.note = simulation::note_on_atol(facts, request(), entry.peaks);
}

bool SweepTask::agree(const SweepEntry& entry, double nudge) const {
  using simulation::horizon_bound;
  const SweepRun& a = entry.run;
  const SweepRun& b = entry.repeat;
  if (a.status != b.status || std::abs(a.t_final - b.t_final) > horizon_bound * std::abs(a.t_final))
    return false;
  if (!a.ok()) return true;
  const auto values_of = [](const SweepRun& run) {
    std::vector<double> values = run.y_final;
    values.insert(values.end(), run.columns.begin(), run.columns.end());
    return values;
  };
  simulation::Judge judge(facts, std::max(nudge, 1e-14), a.values);
  judge.add_sizes(entry.peaks);
  return judge.difference(values_of(a), values_of(b), a.t_final) <= horizon_bound;
}

}  // namespace odes::equations
