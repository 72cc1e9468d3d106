#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <odes/detail/events/departure.hpp>
#include <odes/detail/events/pile_up.hpp>
#include <odes/detail/events/roots.hpp>
#include <odes/detail/loop/current_step.hpp>
#include <odes/solution.hpp>

namespace odes::detail {

/// Finds the events of each step, and ends the step at the first that acts or stops the run.
template <Real T>
class EventFinder {
 public:
  EventFinder(const Task<T>& task, Record<T>& record) : task_(task), record_(record) {
    for (const std::vector<Event<T>>* events : {&task.options.events, &task.problem.events}) {
      for (const Event<T>& event : *events) watches_.push_back({.event = &event, .which = watches_.size()});
    }
    if (task.equations == nullptr) return;
    for (const Event<T>& event : task.equations->switches()) {
      watches_.push_back({.event = &event, .which = watches_.size(), .is_switch = true});
    }
    for (Watch& watch : watches_) watch.bounded = task.equations->watch_of(*watch.event);
  }

  /// At each start and restart. A g that has jumped across zero keeps its old sign, and so fires at once.
  Outcome start(const Point<T>& point) {
    for (Watch& watch : watches_) {
      const T g = value(watch, point);
      if (std::exchange(watch.fresh, false) || watch.is_switch || watch.on_root ||
          sign_of(g) * sign_of(watch.g) >= 0)
        watch.g = g;
    }
    return std::exchange(failure_, {});
  }

  /// The caller has replaced the state, which is no event.
  void state_was_set(const Point<T>& point) {
    for (Watch& watch : watches_) watch.fresh = true;
    check_still_on_roots(point);
  }

  /// The lookout, if any, must have seen the step.
  /// The status is `stopped` if an event ends the run. The step is taken back if it sinks through a root.
  Outcome search(CurrentStep<T>& step) {
    if (watches_.empty()) return {};
    hits_.clear();
    roots_.clear();
    search_end_ = step.t();
    for (Watch& watch : watches_) find_roots(watch, step);
    std::sort(roots_.begin(), roots_.end(), [&](const Root& a, const Root& b) {
      return a.t == b.t ? a.which < b.which : task_.is_before(a.t, b.t);
    });

    Outcome failure = std::exchange(failure_, {});
    if (failure.status == Status::chattering) step.cut(step.t_start());
    for (const Root& root : roots_) {
      if (!failure.ok() && task_.is_before(failure_time_, root.t)) break;
      if (root.fires && interrupts(watches_[root.which])) return interrupt(step, root);
      pass(root, step.point_at(root.t));
    }
    return failure;
  }

  /// Whether the step ended at switches, or at events with actions.
  [[nodiscard]] bool must_act() const {
    return std::any_of(hits_.begin(), hits_.end(),
                       [](const Watch* watch) { return watch->is_switch || watch->event->action; });
  }

  [[nodiscard]] bool hit_only_switches() const {
    return std::ranges::all_of(hits_, [](const Watch* watch) {
      return watch->is_switch || !(watch->event->action || stops_at(*watch, watch->count));
    });
  }

  /// Whether a g that ends a step has changed its sign by this point.
  [[nodiscard]] bool would_interrupt(const Point<T>& point, bool counting_switches) const {
    return std::ranges::any_of(watches_, [&](const Watch& watch) {
      return interrupts(watch) && (counting_switches || !watch.is_switch) && watch.g != 0 &&
             sign_of(watch.g) * watch.event->g(task_.confined(point.t), point.unwrapped) <= 0;
    });
  }

  /// Runs those actions, in the order of the events.
  Outcome act(CurrentStep<T>& step) {
    state_ = step.end().unwrapped;
    for (const Watch* watch : hits_) {
      if (watch->event->action) watch->event->action(step.t(), state_);
      if (all_finite<T>(state_)) continue;
      return {Status::non_finite,
              "the action of " + name(*watch) + " gave NaN or infinity at t = " + show(step.t()),
              Remedy::check_equations,
              "check that it is defined there",
              line(*watch),
              first_non_finite<T>(state_)};
    }
    step.assign(state_);
    check_still_on_roots(step.end());
    return {};
  }

  [[nodiscard]] bool has_muted_switch() const { return std::ranges::any_of(watches_, &Watch::is_muted); }

  /// Whether the path has yet to leave a root on which it restarted.
  [[nodiscard]] bool is_on_a_root() const {
    return std::any_of(watches_.begin(), watches_.end(), [](const Watch& watch) { return watch.on_root; });
  }

  /// For the step after a restart.
  [[nodiscard]] T longest_next_step() const {
    T longest = infinity<T>();
    for (const Watch* watch : hits_) longest = std::min(longest, watch->pauses.longest_step());
    return longest;
  }

