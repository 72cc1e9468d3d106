#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <odes/simulation/course.hpp>
#include <odes/simulation/judge.hpp>
#include <odes/simulation/state_step.hpp>

namespace odes::simulation {

/// Measures an invariant after every step.
template <Real T>
class DriftWatch {
 public:
  DriftWatch(const System<T>& system, const Invariant<T>& invariant, const Course& course)
      : system_(system),
        invariant_(invariant),
        initial_(invariant.of(system.problem.t0, system.to_state ? system.start : system.problem.y0)),
        course_(course),
        drift_{.initial = static_cast<double>(initial_)},
        waiting_variables_(invariant.of_batch ? batch * system.problem.y0.size() : 0) {}

  void add(const Step<T>& step) {
    // The solver may have repaired a DAE's start.
    if (std::exchange(first_, false) && !system_.problem.mass.is_identity()) {
      initial_ = invariant_.of(step.t_start(), step.at(step.t_start()));
      drift_.initial = static_cast<double>(initial_);
    }
    const T t = step.t();
    const std::span<const T> variables = invariant_.needs_turns ? step.y() : step.y_reduced();
    const auto time = static_cast<double>(t);
    if (!invariant_.of_batch) {
      const T value =
          system_.to_state ? invariant_.of(t, state_of(system_, variables)) : invariant_.of(t, variables);
      if (invariant_.terms && !drift_.right_until) judge(step, variables, value);
      return record(time, value);
    }
    waiting_times_[waiting_] = time;
    for (std::size_t i = 0; i < variables.size(); ++i)
      waiting_variables_[i * batch + waiting_] = variables[i];
    if (++waiting_ == batch) measure_batch();
  }

  Drift finish() {
    if (waiting_ > 0) measure_batch();
    return drift_;
  }

 private:
  static constexpr double stretches = 2000;
  static constexpr std::size_t batch = 64;

  /// What an event's action does to it is no drift.
  void judge(const Step<T>& step, std::span<const T> variables, const T& value) {
    const T before = has_actions_ ? invariant_.of(step.t_start(), step.at(step.t_start())) : initial_;
    strayed_ = (has_actions_ ? strayed_ : 0) + static_cast<double>(T(value - before));
    if (!(std::abs(strayed_) > horizon_bound * terms_)) return;
    if (terms_ == 0) terms_ = invariant_.terms(course_.t0, in_double<T>(system_.problem.y0));
    terms_ = std::max(terms_, invariant_.terms(static_cast<double>(step.t()), in_double<T>(variables)));
    if (std::abs(strayed_) > horizon_bound * terms_) drift_.right_until = static_cast<double>(step.t_start());
  }

  void measure_batch() {
    std::array<T, batch> values{};
    invariant_.of_batch(waiting_variables_, values);
    for (std::size_t k = 0; k < waiting_; ++k) record(waiting_times_[k], values[k]);
    waiting_ = 0;
  }

  void record(double t, const T& value) {
    auto error = static_cast<double>(value - initial_);
    if (error == 0 && value != initial_) error = std::numeric_limits<double>::min();  // past 308 digits
    if (!(std::abs(error) <= drift_.largest)) drift_.largest = std::abs(error);
    if (course_.elapsed(t) >= stretch_end_) {
      stretch_end_ = course_.elapsed(t) + course_.span / stretches;
      drift_.t.push_back(t);
      drift_.error.push_back(error);
    } else if (std::abs(error) > std::abs(drift_.error.back())) {
      drift_.t.back() = t;
      drift_.error.back() = error;
    }
  }

  const System<T>& system_;
  const Invariant<T>& invariant_;
  T initial_;
  bool first_ = true;
  bool has_actions_ =
      std::ranges::any_of(system_.problem.events, [](const Event<T>& event) { return bool(event.action); });
  double strayed_ = 0;
  double terms_ = 0;
  Course course_;
  double stretch_end_ = 0;
  Drift drift_;
  std::array<double, batch> waiting_times_{};
  std::vector<T> waiting_variables_;
  std::size_t waiting_ = 0;
};

}  // namespace odes::simulation
