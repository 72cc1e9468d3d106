#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include <odes/analysis/variations.hpp>

namespace odes::analysis {

/// Carries a run's variations across its switches and events. These come dt = -dg / g' later on a
/// neighbouring path, so a variation s turns into action'(s + f dt) - f dt, with f before and after.
class Jumps {
 public:
  /// Of the model without its variations, which must outlive this.
  explicit Jumps(const equations::CompiledModel& model);

  void start(Values open_values, double t, Values y);
  /// Call it after each step of a run with variations. Returns false if they do not exist past it.
  [[nodiscard]] bool follow(Integrator<double>& run);

 private:
  [[nodiscard]] Vector state_before(double time) const;
  /// These find delays_, the first for expression k as it is `back` before the jump. False if they cannot.
  bool find_delays(Tangent& margins, std::size_t k, double back, const double* branches, bool must_be_root);
  bool find_delays_of_event(std::size_t event);
  /// Adds `rate` times its delay to each variation.
  void shift(Values rate, double sign);
  bool cross_switches();
  bool act(std::size_t event);
  [[nodiscard]] Vector slope() { return f_.values(t_, y_, branches_.data()); }
  [[nodiscard]] Vector branches_here();

  const equations::System& system_;
  Tangent f_, switches_, operands_, margins_;
  std::deque<Tangent> actions_;
  Vector branches_;
  std::size_t hits_ = 0;

  // Of the jump at hand.
  double t_ = 0;
  /// A tiny part of the last step.
  double instant_ = 0;
  Vector y_, variations_;
  /// As the step left them, before any part of the jump.
  Vector first_y_, first_variations_, first_slope_;
  Vector delays_;
  std::optional<double> delayed_at_;
};

}  // namespace odes::analysis