 private:
  struct Watch {
    const Event<T>* event;
    std::size_t which;
    /// A switch of the equations restarts the run, on its other branch, and is not recorded.
    bool is_switch = false;
    /// Whether it is a switch that only noise crosses.
    bool is_muted = false;
    /// Its number with the lookout.
    std::optional<std::size_t> bounded{};
    T g = 0;                     // where the run stands
    bool has_only_sign = false;  // as bounds have spared finding it
    int side = 0;                // the sign of g, as far as the step's roots have been passed
    bool fresh = true;
    std::uint64_t count = 0;
    T last_root = infinity<T>();
    /// Whether the run has restarted on a root of g and not yet left it; see departure.hpp.
    bool on_root = false;
    T approach = 0;
    ShrinkingPauses<T> pauses{};
  };

  struct Root {
    std::size_t which;
    T t;
    T slope;  // of g, per unit of elapsed time
    bool fires;
  };

  /// In the model's text, or 0. The options' own events come before those of the text.
  [[nodiscard]] std::size_t line(const Watch& watch) const {
    const std::size_t others = task_.options.events.size();
    return task_.equations == nullptr || watch.which < others
               ? 0
               : task_.equations->line_of_event(watch.which - others);
  }

  [[nodiscard]] std::string name(const Watch& watch) const {
    if (watch.is_switch) return "a switch";
    return line(watch) > 0 ? "the event on line " + std::to_string(line(watch))
                           : "event " + std::to_string(watch.which);
  }

  static bool stops_at(const Watch& watch, std::uint64_t count) {
    return watch.event->stop_after != 0 && count % watch.event->stop_after == 0;
  }
  static bool interrupts(const Watch& watch) {
    return watch.is_switch || watch.event->action || stops_at(watch, watch.count + 1);
  }
  bool fires(const Watch& watch, int from_side, CurrentStep<T>& step, const T& t) const {
    const Event<T>& event = *watch.event;
    return event.direction != (from_side < 0 ? Direction::falling : Direction::rising) &&
           (!event.only_if || event.only_if(task_.confined(t), step.point_at(t).unwrapped));
  }

  void pass(const Root& root, const Point<T>& point) {
    Watch& watch = watches_[root.which];
    watch.side = sign_of(root.slope);
    watch.last_root = root.t;
    if (!root.fires || watch.is_switch) return;
    ++watch.count;
    record_.events.push_back({root.which, point.t, point.unwrapped});
  }

  /// Ends the step at a root. Every other g that has crossed in the state there fires with it.
  Outcome interrupt(CurrentStep<T>& step, const Root& first) {
    const T h = step.t() - step.t_start();
    step.cut(first.t);
    Outcome outcome;
    for (Watch& watch : watches_) {
      watch.g = value(watch, step.end());
      const bool just_passed = abs(watch.last_root - first.t) <= 16 * shortest_step(first.t);
      const bool crossed =
          watch.side != 0 && isfinite(watch.g) && sign_of(watch.g) != watch.side && !just_passed;
      if (watch.which != first.which && !crossed) continue;
      const Root root = watch.which == first.which ? first : next_root(watch, step);
      pass(root, step.end());
      if (!root.fires) continue;
      hits_.push_back(&watch);
      if (watch.is_switch) continue;
      watch.on_root = true;
      watch.approach = root.slope;
      watch.pauses.add(first.t);
      if (watch.pauses.have_vanished()) {
        outcome =
            chattering("the hits of " + name(watch) + " pile up", static_cast<double>(first.t), line(watch));
      } else if (stops_at(watch, watch.count) && outcome.status == Status::success) {
        outcome = {Status::stopped, name(watch) + " stopped the run at t = " + show(first.t)};
      }
    }
    if (!instant_hits_.add(first.t, h)) return outcome;
    Watch& watch = watches_[first.which];
    if (watch.is_switch && task_.equations->release_branches(first.t, step.y())) {
      watch.is_muted = true;
      instant_hits_ = {};
      return outcome;
    }
    return chattering(
        watch.is_switch ? "the path slides along a switch" : name(watch) + " fires without pause",
        static_cast<double>(first.t), line(watch));
  }

  /// The root that the watch has reached at the step's end, a little before the scan placed it.
  [[nodiscard]] Root next_root(const Watch& watch, CurrentStep<T>& step) const {
    const T t = step.t();
    const auto found = std::find_if(roots_.begin(), roots_.end(), [&](const Root& root) {
      return root.which == watch.which && !task_.is_before(root.t, t);
    });
    const T slope = found != roots_.end() ? found->slope : T(-watch.side * std::numeric_limits<T>::min());
    return {watch.which, t, slope, fires(watch, watch.side, step, t)};
  }

  /// A new state that takes g away from its root is no event of that g.
  void check_still_on_roots(const Point<T>& point) {
    for (Watch& watch : watches_) {
      if (!watch.on_root || abs(value(watch, point)) <= 2 * abs(watch.g)) continue;
      watch.on_root = false;
      watch.fresh = true;
    }
  }

  /// Keeps the earliest failure.
  void fail(const T& t, Outcome failure) {
    if (!failure_.ok() && !task_.is_before(t, failure_time_)) return;
    failure_ = std::move(failure);
    failure_time_ = t;
  }

