#include <algorithm>
#include <cmath>
#include <utility>

#include <odes/simulation/horizon.hpp>

namespace odes::simulation {
namespace {

/// A peak of 1e-3 between two checkpoints may show at them as this.
constexpr double largest_gap = 0.8 * horizon_bound;
constexpr std::size_t checkpoints_per_leg = 64;
constexpr double most_per_step = 32;
/// After so many steps, a leg has a part of the steps so far, up to as many again.
constexpr std::size_t steps_of_a_long_run = 1024, legs_so_far = 16;
/// A gap that has grown by more in the last half to three quarters of the run may be growing exponentially.
constexpr double calm_growth = 100;
constexpr std::size_t most_numbers_in_a_leg = 1'000'000;
/// While the runs are this close, one checkpoint a step will do. A peak of 1e-3 shows there as over the
/// second.
constexpr double narrow_gap = largest_gap / 100, largest_sparse_gap = largest_gap / 8;
/// Runs that are so many times closer still need only one in so many steps.
constexpr std::size_t longest_stride = 4;
/// Of the time.
constexpr double jump_blur = 1e-9;
/// By so much of the time an event may end the companion sooner.
constexpr double early_end = 1e-4;
/// Early in a run, checkpoints are at most this part of the time apart.
constexpr double widest_relative_spacing = 0.05;
/// A leg of a model with more variables has enough arithmetic to be worth a thread beside the main run.
constexpr std::size_t most_variables_on_one_thread = 20;
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
constexpr bool has_threads = false;
#else
constexpr bool has_threads = true;
#endif

std::size_t least_checkpoints_per_step(const Model& model, const Plan& plan) {
  // At a loose tolerance a step's polynomial can be wrong between right ends, in several lobes.
  constexpr double loose_tolerance = 1e-7;
  constexpr std::size_t in_a_loose_step = 16;
  // With no natural step to go by, a step may be much of a swing long; and longest with Taylor, Gauss and
  // Radau.
  constexpr std::size_t in_a_step_of_high_order = 8;
  constexpr std::size_t in_any_other = 2;
  if (plan.control == Control::tolerances && plan.loosest_tolerance() > loose_tolerance)
    return in_a_loose_step;
  if (model.natural_step > 0) return 1;
  const bool is_radau = std::holds_alternative<RadauIIA>(plan.method) && !plan.step;
  return plan.control == Control::rounding || is_radau ? in_a_step_of_high_order : in_any_other;
}

}  // namespace

std::vector<int> companion_pushes(const Model& model, const Plan& plan, const Plan& reference,
                                  bool has_guard_bits) {
  // At a tight tolerance Radau IIA errs far less than that, and hardly more than at a tighter one.
  constexpr double tight_tolerance = 1e-9;
  if (model.dae || has_guard_bits) return {least_push};
  if (reference.control != Control::rounding) {
    const bool may_err_alike = traits(plan.method).stiff && !plan.step &&
                               plan.loosest_tolerance() <= tight_tolerance &&
                               model.variables.size() <= most_variables_on_one_thread;
    return may_err_alike ? std::vector{16 * least_push, -16 * least_push} : std::vector{least_push};
  }
  // Here a companion errs as little as the best run, and chaos leaves only one direction of error, so the two
  // may err alike. Two that are nudged opposite ways make that very unlikely. Their nudges must also outweigh
  // what all three runs share, such as the rounding of the parameters.
  return {4 * least_push, -4 * least_push};
}

std::string horizon_advice(const Request& request, const Plan& plan) {
  using detail::suggest;
  const Terms& terms = request.terms;
  if (request.last_digits) return suggest("a larger ", terms.budget);
  if (plan.control == Control::rounding) return suggest("more ", terms.digits);
  return plan.step ? suggest("a shorter ", terms.fixed_step)
                   : suggest("a lower ", detail::listed({terms.rtol, terms.atol}, " and "));
}

HorizonWatch::HorizonWatch(const Model& model, const Request& request, const Plan& plan,
                           std::unique_ptr<Companion> companion, State start)
    : request_(request),
      course_(model, request),
      to_rounding_(plan.control == Control::rounding),
      may_jump_(model.may_jump),
      spacing_(model.natural_step / 4),
      least_per_step_(least_checkpoints_per_step(model, plan)),
      is_worth_a_thread_(request.digits > double_digits ||
                         model.variables.size() > most_variables_on_one_thread),
      companion_(std::move(companion)),
      judge_(model, 4 * least_push * std::pow(10.0, -double_digits)),

