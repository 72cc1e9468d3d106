#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/events/event_finder.hpp>
#include <odes/detail/limits.hpp>
#include <odes/detail/loop/adaptive_controller.hpp>
#include <odes/detail/loop/breakpoints.hpp>
#include <odes/detail/loop/culprit.hpp>
#include <odes/detail/loop/current_step.hpp>
#include <odes/detail/loop/first_step.hpp>
#include <odes/detail/loop/fixed_controller.hpp>
#include <odes/detail/loop/own_sizes.hpp>
#include <odes/detail/loop/row_saver.hpp>
#include <odes/detail/loop/stall_watch.hpp>
#include <odes/detail/loop/tangent.hpp>
#include <odes/detail/recipe.hpp>
#include <odes/solution.hpp>

namespace odes::detail {

/// The one loop of every method: the stepper attempts, the controller judges, and the rest look on.
///
/// A start or restart waits for the next step, as only then is it known how far ahead f may be called.
template <Real T>
class TimeLoop {
 public:
  TimeLoop(const Problem<T>& problem, const Options<T>& options, const Recipe<T>& recipe)
      : linked_(problem),
        task_{linked_.problem(), options, recipe.traits, linked_.equations()},
        options_(options),
        stepper_(recipe.make(task_)),
        step_(problem, *stepper_),
        breakpoints_(task_),
        rows_(task_, record_),
        events_(task_, record_),
        stall_(task_),
        last_allowed_step_(step_limit(options)) {
    if (options.own_atol) sizes_.emplace(task_);
  }

  bool step() {
    const std::uint64_t before = task_.stats.accepted;
    while (task_.stats.accepted == before && is_running()) move_towards(task_.problem.t_end);
    return task_.stats.accepted != before && record_.outcome.ok();
  }

  [[nodiscard]] bool can_aim_at(const T& t) const {
    return t == step_.t() || task_.is_before(step_.t(), t) || is_rounding_from(step_.t(), t);
  }

  bool advance_to(const T& t) {
    if (!options_.max_steps) last_allowed_step_ = task_.stats.accepted + step_limit(options_);
    const T& target = task_.is_before(t, task_.problem.t_end) ? t : task_.problem.t_end;
    while (is_running() && (task_.is_before(step_.t(), target) || target == task_.problem.t_end)) {
      move_towards(target);
    }
    if (record_.outcome.status == Status::success && is_rounding_from(step_.t(), t)) step_.skip_to(t);
    return step_.t() == t && record_.outcome.ok();
  }

  void set_state(std::span<const T> y) {
    step_.assign(y);
    if (started_) events_.state_was_set(step_.end());
    record_.outcome = {};
    ended_ = false;
    must_restart_ = state_was_set_ = true;
    stall_.reset(step_.t());
    settle();
    if (started_ && is_running() && !task_.is_before(step_.t(), task_.problem.t_end)) reach_end();
  }

  /// Makes a DAE's state consistent without looking ahead in time.
  void settle() {
    if (task_.problem.mass.is_identity()) return;
    breakpoints_.look_back_from(step_.t());
    start_stepper(breakpoints_.piece_start());
  }

  [[nodiscard]] const Step<T>& last_step() const { return step_; }
  [[nodiscard]] std::size_t last_degree() const { return step_.degree(); }
  [[nodiscard]] const Stats& stats() const { return task_.stats; }
  [[nodiscard]] Record<T>& record() { return record_; }

  /// The record, with where the run stands.
  [[nodiscard]] Record<T> completed(Record<T> record) const {
    record.stats = task_.stats;
    record.t_final = step_.t();
    record.y_final.assign(step_.y().begin(), step_.y().end());
    record.y_final_reduced.assign(step_.y_reduced().begin(), step_.y_reduced().end());
    return record;
  }

 private:
  [[nodiscard]] bool is_running() const { return !ended_; }

  static bool is_rounding_from(const T& t, const T& other) { return abs(other - t) <= 4 * shortest_step(t); }

  /// Returns whether the run goes on.
  bool unless_ended_by(Outcome outcome) {
    if (!outcome.note.empty()) record_.outcome.note = outcome.note;
    if (outcome.status != Status::success) end(std::move(outcome));
    return is_running();
  }

