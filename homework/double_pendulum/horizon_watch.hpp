#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <future>
#include <random>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "homework/double_pendulum/plan.hpp"

namespace homework::double_pendulum {

/// Estimates how long a run stays true, from a companion run that follows it until their angles part.
///
/// The companion is the program's best method in the same precision, so against a cruder run it is the truth.
/// It is also nudged now and then by somewhat more than rounding, so against a run as good as itself it is
/// the one that errs more, and the estimate is a little early.
template <odes::Real T>
class HorizonWatch {
 public:
  HorizonWatch(const Setup& setup, int digits)
      : plan_(Plan::gauss(setup, digits)),
        problem_(setup.model<T>().canonical_problem(setup.start<T>(), T(0))),
        spacing_(setup.natural_step() / 4),
        nudge_(nudge_over_rounding * std::pow(10.0, -digits)) {}

  /// The main run's state after a step.
  void add(const T& t, std::span<const T> y) {
    if (parted_) return;
    const auto time = static_cast<double>(t);
    last_ = {t, {static_cast<double>(y[0]), static_cast<double>(y[1])}};
    if (time < next_time_) return;
    next_time_ = time + std::min(spacing_, time / 20);
    checkpoints_.push_back(last_);
    if (checkpoints_.size() == checkpoints_per_leg) start_leg();
  }

  double finish() {
    checkpoints_.push_back(last_);
    start_leg();
    await_leg();
    return horizon_;
  }

 private:
  static constexpr double largest_gap = 0.85e-3;  // a peak of 1e-3 rad between checkpoints shows as this
  static constexpr double nudge_over_rounding = 16;
  static constexpr std::size_t checkpoints_per_leg = 64;

  struct Checkpoint {
    T t = 0;
    std::array<double, 2> angles{};
  };

  /// In higher precision a leg is long enough to be worth a thread, beside the main run.
  void start_leg() {
    await_leg();
    if (parted_) return;
    const std::launch policy = std::is_same_v<T, double> ? std::launch::deferred : std::launch::async;
    leg_ = std::async(policy, [this, leg = std::exchange(checkpoints_, {})] { return run_leg(leg); });
  }

  void await_leg() {
    if (leg_.valid()) parted_ = !leg_.get();
  }

  /// Takes the companion past the checkpoints, and returns whether it agreed with them all.
  bool run_leg(const std::vector<Checkpoint>& checkpoints) {
    for (T& value : problem_.y0) value += value * T(nudge_ * (static_cast<double>(random_()) / 0x1p31 - 1));
    problem_.t_end = checkpoints.back().t;

    std::size_t next = 0;
    odes::Options<T> options{.save = false};
    plan_.apply(options);
    options.observer = [&](const odes::Step<T>& step) {
      for (; next < checkpoints.size() && checkpoints[next].t <= step.t(); ++next) {
        if (!agrees(checkpoints[next], step.polynomial_at(checkpoints[next].t))) return odes::Action::stop;
        horizon_ = static_cast<double>(checkpoints[next].t);
      }
      return odes::Action::proceed;
    };
    const odes::Solution<T> leg = odes::solve(problem_, std::get<odes::GaussLegendre>(plan_.method), options);

    for (std::size_t i = 0; i < 2; ++i)
      turned_[i] += static_cast<double>(leg.y_final()[i] - leg.y_final_reduced()[i]);
    problem_.y0.assign(leg.y_final_reduced().begin(), leg.y_final_reduced().end());
    problem_.t0 = problem_.t_end;
    return leg.status() == odes::Status::success;
  }

  [[nodiscard]] bool agrees(const Checkpoint& main, const std::vector<T>& companion) const {
    const auto gap = [&](std::size_t i) {
      return std::abs(turned_[i] + static_cast<double>(companion[i]) - main.angles[i]);
    };
    return gap(0) <= largest_gap && gap(1) <= largest_gap;
  }

  Plan plan_;
  odes::Problem<T> problem_;
  double spacing_;
  double nudge_;
  std::mt19937 random_;  // the same nudges on every run
  std::array<double, 2> turned_{};
  std::vector<Checkpoint> checkpoints_;
  Checkpoint last_;
  double next_time_ = 0;
  double horizon_ = 0;
  bool parted_ = false;
  std::future<bool> leg_;  // last, so that it ends before what it uses
};

}  // namespace homework::double_pendulum