  T value(const Watch& watch, const Point<T>& point) {
    T g = watch.event->g(task_.confined(point.t), point.unwrapped);
    if (!(isfinite(g) && all_finite<T>(point.unwrapped))) {
      fail(point.t,
           {Status::non_finite, "g of " + name(watch) + " is NaN or infinite at t = " + show(point.t),
            Remedy::check_equations, "check that it is defined along the whole path", line(watch)});
    }
    return g;
  }

  /// Moves `first` to where the path has left the root on which it restarted, if it does so by `last`.
  template <class G>
  bool leave_root(Watch& watch, G& g, Sample<T>& first, const Sample<T>& last) {
    using Kind = typename Departure<T>::Kind;
    const Departure<T> departure = find_departure(g, first, last, std::exchange(watch.approach, T(0)));
    if (departure.kind == Kind::sinks) {
      fail(first.t,
           chattering("the path comes to rest on the root of " + name(watch) + ", and would sink through it,",
                      static_cast<double>(first.t), line(watch)));
    }
    if (departure.kind != Kind::leaves) return false;
    watch.on_root = false;
    first = departure.first;
    return true;
  }

  /// Notes the root between neighbouring samples, if there is one. Returns whether later ones matter.
  template <class G>
  bool look_between(const Watch& watch, CurrentStep<T>& step, G& g, const Sample<T>& a, const Sample<T>& b) {
    if (!isfinite(b.g)) return false;
    // Reaching zero counts as the change, and leaving it does not, so that each root fires once.
    if (a.g != 0 && sign_of(b.g) != sign_of(a.g)) {
      const T t = locate_root(g, a, b);
      roots_.push_back({watch.which, t, (b.g - a.g) / abs(b.t - a.t), fires(watch, sign_of(a.g), step, t)});
      if (roots_.back().fires && interrupts(watch) && task_.is_before(t, search_end_)) search_end_ = t;
    }
    return task_.is_before(b.t, search_end_);
  }

  void find_roots(Watch& watch, CurrentStep<T>& step) {
    watch.side = watch.on_root || watch.is_muted ? 0 : sign_of(watch.g);
    if (watch.is_muted) return;
    if (watch.bounded && watch.side != 0 && task_.equations->lookout().side(*watch.bounded) == watch.side) {
      watch.has_only_sign = true;
      return;
    }
    if (std::exchange(watch.has_only_sign, false)) {
      if (const T g = value(watch, step.start()); sign_of(g) == watch.side) watch.g = g;
    }
    auto g = [&](const T& t) { return value(watch, step.point_at(t)); };
    Sample<T> first{step.t_start(), watch.g};
    const Sample<T> last{step.t(), watch.event->g(task_.confined(step.t()), step.y())};
    watch.g = last.g;
    const auto visit = [&](double theta) {
      const T t = step.time_at(theta);
      if (t == first.t) return true;
      const Sample<T> next{t, theta == 1 && isfinite(last.g) ? last.g : g(t)};
      if (!isfinite(next.g)) {
        scan(watch, step, g, first, next);
        return false;
      }
      if (watch.on_root && !leave_root(watch, g, first, next)) return failure_.ok();
      if (watch.side == 0) watch.side = sign_of(first.g);
      return look_between(watch, step, g, std::exchange(first, next), next);
    };
    if (!watch.bounded || !task_.equations->lookout().split(*watch.bounded, visit))
      scan(watch, step, g, first, {last.t, value(watch, step.end())});
  }

  /// For want of bounds, g is sampled.
  template <class G>
  void scan(Watch& watch, CurrentStep<T>& step, G& g, Sample<T> first, const Sample<T>& last) {
    if ((watch.on_root && !leave_root(watch, g, first, last)) || first.t == last.t) return;
    if (watch.side == 0) watch.side = sign_of(first.g);

    // Most steps are cleared by the polynomial alone. One that comes near zero is looked at accurately.
    auto sketch = [&](const T& t) { return watch.event->g(task_.confined(t), step.sketch_at(t).unwrapped); };
    RootScan(sketch, first, last, samples_);
    const T margin = abs(last.g - first.g) / 16;
    const auto is_clear = [&](const Sample<T>& sample) { return watch.side * sample.g > margin; };
    if (std::all_of(samples_.begin(), samples_.end(), is_clear)) return;

    if (RootScan(g, first, last, samples_).overwhelmed()) {
      return fail(first.t, {Status::too_many_steps,
                            "g of " + name(watch) +
                                " swings too often to follow in the step that starts at t = " + show(first.t),
                            Remedy::shorter_step,
                            either({suggest("shorten the steps with ", task_.terms().max_step),
                                    "check that g is more than rounding error"}),
                            line(watch)});
    }
    for (const Sample<T>& sample : samples_) {
      if (!look_between(watch, step, g, std::exchange(first, sample), sample)) break;
    }
  }

  const Task<T>& task_;
  Record<T>& record_;
  std::vector<Watch> watches_;
  std::vector<Watch*> hits_;  // of the events that ended the last step
  std::vector<Sample<T>> samples_;
  std::vector<Root> roots_;
  T search_end_ = 0;  // the first root so far that ends the step
  std::vector<T> state_;
  InstantHits<T> instant_hits_;
  Outcome failure_;
  T failure_time_ = 0;
};

}  // namespace odes::detail