  void end(Outcome outcome) {
    outcome.note = std::move(record_.outcome.note);
    record_.outcome = std::move(outcome);
    ended_ = true;
  }

  void reach_end() {
    const bool empty = task_.problem.t0 == task_.problem.t_end;
    end({Status::success, empty ? "the span is empty" : "reached t = " + show(step_.t())});
  }

  [[nodiscard]] const T& limit_before(const T& target) const {
    return task_.is_before(breakpoints_.next(), target) ? breakpoints_.next() : target;
  }

  /// Takes one step at most.
  void move_towards(const T& target) {
    if (!skip_to(target)) {
      if (must_restart_ && !restart(target)) return;
      const T limit = limit_before(target);
      if (step_.t() != limit && !skip_to(limit) && !(take_tame_step(limit) && report_step(target))) return;
    }
    if (!task_.is_before(step_.t(), breakpoints_.next())) must_restart_ = true;
    if (step_.t() == task_.problem.t_end) reach_end();
  }

  /// A time that only rounding sets apart from the present one is reached without a step.
  bool skip_to(const T& t) {
    if (task_.stats.accepted == 0 || !(abs(t - step_.t()) <= shortest_step(step_.t()))) return false;
    step_.skip_to(t);
    rows_.catch_up(step_.end());
    return true;
  }

  bool start_stepper(const T& reach) {
    const Start<T> start{reach, started_ || state_was_set_};
    if (task_.equations == nullptr) return unless_ended_by(stepper_->start(step_.end(), start));

    // A DAE's algebraic variables and the branches of its switches depend on each other.
    constexpr int most_rounds = 16;
    const T& t = task_.confined(step_.end().t);
    task_.equations->choose_branches(t, step_.y());
    if (!unless_ended_by(task_.equations->check_tables(t, step_.y()))) return false;
    if (!started_ && !unless_ended_by(task_.equations->check_mass_matrices(t, step_.y(), false)))
      return false;
    for (int round = 0; round < most_rounds; ++round) {
      if (sizes_) sizes_->start(step_.end());
      if (!unless_ended_by(stepper_->start(step_.end(), start))) return false;
      if (task_.problem.mass.is_identity() || !task_.equations->choose_branches(t, step_.y())) return true;
    }
    return unless_ended_by(
        chattering("no branch of a switch agrees with the algebraic variables", static_cast<double>(t)));
  }

  bool restart(const T& target) {
    must_restart_ = false;
    breakpoints_.start_at(step_.t());
    start_stepper(limit_before(target));
    if (record_.outcome.status == Status::inconsistent_start) return false;
    if (!std::exchange(started_, true)) rows_.catch_up(step_);
    if (options_.dense) record_.path.start(step_.t(), step_.y());
    if (controller_) controller_->restart(events_.longest_next_step());
    return is_running() && unless_ended_by(events_.start(step_.end()));
  }

  /// Takes back a step in which a pulse, a barrier or a pole may hide, and takes a shorter one.
  bool take_tame_step(const T& limit) {
    land_early(limit);
    while (take_step(limit)) {
      if (task_.equations == nullptr || !task_.equations->lookout().has_work() || stepper_->is_known_tame())
        return true;
      Lookout& lookout = task_.equations->lookout();
      step_.show_to(lookout);
      const TamePart tame = options_.fixed_step || step_.has_coasted() ? TamePart{} : lookout.tame_part();
      const T start = step_.t_start(), length = abs(step_.t() - start);
      const bool is_shortest =
          length <= (tame.landing.empty() ? 2 : last_digits_of_an_instant) * shortest_step(start);
      if (tame.theta == 1 || (is_shortest && !tame.pole)) return true;
      step_.cut(start);
      --task_.stats.accepted;
      ++task_.stats.rejected;
      if (is_shortest) {
        if (!get_past(tame, limit)) return end_at_pole(tame.pole.value_or(0));
      } else if (unless_ended_by(stepper_->start(step_.end(), {limit, true}))) {
        controller_->restart(length * T(std::min(tame.theta, 0.98)));
      } else {
        break;
      }
    }
    return false;
  }

