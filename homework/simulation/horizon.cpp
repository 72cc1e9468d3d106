#include "homework/simulation/horizon.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace homework {
namespace {

/// A peak of 1e-3 between two checkpoints may show at them as this.
constexpr double largest_gap = 0.8 * horizon_bound;
constexpr std::size_t checkpoints_per_leg = 64;
constexpr double most_per_step = 32;

/// At a loose tolerance a step's polynomial can be wrong between right ends, in several lobes.
std::size_t least_checkpoints_per_step(const Plan& plan) {
  const bool loose =
      plan.rtol && std::max(*plan.rtol, *std::max_element(plan.atol.begin(), plan.atol.end())) > 1e-7;
  return loose ? 16 : 1;
}

}  // namespace

double Judge::difference(State truth, State other) {
  double largest = 0;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].judged == Variable::Judged::not_at_all) continue;
    if (variables_[i].judged == Variable::Judged::as_size)
      scales_[i] = std::max(scales_[i], std::abs(truth[i]));
    const double gap = std::abs(truth[i] - other[i]) / scales_[i];
    if (std::isnan(gap)) return INFINITY;
    largest = std::max(largest, gap);
  }
  return largest;
}

HorizonWatch::HorizonWatch(const Model& model, const Request& request, const Plan& plan,
                           std::unique_ptr<Companion> companion)
    : request_(request),
      to_rounding_(plan.to_rounding),
      spacing_(model.natural_step / 4),
      least_per_step_(least_checkpoints_per_step(plan)),
      // Only a leg with much arithmetic in it is worth a thread beside the main run.
      policy_(request.digits > double_digits || model.variables.size() > 20 ? std::launch::async
                                                                            : std::launch::deferred),
      companion_(std::move(companion)),
      judge_(model),
      turned_(model.variables.size()) {}

void HorizonWatch::add(const Step& step) {
  if (parted_) return;
  const double end = step.t();
  std::vector<double> times;
  for (; next_row_ < request_.at.size() && request_.at[next_row_].value() <= end; ++next_row_) {
    if (!to_rounding_) times.push_back(request_.at[next_row_].value());
  }
  if (end >= next_time_) {
    next_time_ = end + std::min(spacing_, end / 20);
    const double h = end - step.t_start();
    const double wanted =
        spacing_ > 0 && !to_rounding_ ? std::min(std::ceil(h / spacing_), most_per_step) : 1;
    const std::size_t count = std::max(static_cast<std::size_t>(wanted), least_per_step_);
    // Inside the step, as its end may be an event that the companion meets a moment sooner.
    for (std::size_t k = 0; k < count; ++k) {
      times.push_back(end - h * (static_cast<double>(k) + 0.5) / static_cast<double>(count));
    }
  }
  std::sort(times.begin(), times.end());
  for (const double t : times) checkpoints_.push_back({t, to_rounding_ ? step.polynomial_at(t) : step.at(t)});
  if (checkpoints_.size() >= checkpoints_per_leg) start_leg();
}

double HorizonWatch::finish(double t_final, State final_state) {
  checkpoints_.push_back({t_final, {final_state.begin(), final_state.end()}});
  start_leg();
  await_leg();
  return horizon_;
}

void HorizonWatch::start_leg() {
  await_leg();
  if (!parted_)
    leg_ = std::async(policy_, [this, leg = std::exchange(checkpoints_, {})] { return run_leg(leg); });
}

void HorizonWatch::await_leg() {
  if (leg_.valid()) parted_ = !leg_.get();
}

bool HorizonWatch::run_leg(const std::vector<Checkpoint>& checkpoints) {
  auto next = checkpoints.begin();
  while (next != checkpoints.end() && next->t <= horizon_) ++next;
  bool agreed = true;
  companion_->nudge(turned_);
  const std::vector<double> ended_at = companion_->advance_to(checkpoints.back().t, [&](const Step& step) {
    for (; agreed && next != checkpoints.end() && next->t <= step.t(); ++next) {
      agreed = agrees(*next, step.polynomial_at(next->t));
    }
  });
  if (!agreed || next == checkpoints.end()) return agreed;
  return !ended_at.empty() && agrees(checkpoints.back(), ended_at);
}

bool HorizonWatch::agrees(const Checkpoint& checkpoint, std::vector<double> truth) {
  for (std::size_t i = 0; i < truth.size(); ++i) truth[i] += turned_[i];
  if (judge_.difference(truth, checkpoint.state) > largest_gap) return false;
  horizon_ = checkpoint.t;
  return true;
}

}  // namespace homework
