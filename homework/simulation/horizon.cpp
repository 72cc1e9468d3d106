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
/// Within this part of its time from a jump, a row may show either side.
constexpr double jump_blur = 1e-9;

/// At a loose tolerance a step's polynomial can be wrong between right ends, in several lobes.
/// With no natural step to go by, a step may also be much of a swing long.
std::size_t least_checkpoints_per_step(const Model& model, const Plan& plan) {
  const bool loose = plan.rtol && !plan.to_rounding &&
                     std::max(*plan.rtol, *std::max_element(plan.atol.begin(), plan.atol.end())) > 1e-7;
  return loose ? 16 : model.natural_step > 0 ? 1 : plan.to_rounding ? 8 : 2;
}

}  // namespace

std::vector<int> companion_pushes(const Model& model, const Request& request, const Plan& reference) {
  // Only there is a companion's error as small as the best run's: more digits come with guard bits.
  if (model.dae || request.digits > double_digits || !reference.to_rounding) return {1};
  // The nudges must outweigh what all three runs share, such as the rounding of the parameters.
  return {4, -4};
}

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
      may_jump_(model.may_jump),
      spacing_(model.natural_step / 4),
      least_per_step_(least_checkpoints_per_step(model, plan)),
      // Only a leg with much arithmetic in it is worth a thread beside the main run.
      policy_(request.digits > double_digits || model.variables.size() > 20 ? std::launch::async
                                                                            : std::launch::deferred),
      companion_(std::move(companion)),
      judge_(model),
      turned_(model.variables.size()) {}

void HorizonWatch::add_rows(const Step& step, std::vector<double>& times) {
  for (; next_row_ < request_.at.size() && request_.at[next_row_].value() <= step.t(); ++next_row_) {
    if (!to_rounding_ || may_jump_) times.push_back(request_.at[next_row_].value());
  }
  if (!may_jump_ || !request_.sample) return;
  // A jump ends a step, and a row between its time and the true one is wholly wrong.
  const double spacing = request_.sample->value();
  for (const double row : {std::floor(step.t_start() / spacing) + 1, std::floor(step.t() / spacing)}) {
    if (row * spacing > step.t_start() && row * spacing <= step.t()) times.push_back(row * spacing);
  }
}

void HorizonWatch::add(const Step& step) {
  if (parted_) return;
  const double end = step.t();
  std::vector<double> times;
  add_rows(step, times);
  if (may_jump_) last_end_ = {end, {step.y().begin(), step.y().end()}};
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
  const Checkpoint end{t_final, {final_state.begin(), final_state.end()}};
  checkpoints_.push_back(last_end_.state.empty() ? end : Checkpoint{t_final, last_end_.state});
  start_leg();
  await_leg();
  if (parted_ || horizon_ == t_final) return horizon_;
  // An event may have ended the companion a moment sooner, or may act at the very end.
  const std::optional<Checkpoint> last =
      companion_->advance_to(t_final * (1 + jump_blur), [](const Step&) {});
  if (last) agrees(end, last->state);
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
  const double end = checkpoints.back().t;
  const std::optional<Checkpoint> reached = companion_->advance_to(end, [&](const Step& step) {
    for (; agreed && next != checkpoints.end() && next->t <= step.t(); ++next) {
      const double from_an_end = std::min(next->t - step.t_start(), step.t() - next->t);
      agreed =
          agrees(*next, step.polynomial_at(next->t)) || (may_jump_ && from_an_end <= jump_blur * next->t);
    }
    // The companion may be about to jump, a moment before the main run would.
    if (agreed && may_jump_ && next != checkpoints.end() && next->t - step.t() <= jump_blur * next->t &&
        agrees(*next, {step.y().begin(), step.y().end()})) {
      ++next;
    }
  });
  return agreed && reached && end - reached->t <= horizon_bound * std::min(end, 1.0);
}

bool HorizonWatch::agrees(const Checkpoint& checkpoint, std::vector<double> truth) {
  for (std::size_t i = 0; i < truth.size(); ++i) truth[i] += turned_[i];
  if (judge_.difference(truth, checkpoint.state) > largest_gap) return false;
  horizon_ = checkpoint.t;
  return true;
}

}  // namespace homework