  /// Steps that are nearly as short as t can show would blunder about beside a pole that repels the path.
  void land_early(const T& limit) {
    const T last_length = abs(step_.t() - step_.t_start());
    if (task_.equations == nullptr || last_length > last_digits_of_an_instant * shortest_step(step_.t()))
      return;
    const std::optional<Tangent<T>> tangent = harmless_tangent(task_, step_.end(), limit);
    const std::optional<TamePart> ahead = tangent ? look_along(*tangent) : std::nullopt;
    if (ahead && !ahead->landing.empty()) get_past(*ahead, limit);
  }

  /// Something happens here in less time than t can show. If a pole repels the path, it lands beside that; in
  /// any case an implicit method may get on. Returns false if that is of no use, or has been tried.
  bool get_past(const TamePart& tame, const T& limit) {
    if ((tame.pole && tame.landing.empty()) || std::exchange(stuck_at_, step_.t()) == step_.t()) return false;
    if (tame.pole) step_.assign(std::vector<T>(tame.landing.begin(), tame.landing.end()));
    controller_->restart(shortest_step(step_.t()));
    return stepper_->start(step_.end(), {.reach = limit, .again = true, .is_stiff = true}).ok();
  }

  bool take_step(const T& limit) {
    if (task_.stats.accepted >= last_allowed_step_) return unless_ended_by(failure(Status::too_many_steps));
    if (!controller_) controller_ = make_controller(limit);
    if (rest_until(limit)) return true;
    if (const std::optional<T> length = stepper_->foresee(step_.end())) controller_->adopt(*length);
    for (;; ++task_.stats.rejected) {
      const Stride<T> stride = controller_->propose(step_.t(), limit);
      if (!isfinite(stride.t_end) || rows_.overflows(abs(stride.t_end - task_.problem.t0))) {
        return unless_ended_by({Status::too_many_steps,
                                "nothing had ended the endless run by t = " + show(step_.t()),
                                Remedy::correct_input,
                                words({"check the terminal event, or give a finite ", task_.terms().t_end})});
      }
      if (sizes_) sizes_->prepare(step_.end(), stepper_->needs_noise() ? stride.h : T(0));
      const Attempt attempt = step_.attempt(stride);
      const Verdict verdict = controller_->judge(step_.t(), attempt);
      if (verdict == Verdict::accept) break;
      if (verdict == Verdict::give_up) {
        if (const std::optional<Tangent<T>> tangent = harmless_tangent(task_, step_.end(), limit)) {
          const std::optional<TamePart> ahead = look_along(*tangent);
          // Where f ends just at an event, as sqrt(h) does at h < 0, no step can pass the event to find it.
          if (events_.would_interrupt(tangent->end, !ahead || !ahead->pole))
            return coast(tangent->end.t, tangent->slope);
          if (ahead && get_past(*ahead, limit)) continue;
          if (ahead && ahead->pole) return end_at_pole(*ahead->pole);
        }
        return unless_ended_by(
            failure(attempt.status == Status::success ? Status::step_too_small : attempt.status));
      }
    }
    ++task_.stats.accepted;
    step_.accept();
    return true;
  }

  /// A stiff model at rest has only rounding errors for its f. Long steps would add them up, and Newton's
  /// matrix would turn singular, so the state is kept as it is.
  bool rest_until(const T& limit) {
    if (!sizes_ || !stepper_->allows_for_noise() || options_.fixed_step || !isfinite(limit)) return false;
    if (!sizes_->rests_until(step_.end(), limit)) return false;
    const T longest = options_.max_step.value_or(infinity<T>());
    return coast(abs(limit - step_.t()) <= longest ? limit : T(step_.t() + task_.direction() * longest),
                 std::vector<T>(task_.size(), T(0)));
  }

  bool coast(const T& t, std::vector<T> slope) {
    step_.coast(t, std::move(slope));
    ++task_.stats.accepted;
    return must_restart_ = true;
  }

  std::optional<TamePart> look_along(const Tangent<T>& tangent) {
    if (task_.equations == nullptr || !task_.equations->lookout().has_work()) return {};
    step_.coast(tangent.end.t, tangent.slope);
    step_.show_to(task_.equations->lookout());
    step_.cut(step_.t_start());
    return task_.equations->lookout().tame_part();
  }

