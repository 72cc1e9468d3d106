// One run of a sweep, and what is the same for it in a lane and in an Integrator.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <variant>

#include <odes/simulation/nudge.hpp>
#include <odes/simulation/plan.hpp>
#include <odes/sweep.hpp>

namespace odes::equations {

/// A run and its nudged repeat.
struct SweepEntry {
  SweepRun run;
  SweepRun repeat;
  int unfinished = 0;
  /// The largest size of each variable in the run.
  std::vector<double> peaks{};
};

struct SweepJob {
  [[nodiscard]] SweepRun& result() const { return is_repeat ? entry->repeat : entry->run; }

  SweepEntry* entry = nullptr;
  bool is_repeat = false;
  /// Whether a lane has found it so.
  bool is_stiff = false;
};

struct SweepTask {
  SweepTask(const Equations& equations, const SweepOptions& asked);

  /// The model outlives the sweep, so threads need not contend for a count of its owners.
  [[nodiscard]] Instance<double> instance(SweepJob job) const {
    return {{std::shared_ptr<void>(), &model.compiled()}, job.entry->run.values};
  }

  [[nodiscard]] bool may_use_series() const {
    const auto* const taylor = std::get_if<Taylor>(&options.method);
    return model.compiled().system.is_explicit && !options.fixed_step &&
           (taylor != nullptr ? !taylor->order : std::holds_alternative<Automatic>(options.method));
  }

  /// Throws Refusal.
  [[nodiscard]] simulation::Plan plan(bool is_repeat, double t_end,
                                      const std::function<bool()>& is_stiff) const;

  /// Above index 1 a nudge would break the constraints.
  void nudge(SweepJob job, std::span<double> y) const {
    if (job.is_repeat && model.index() <= 1) simulation::Nudger(facts.variables).move(y, *options.nudge);
  }

  /// Fills in what needs both the run and its repeat, if it has one.
  void conclude(SweepEntry& entry) const;

  /// Given that of its model.
  [[nodiscard]] double end_of_run(double own_end) const { return t_end_.value_or(own_end); }

  /// Makes the options deliver the run's rows, if it keeps any. Throws Refusal.
  void ask_for_rows(SweepJob job, double t0, double t_end, Options<double>& run_options) const;

  [[nodiscard]] bool keeps_rows(SweepJob job) const {
    return !job.is_repeat && (options.save_interval || !options.save_at.empty());
  }
  [[nodiscard]] bool keeps_events(SweepJob job) const { return options.keep_events && !job.is_repeat; }

  void record_end(SweepJob job, const detail::Outcome& outcome, const Row<double>& end) const {
    SweepRun& run = job.result();
    run.status = outcome.status;
    if (!outcome.ok()) {
      run.cause = outcome.cause;
      run.advice = outcome.advice;
      run.remedy = outcome.remedy;
      run.variable = outcome.variable;
      run.line = outcome.line;
    }
    run.t_final = end.t;
    run.y_final.assign(end.y.begin(), end.y.end());
    run.columns.resize(model.compiled().system.columns.size());
    if (!run.columns.empty()) model.column_values<double>(job.entry->run.values)(end, run.columns);
  }

  const Equations& model;
  const SweepOptions& options;
  simulation::Model facts;

 private:
  [[nodiscard]] simulation::Request request() const;
  /// Whether a run and its repeat have ended alike.
  [[nodiscard]] bool agree(const SweepEntry& entry, double nudge) const;

  std::optional<double> t_end_;
};

}  // namespace odes::equations
