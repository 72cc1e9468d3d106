#pragma once

#include <cstdint>
#include <optional>

#include <odes/detail/current_step.hpp>
#include <odes/detail/time_grid.hpp>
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
    if (count_ == 0) return add(step.end());
    for (; next_ < count_; ++next_) {
      const T t = grid_ ? grid_->time(next_) : options_.save_at[next_];
      if (forwards_ ? t > step.t() : t < step.t()) break;
      if (!add(step.point_at(t))) return false;
    }
    return true;
  }

  /// Evenly spaced rows also end with the state at which the run was stopped.
  void stop_at(const Point<T>& point) {
    if (grid_ && next_ > 0 && grid_->time(next_ - 1) != point.t) add(point);
  }

 private:
  bool add(const Point<T>& point) {
    if (!all_finite<T>(point.unwrapped)) return false;
    if (options_.save) {
      record_.times.push_back(point.t);
      record_.rows.insert(record_.rows.end(), point.unwrapped.begin(), point.unwrapped.end());
      if (periodic_) record_.reduced_rows.insert(record_.reduced_rows.end(), point.y.begin(), point.y.end());
    }
    if (options_.on_row) options_.on_row({point.t, point.unwrapped, point.y});
    return true;
  }

  const Options<T>& options_;
  Record<T>& record_;
  bool forwards_;
  bool periodic_;
  std::optional<TimeGrid<T>> grid_;
  std::uint64_t count_;  // 0 for a row after every step
  std::uint64_t next_ = 0;
};

}  // namespace odes::detail