  bool end_at_pole(std::size_t entry) {
    return unless_ended_by(task_.blaming(entry, pole(static_cast<double>(step_.t()))));
  }

  /// Shows the step to the events, the rows and the observer, and then lets the events act.
  bool report_step(const T& target) {
    Outcome outcome = events_.search(step_);
    if (step_.t() == step_.t_start()) return unless_ended_by(std::move(outcome));  // the step was taken back
    if (!rows_.catch_up(step_) || (options_.dense && !extend_path())) outcome = failure(Status::non_finite);
    if (outcome.ok() && options_.observer && options_.observer(step_) == Action::stop &&
        outcome.status == Status::success) {
      outcome = {Status::stopped, "the observer stopped the run at t = " + show(step_.t())};
    }
    if (outcome.status == Status::stopped) rows_.stop_at(step_.end());
    if (outcome.status == Status::success && !options_.fixed_step && stall_.is_due()) {
      outcome = stall_.look(*stepper_, step_.start(), step_.end(), target,
                            last_allowed_step_ - task_.stats.accepted, events_.has_muted_switch());
    }
    if (outcome.ok() && events_.must_act() && !act(target, outcome.status == Status::stopped)) return false;
    return outcome.status == Status::success || unless_ended_by(std::move(outcome));
  }

  bool act(const T& target, bool stopping) {
    stall_.count_action();
    if (events_.hit_only_switches() && !unless_ended_by(task_.equations->check_jumps(step_.t(), step_.y())))
      return false;
    if (!unless_ended_by(events_.act(step_))) return false;
    must_restart_ = true;
    if (task_.problem.mass.is_identity()) return true;
    if (!stopping && step_.t() != target) return restart(target);
    settle();
    return is_running();
  }

  bool extend_path() {
    bool finite = true;
    record_.path.extend(step_.t(), step_.degree(), [&](const T& fraction) {
      const std::span<const T> y = step_.point_at_fraction(fraction).unwrapped;
      finite = finite && all_finite(y);
      return y;
    });
    return finite;
  }

  std::unique_ptr<Controller<T>> make_controller(const T& reach) {
    if (options_.fixed_step) return std::make_unique<FixedController<T>>(task_, *options_.fixed_step);
    // The usual guess has a unit of time in its constants.
    const T first_step = options_.first_step                    ? *options_.first_step
                         : sizes_ && task_.highest_index() == 1 ? sizes_->quick_time()
                                                                : guess_first_step(task_, step_.end(), reach);
    return std::make_unique<AdaptiveController<T>>(task_, step_.t(), first_step);
  }

  Outcome failure(Status status) {
    if (task_.equations != nullptr && status != Status::too_many_steps) {
      Outcome singular = task_.equations->check_mass_matrices(step_.t(), step_.y(), true);
      if (!singular.ok()) return singular;
    }
    // An implicit method finds no step across a jump that the path would slide along.
    const bool collapsed = status == Status::no_convergence || status == Status::step_too_small;
    if (collapsed && task_.stats.accepted > 0 && stall_.is_at_jump(step_.start(), step_.end())) {
      return stall_.chatter(step_.t());
    }
    Outcome outcome = stepping_failure(status, static_cast<double>(step_.t()),
                                       options_.fixed_step.has_value(), task_.terms());
    outcome = with_culprit(task_, step_.end(), outcome);
    stepper_->diagnose(outcome);
    return outcome;
  }

  LinkedProblem<T> linked_;
  Task<T> task_;
  const Options<T>& options_;
  std::unique_ptr<Stepper<T>> stepper_;
  std::unique_ptr<Controller<T>> controller_;
  Record<T> record_;
  CurrentStep<T> step_;
  Breakpoints<T> breakpoints_;
  RowSaver<T> rows_;
  EventFinder<T> events_;
  StallWatch<T> stall_;
  std::optional<OwnSizes<T>> sizes_;
  std::uint64_t last_allowed_step_;
  T stuck_at_ = not_a_number<T>();
  bool started_ = false;
  bool state_was_set_ = false;
  bool must_restart_ = true;
  bool ended_ = false;
};

}  // namespace odes::detail