      turned_(model.variables.size()),
      horizon_(model.t0) {
  if (model.equations && !std::ranges::all_of(model.equations->columns(), &Equations::Column::conserved))
    outputs_ = model.equations->column_values<double>();
  std::vector<double> values(start.begin(), start.end());
  add_outputs(model.t0, values);
  for (const double value : values) newborns_.emplace_back(value == 0);
  if (!model.dae) judge_.add_sizes(values);  // else the start may be a guess
}

double HorizonWatch::blur(double t) const { return jump_blur * std::max(std::abs(t), course_.elapsed(t)); }

void HorizonWatch::add_rows(const Step<double>& step, std::vector<double>& times) {
  for (; next_row_ < request_.at.size() && !course_.is_before(step.t(), request_.at[next_row_].value());
       ++next_row_) {
    if (!to_rounding_ || may_jump_) times.push_back(request_.at[next_row_].value());
  }
  if (!may_jump_ || !request_.sample) return;
  // A jump ends a step, and a row between its time and the true one is wholly wrong.
  const double spacing = request_.sample->value();
  const double from = course_.elapsed(step.t_start()), to = course_.elapsed(step.t());
  for (const double row : {std::floor(from / spacing) + 1, std::floor(to / spacing)}) {
    if (row * spacing > from && row * spacing <= to)
      times.push_back(course_.after(course_.t0, row * spacing));
  }
}

bool HorizonWatch::is_long_run() const {
  return to_rounding_ && !may_jump_ &&
         steps_ > (is_worth_a_thread_ ? steps_of_a_long_run / 4 : steps_of_a_long_run);
}

bool HorizonWatch::is_leg_full() const {
  const std::size_t count = next_leg_.checkpoints.size();
  return count >= checkpoints_per_leg &&
         (!is_long_run() || next_leg_.steps >= std::min(steps_ / legs_so_far, steps_of_a_long_run) ||
          count * next_leg_.checkpoints[0].state.size() > most_numbers_in_a_leg);
}

void HorizonWatch::add(const Step<double>& step) {
  if (parted_) return;
  ++steps_;
  ++next_leg_.steps;
  if (next_leg_.stride == 0) {
    add_checkpoints(step);
  } else if (next_leg_.steps % next_leg_.stride == 0) {
    next_leg_.checkpoints.push_back({step.t(), {step.y().begin(), step.y().end()}});
  }
  if (is_leg_full()) start_leg();
}

void HorizonWatch::add_checkpoints(const Step<double>& step) {
  const double end = step.t();
  std::vector<double> times;
  add_rows(step, times);
  if (may_jump_) last_end_ = {end, {step.y().begin(), step.y().end()}};
  if (const double elapsed = course_.elapsed(end); elapsed >= next_elapsed_) {
    next_elapsed_ = elapsed + std::min(spacing_, widest_relative_spacing * elapsed);
    const double h = end - step.t_start();
    const double wanted =
        spacing_ > 0 && !to_rounding_ ? std::min(std::ceil(std::abs(h) / spacing_), most_per_step) : 1;
    const std::size_t count = std::max(static_cast<std::size_t>(wanted), least_per_step_);
    // Inside the step, as its end may be an event that the companion meets a moment sooner.
    for (std::size_t k = 0; k < count; ++k) {
      times.push_back(end - h * (static_cast<double>(k) + 0.5) / static_cast<double>(count));
    }
  }
  std::sort(times.begin(), times.end(), [&](double a, double b) { return course_.is_before(a, b); });
  for (const double t : times)
    next_leg_.checkpoints.push_back({t, to_rounding_ ? step.polynomial_at(t) : step.at(t)});
}

double HorizonWatch::finish(double t_final, State final_state) {
  const Checkpoint end{t_final, {final_state.begin(), final_state.end()}};
  next_leg_.checkpoints.push_back(last_end_.state.empty() ? end : Checkpoint{t_final, last_end_.state});
  start_leg();
  await_leg();
  if (!parted_ && horizon_ != t_final) {
    // An event may have ended the companion a moment sooner, or may act at the very end.
    const std::optional<Checkpoint> last =
        companion_->advance_to(course_.after(t_final, blur(t_final)), [](const Step<double>&) {});
    if (last) agrees(end, last->state, false);
  }
  for (const Newborn& newborn : newborns_) {
    const double t = newborn.right_until().value_or(horizon_);
    if (course_.is_before(t, horizon_)) horizon_ = t;
  }
  return horizon_;
}

void HorizonWatch::start_leg() {
  await_leg();
  if (parted_) return;
  // Rounding errors add up as the root of their number.
  const double strength =
      !is_long_run() ? 1
                     : std::sqrt(std::max(1.0, static_cast<double>(next_leg_.steps * least_per_step_) /
                                                   checkpoints_per_leg));
  if (steps_ >= 2 * noted_steps_) {
    noted_steps_ = steps_;
    older_gap_ = std::exchange(noted_gap_, widest_gap_);
  }
  const bool is_calm = widest_gap_ < narrow_gap && widest_gap_ <= calm_growth * older_gap_;
  const std::size_t stride = widest_gap_ < narrow_gap / longest_stride ? longest_stride : 1;
  Leg leg = std::exchange(next_leg_, {.stride = is_long_run() && is_calm ? stride : 0});
  leg_ = std::async(
      has_threads && (is_worth_a_thread_ || is_long_run()) ? std::launch::async : std::launch::deferred,
      [this, strength, leg = std::move(leg)] { return run_leg(leg, strength); });
}

void HorizonWatch::await_leg() {
  if (leg_.valid()) parted_ = !leg_.get();
}

bool HorizonWatch::run_leg(const Leg& leg, double strength) {
  const std::vector<Checkpoint>& checkpoints = leg.checkpoints;
  auto next = checkpoints.begin();
  while (next != checkpoints.end() && !course_.is_before(horizon_, next->t)) ++next;
  bool agreed = true;
  companion_->nudge(turned_, judge_, strength);
  stride_ = leg.stride;
  const double end = checkpoints.back().t;
  const std::optional<Checkpoint> reached = companion_->advance_to(end, [&](const Step<double>& step) {
    for (; agreed && next != checkpoints.end() && !course_.is_before(step.t(), next->t); ++next) {
      const double from_an_end = std::min(std::abs(next->t - step.t_start()), std::abs(step.t() - next->t));
      const bool is_beside_jump = may_jump_ && from_an_end <= blur(next->t);
      agreed = agrees(*next, step.polynomial_at(next->t), is_beside_jump) || is_beside_jump;
    }
    // The companion may be about to jump, a moment before the main run would.
    if (agreed && may_jump_ && next != checkpoints.end() && std::abs(next->t - step.t()) <= blur(next->t) &&
        agrees(*next, {step.y().begin(), step.y().end()}, true)) {
      ++next;
    }
  });
  return agreed && reached && course_.direction * (end - reached->t) <= early_end * course_.elapsed(end);
}

void HorizonWatch::add_outputs(double t, std::vector<double>& values) {
  if (!outputs_) return;
  values.resize(judge_.size());
  const State state = State(values).first(turned_.size());
  outputs_({t, state, state}, std::span(values).subspan(state.size()));
}

bool HorizonWatch::agrees(const Checkpoint& checkpoint, std::vector<double> truth, bool is_beside_jump) {
  for (std::size_t i = 0; i < truth.size(); ++i) truth[i] += turned_[i];
  std::vector<double> values = outputs_ ? checkpoint.state : std::vector<double>();
  add_outputs(checkpoint.t, truth);
  add_outputs(checkpoint.t, values);
  const double gap = judge_.difference(truth, outputs_ ? values : checkpoint.state, checkpoint.t);
  widest_gap_ = std::max(widest_gap_, gap);
  if ((gap > largest_gap && is_beside_jump) || gap * static_cast<double>(stride_) > largest_sparse_gap)
    return false;
  bool may_recover = true;
  for (std::size_t i = 0; i < truth.size(); ++i)
    may_recover &=
        newborns_[i].add(horizon_, truth[i], judge_.peak(i), judge_.gap(i), largest_gap * judge_.scale(i));
  if (may_recover) horizon_ = checkpoint.t;
  return may_recover;
}

}  // namespace odes::simulation
