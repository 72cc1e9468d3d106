// One run of a sweep, and what is the same for it in a lane and in an Integrator.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>

#include <odes/sweep.hpp>

namespace odes::equations {

/// A run and its nudged repeat.
struct SweepEntry {
  SweepRun run;
  SweepRun repeat;
  int unfinished = 0;
};

struct SweepJob {
  [[nodiscard]] SweepRun& result() const { return is_repeat ? entry->repeat : entry->run; }

  SweepEntry* entry = nullptr;
  bool is_repeat = false;
};

struct Tolerances {
  double rtol;
  double atol;
};

struct SweepTask {
  /// The model outlives the sweep, so threads need not contend for a count of its owners.
  [[nodiscard]] Instance<double> instance(SweepJob job) const {
    return {{std::shared_ptr<void>(), &model.compiled()}, job.entry->run.values};
  }

  [[nodiscard]] bool may_use_series() const {
    const auto* const taylor = std::get_if<Taylor>(&options.method);
    return model.compiled().system.is_explicit && !options.fixed_step &&
           (taylor != nullptr ? !taylor->order : std::holds_alternative<Automatic>(options.method));
  }

  /// `rounding` is the finest that suits the way in which the job is run.
  [[nodiscard]] Tolerances tolerances(bool is_repeat, double rounding) const {
    constexpr double usual = 1e-10;
    const bool is_free = !options.rtol && !options.atol && may_use_series();
    const double rtol = options.rtol.value_or(is_free ? rounding : usual);
    const double atol = options.atol.value_or(rtol > 0 ? std::min(rtol, usual) : usual);
    if (!is_repeat) return {rtol, atol};
    // The same steps would make the same errors.
    const double factor = model.index() > 0 ? 0.1 : 0.01;
    return {std::max(factor * rtol, std::min(rtol, rounding / 16)), factor * atol};
  }

  /// An f that depends on t may hide a smooth pulse, so it is looked at often unless a tolerance was given.
  [[nodiscard]] std::optional<double> longest_step(SweepJob job, double t_end) const {
    constexpr double least_steps = 707, least_steps_of_repeat = 1000;
    const bool is_left_to_us = job.is_repeat || (!options.rtol && !options.atol);
    if (!is_forced || !is_left_to_us || !may_use_series() || !(t_end > 0)) return {};
    return t_end / (job.is_repeat ? least_steps_of_repeat : least_steps);
  }

  /// Zeros stay, as they are exact, and so do modes and counters. Above index 1 a nudge would break the
  /// constraints.
  void nudge(SweepJob job, std::span<double> y) const {
    if (!job.is_repeat || model.index() > 1) return;
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!model.is_discrete(i) || y[i] != std::round(y[i]))
        y[i] += y[i] * *options.nudge / (i % 2 == 0 ? 1 : -2);
    }
  }

  [[nodiscard]] bool keeps_events(SweepJob job) const { return options.keep_events && !job.is_repeat; }

  void record_end(SweepJob job, Status status, const Row<double>& end) const {
    SweepRun& run = job.result();
    run.status = status;
    run.t_final = end.t;
    run.y_final.assign(end.y.begin(), end.y.end());
    run.columns.resize(model.compiled().system.columns.size());
    if (!run.columns.empty()) model.column_values<double>(job.entry->run.values)(end, run.columns);
  }

  const Equations& model;
  const SweepOptions& options;
  bool is_forced = std::ranges::any_of(model.compiled().system.f(),
                                       [this](Id f) { return model.compiled().system.graph.has_time(f); });
};

}  // namespace odes::equations
