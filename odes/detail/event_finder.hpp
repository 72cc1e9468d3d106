#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <odes/detail/current_step.hpp>
#include <odes/detail/roots.hpp>
#include <odes/solution.hpp>

namespace odes::detail {

/// Finds the events of each step, and ends the step at one that stops the run.
template <Real T>
class EventFinder {
 public:
  EventFinder(const Task<T>& task, Record<T>& record)
      : events_(task.options.events),
        record_(record),
        forwards_(task.direction() > 0),
        last_values_(events_.size()),
        hits_(events_.size()) {}

  Outcome start(const Point<T>& point) {
    for (std::size_t which = 0; which < events_.size(); ++which) last_values_[which] = value(which, point);
    return failure_;
  }

  /// The status is `stopped` if an event ends the run.
  Outcome search(CurrentStep<T>& step) {
    roots_.clear();
    for (std::size_t which = 0; which < events_.size(); ++which) find_roots(which, step);

    std::sort(roots_.begin(), roots_.end(), [&](const Root& a, const Root& b) {
      return a.t == b.t ? a.which < b.which : is_before(a.t, b.t);
    });
    Outcome outcome = failure_;  // unless an earlier event ends the run
    for (const Root& root : roots_) {
      if (!failure_.ok() && is_before(failure_time_, root.t)) break;
      if (outcome.status == Status::stopped && root.t != step.t()) break;
      record_.events.push_back({root.which, root.t, step.point_at(root.t).unwrapped});
      if (++hits_[root.which] == events_[root.which].stop_after) {
        step.cut(root.t);
        outcome = {Status::stopped,
                   "event " + std::to_string(root.which) + " stopped the run at t = " + show(root.t)};
      }
    }
    return outcome;
  }

 private:
  struct Root {
    std::size_t which;
    T t;
  };

  [[nodiscard]] bool is_before(const T& a, const T& b) const { return forwards_ ? a < b : a > b; }

  /// Keeps the earliest failure.
  void fail(Status status, std::size_t which, const char* fault, const T& t, const char* advice) {
    if (!failure_.ok() && !is_before(t, failure_time_)) return;
    failure_ = {status,
                "g of event " + std::to_string(which) + " " + fault + " at t = " + show(t) + "; " + advice};
    failure_time_ = t;
  }

  T value(std::size_t which, const Point<T>& point) {
    T g = events_[which].g(point.t, point.unwrapped);
    if (!(isfinite(g) && all_finite<T>(point.unwrapped))) {
      fail(Status::non_finite, which, "is NaN or infinite", point.t,
           "check that it is defined along the whole path");
    }
    return g;
  }

  void find_roots(std::size_t which, CurrentStep<T>& step) {
    const Sample<T> first{step.t_start(), last_values_[which]};
    const Sample<T> last{step.t(), value(which, step.end())};
    last_values_[which] = last.g;

    // Most steps are cleared by the polynomial alone. One that comes near zero is looked at accurately.
    auto sketch = [&](const T& t) { return events_[which].g(t, step.sketch_at(t).unwrapped); };
    RootScan(sketch, first, last, samples_);
    const T margin = abs(last.g - first.g) / 16;
    const auto is_clear = [&](const Sample<T>& sample) { return sign_of(first.g) * sample.g > margin; };
    if (std::all_of(samples_.begin(), samples_.end(), is_clear)) return;

    auto g = [&](const T& t) { return value(which, step.point_at(t)); };
    if (RootScan(g, first, last, samples_).overwhelmed()) {
      return fail(Status::too_many_steps, which, "swings too often to follow in the step that starts",
                  first.t, "shorten the steps with max_step, or check that g is more than rounding error");
    }
    Sample<T> before = first;
    for (const Sample<T>& sample : samples_) {
      if (!isfinite(sample.g)) break;
      // Reaching zero counts as the change, and leaving it does not, so that each root fires once.
      const Direction unwanted = before.g < 0 ? Direction::falling : Direction::rising;
      if (before.g != 0 && sign_of(sample.g) != sign_of(before.g) && events_[which].direction != unwanted) {
        roots_.push_back({which, locate_root(g, before, sample)});
      }
      before = sample;
    }
  }

  const std::vector<Event<T>>& events_;
  Record<T>& record_;
  bool forwards_;
  std::vector<T> last_values_;
  std::vector<std::uint64_t> hits_;
  std::vector<Sample<T>> samples_;
  std::vector<Root> roots_;
  Outcome failure_;
  T failure_time_ = 0;
};

}  // namespace odes::detail
