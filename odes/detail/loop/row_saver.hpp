#pragma once

#include <cstdint>
#include <optional>

#include <odes/detail/limits.hpp>
#include <odes/detail/loop/current_step.hpp>
#include <odes/detail/loop/time_grid.hpp>
#include <odes/solution.hpp>

namespace odes::detail {

/// Makes the rows that the options ask for.
template <Real T>
class RowSaver {
 public:
  RowSaver(const Task<T>& task, Record<T>& record)
      : options_(task.options),
        record_(record),
        forwards_(task.direction() > 0),
        earliest_(std::min(task.problem.t0, task.problem.t_end)),
        latest_(std::max(task.problem.t0, task.problem.t_end)),
        periodic_(!task.problem.period.empty()),
        count_(options_.save_at.size()) {
    if (options_.save_interval) {
      grid_.emplace(task.problem.t0, task.problem.t_end, *options_.save_interval);
      count_ = grid_->intervals() + 1;
    }
  }

  /// Makes the rows up to the step's end. Returns false at one that is not finite.
  bool catch_up(CurrentStep<T>& step) {
    if (!options_.save && !options_.on_row) return true;
    if (count_ == 0) return add(step.t(), step.end());
    return add_until(step.t(), [&](const T& t) -> const Point<T>& { return step.point_at(t); });
  }

  /// The same where the time has moved on by a rounding error, without a step.
  void catch_up(const Point<T>& point) {
    add_until(point.t, [&](const T& /*t*/) -> const Point<T>& { return point; });
  }

  /// Whether one of the times that were asked for lies at t or before it, and has no row yet.
  [[nodiscard]] bool is_due(const T& t) const {
    return next_ < count_ && (forwards_ ? next_time() <= t : next_time() >= t);
  }

  /// Whether an endless span has brought more evenly spaced rows than anyone can have meant.
  [[nodiscard]] bool overflows(const T& distance) const {
    return grid_ && !isfinite(latest_ - earliest_) &&
           distance > *options_.save_interval * T(step_limit(options_));
  }

  /// Evenly spaced rows also end with the state at which the run was stopped.
  void stop_at(const Point<T>& point) {
    if (grid_ && next_ > 0 && grid_->time(next_ - 1) != point.t) add(point.t, point);
  }

 private:
  /// Rounding may have put one of the caller's times just outside the span.
  [[nodiscard]] T next_time() const {
    return grid_ ? grid_->time(next_) : std::clamp(options_.save_at[next_], earliest_, latest_);
  }

  template <class PointAt>
  bool add_until(const T& last, PointAt point_at) {
    for (; is_due(last); ++next_) {
      const T t = next_time();
      if (!add(t, point_at(t))) return false;
    }
    return true;
  }

  bool add(const T& t, const Point<T>& point) {
    if (!all_finite<T>(point.unwrapped)) return false;
    if (options_.save) {
      record_.times.push_back(t);
      record_.rows.insert(record_.rows.end(), point.unwrapped.begin(), point.unwrapped.end());
      if (periodic_) record_.reduced_rows.insert(record_.reduced_rows.end(), point.y.begin(), point.y.end());
    }
    if (options_.on_row) options_.on_row({t, point.unwrapped, point.y});
    return true;
  }

  const Options<T>& options_;
  Record<T>& record_;
  bool forwards_;
  T earliest_;
  T latest_;
  bool periodic_;
  std::optional<TimeGrid<T>> grid_;
  std::uint64_t count_;  // 0 for a row after every step
  std::uint64_t next_ = 0;
};

}  // namespace odes::detail
