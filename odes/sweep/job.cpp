#include <algorithm>
#include <cmath>

#include <odes/simulation/judge.hpp>
#include <odes/simulation/text_model.hpp>
#include <odes/sweep/job.hpp>

namespace odes::equations {

SweepTask::SweepTask(const Equations& equations, const SweepOptions& asked)
    : model(equations), options(asked), facts(simulation::basic_model_of(equations)), t_end_(asked.t_end) {
  if (!t_end_ && !asked.save_at.empty() && std::ranges::count(equations.compiled().open_names, "t_end") == 0)
    t_end_ = asked.save_at.back();
}

void SweepTask::ask_for_rows(SweepJob job, double t0, double t_end, Options<double>& run_options) const {
  if (!keeps_rows(job)) return;
  std::vector<double>& rows = job.result().rows;
  rows.clear();
  run_options.save = false;
  run_options.save_interval = options.save_interval;
  run_options.save_at = options.save_at;
  std::vector<double>& times = run_options.save_at;
  while (!times.empty() && (t_end < t0 ? times.back() < t_end : times.back() > t_end)) times.pop_back();
  if (times.empty() && !options.save_interval) return;

  const std::size_t width = 1 + facts.columns.size();
  const double count = times.empty() ? std::abs(t_end - t0) / options.save_interval.value_or(1)
                                     : static_cast<double>(times.size());
  if (count * static_cast<double>(width) > most_numbers_of_a_run) {
    throw simulation::Refusal(detail::refusal(
        detail::show(count) + " rows of " + std::to_string(width) + " numbers are past the limit of " +
            detail::show(most_numbers_of_a_run) + " numbers for one run of a sweep",
        "ask for fewer times"));
  }
  run_options.on_row =
      [&rows, width, outputs = model.column_values<double>(job.entry->run.values)](const Row<double>& row) {
        rows.push_back(row.t);
        rows.insert(rows.end(), row.y.begin(), row.y.end());
        const std::size_t count_of_outputs = width - 1 - row.y.size();
        rows.resize(rows.size() + count_of_outputs);
        if (count_of_outputs > 0) outputs(row, std::span(rows).last(count_of_outputs));
      };
}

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
