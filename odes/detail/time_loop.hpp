#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/adaptive_controller.hpp>
#include <odes/detail/current_step.hpp>
#include <odes/detail/event_finder.hpp>
#include <odes/detail/fixed_controller.hpp>
#include <odes/detail/limits.hpp>
#include <odes/detail/row_saver.hpp>
#include <odes/solution.hpp>

namespace odes::detail {

/// The one loop of every method: the stepper attempts, the controller judges, and the rest look on.
template <Real T>
class TimeLoop {
 public:
  TimeLoop(Task<T>& task, Stepper<T>& stepper)
      : task_(task),
        options_(task.options),
        stepper_(stepper),
        step_(task.problem, stepper),
        rows_(task, record_),
        events_(task, record_) {}

  Record<T> run() && {
    const Outcome started = start();
    record_.outcome = started.ok() ? step_to_end() : started;
    if (started.ok() && !started.message.empty()) record_.outcome.message += "; " + started.message;
    if (record_.outcome.status == Status::stopped) rows_.stop_at(step_.end());
    record_.stats = task_.stats;
    record_.t_final = step_.t();
    record_.y_final = step_.end().unwrapped;
    record_.y_final_reduced = step_.end().y;
    return std::move(record_);
  }

 private:
  Outcome start() {
    Outcome outcome = stepper_.start(step_.end());
    if (outcome.status == Status::inconsistent_start) return outcome;
    rows_.catch_up(step_);
    if (options_.dense) record_.path.start(step_.t(), step_.y());
    if (!outcome.ok()) return outcome;
    const Outcome events = events_.start(step_.end());
    return events.ok() ? outcome : events;
  }

  Outcome step_to_end() {
    if (step_.t() == task_.problem.t_end) return {Status::success, "the span is empty"};
    const std::unique_ptr<Controller<T>> controller = make_controller();
    const std::uint64_t limit = step_limit(options_);
    while (step_.t() != task_.problem.t_end) {
      if (task_.stats.accepted >= limit) return failure(Status::too_many_steps);
      const Attempt attempt = step_.attempt(controller->propose(step_.t()));
      const Verdict verdict = controller->judge(step_.t(), attempt);
      if (verdict == Verdict::give_up) {
        return failure(attempt.status == Status::success ? Status::step_too_small : attempt.status);
      }
      if (verdict == Verdict::retry) {
        ++task_.stats.rejected;
        continue;
      }
      ++task_.stats.accepted;
      step_.accept();
      if (!report_step()) return record_.outcome;
    }
    return {Status::success, "reached t = " + show(step_.t())};
  }

  /// Returns false, with the reason in record_.outcome, if the run ends here.
  bool report_step() {
    Outcome& outcome = record_.outcome;
    if (!options_.events.empty()) outcome = events_.search(step_);
    if (!rows_.catch_up(step_) || (options_.dense && !extend_path())) outcome = failure(Status::non_finite);
    if (outcome.ok() && options_.observer && options_.observer(step_) == Action::stop &&
        outcome.status == Status::success) {
      outcome = {Status::stopped, "the observer stopped the run at t = " + show(step_.t())};
    }
    return outcome.status == Status::success;
  }

  bool extend_path() {
    bool finite = true;
    record_.path.extend(step_.t(), stepper_.degree(), [&](const T& fraction) {
      const std::span<const T> y = step_.point_at_fraction(fraction).unwrapped;
      finite = finite && all_finite(y);
      return y;
    });
    return finite;
  }

  std::unique_ptr<Controller<T>> make_controller() {
    if (options_.fixed_step) return std::make_unique<FixedController<T>>(task_, *options_.fixed_step);
    return std::make_unique<AdaptiveController<T>>(task_, step_.end());
  }

  Outcome failure(Status status) {
    Outcome outcome =
        stepping_failure(status, static_cast<double>(step_.t()), options_.fixed_step.has_value());
    stepper_.diagnose(outcome);
    return outcome;
  }

  Task<T>& task_;
  const Options<T>& options_;
  Stepper<T>& stepper_;
  Record<T> record_;
  CurrentStep<T> step_;
  RowSaver<T> rows_;
  EventFinder<T> events_;
};

}  // namespace odes::detail
