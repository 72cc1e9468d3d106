#include <algorithm>
#include <cmath>
#include <vector>

#include <odes/analysis/jumps.hpp>

namespace odes::analysis {
namespace {

std::vector<equations::Id> watched_part(const equations::CompiledModel& model, std::size_t first,
                                        std::size_t count) {
  return {model.watched.data() + first, model.watched.data() + first + count};
}

/// Those of the events, and then each switch in them, followed by its operand.
std::vector<equations::Id> margins_of(const equations::CompiledModel& model) {
  const equations::Graph& g = model.system.graph;
  std::vector<equations::Id> margins = watched_part(model, 0, model.system.events.size());
  for (const equations::Id id : g.reachable(margins)) {
    if (is_switch(g.op(id))) margins.insert(margins.end(), {id, g.operand(id)});
  }
  return margins;
}

}  // namespace

Jumps::Jumps(const equations::CompiledModel& model)
    : system_(model.system),
      f_(model, system_.f()),
      switches_(model, system_.switches),
      operands_(model, watched_part(model, system_.events.size(), system_.switches.size())),
      margins_(model, margins_of(model)) {
  for (const equations::System::Event& event : system_.events) actions_.emplace_back(model, event.values);
}

void Jumps::start(Values open_values, double t, Values y) {
  for (Tangent* const part : {&f_, &switches_, &operands_, &margins_}) part->set(open_values);
  for (Tangent& action : actions_) action.set(open_values);
  t_ = t;
  y_.assign(y.data(), y.data() + system_.states.size());
  branches_ = branches_here();
  hits_ = 0;
  delayed_at_.reset();
}

Vector Jumps::branches_here() {
  Vector branches = switches_.values(t_, y_);
  for (double& branch : branches) branch = std::isfinite(branch) ? branch : 0;
  return branches;
}

Vector Jumps::state_before(double time) const {
  Vector y = first_y_;
  for (std::size_t i = 0; i < y.size(); ++i) y[i] -= time * first_slope_[i];
  return y;
}

bool Jumps::find_delays(Tangent& margins, std::size_t k, double back, const double* branches,
                        bool must_be_root) {
  constexpr double instants_to_a_root = 1000;
  const std::size_t n = y_.size();
  const Vector y = state_before(back);
  const double t = t_ - back, rate = margins.changes(t, y, 1, first_slope_, Tangent::no_name, branches)[k];
  if (rate == 0 || (must_be_root &&
                    !(std::abs(margins.values(t, y)[k]) <= instants_to_a_root * std::abs(rate * instant_))))
    return false;
  delays_.resize(variations_.size() / n);
  for (std::size_t d = 0; d < delays_.size(); ++d)
    delays_[d] = -margins.changes(t, y, 0, Values(first_variations_).subspan(d * n), d, branches)[k] / rate;
  delayed_at_ = t_;
  return true;
}

bool Jumps::find_delays_of_event(std::size_t event) {
  // A margin of several comparisons is flat where one of them is exactly 0, but not an instant before.
  if (find_delays(margins_, event, 0, nullptr, true) || find_delays(margins_, event, instant_, nullptr, true))
    return true;
  // It has leapt across 0, with the last jump or with a switch of its own, as in mod(t, 8) < 1.
  if (delayed_at_ &&
      std::abs(t_ - *delayed_at_) <= std::max(std::abs(instant_), 64 * detail::shortest_step(t_)))
    return true;
  const Vector before = margins_.values(t_ - instant_, state_before(instant_)),
               now = margins_.values(t_, first_y_);
  for (std::size_t k = system_.events.size(); k < now.size(); k += 2) {
    if (before[k] != now[k]) return find_delays(margins_, k + 1, instant_, nullptr, false);
  }
  return false;
}

void Jumps::shift(Values rate, double sign) {
  for (std::size_t j = 0; j < variations_.size(); ++j)
    variations_[j] += sign * rate[j % rate.size()] * delays_[j / rate.size()];
}

bool Jumps::cross_switches() {
  const Vector held = branches_, next = branches_here(), operands = operands_.values(t_, y_, held.data());
  Vector before = first_slope_;
  for (std::size_t k = 0; k < held.size(); ++k) {
    if (next[k] == held[k]) continue;
    // One whose operand has not crossed on the old branches follows an inner one, and shares its delays.
    const bool has_crossed = compute(system_.graph.op(system_.switches[k]), operands[k], 0.0) == next[k];
    const bool is_timed = has_crossed ? find_delays(operands_, k, 0, held.data(), false) : delayed_at_ == t_;
    branches_[k] = next[k];
    const Vector after = slope();
    if (after == before || !detail::all_finite<double>(after)) continue;
    if (!is_timed) return false;
    for (std::size_t i = 0; i < after.size(); ++i) before[i] -= after[i];
    shift(before, 1);
    before = after;
  }
  return true;
}

bool Jumps::act(std::size_t event) {
  if (!find_delays_of_event(event)) return false;
  const std::vector<std::size_t>& changed = system_.events[event].changed;
  const auto assign = [&](const Vector& values, double* to) {
    for (std::size_t j = 0; j < changed.size(); ++j) to[changed[j]] = values[j];
  };
  shift(slope(), 1);
  for (std::size_t d = 0; d < delays_.size(); ++d) {
    double* const variation = &variations_[d * y_.size()];
    assign(actions_[event].changes(t_, y_, delays_[d], {variation, y_.size()}, d), variation);
  }
  assign(actions_[event].values(t_, y_), y_.data());
  branches_ = branches_here();
  shift(slope(), -1);
  return true;
}

bool Jumps::follow(Integrator<double>& run) {
  const std::size_t n = y_.size();
  std::vector<const EventHit<double>*> hits;
  for (; hits_ < run.events().size(); ++hits_) {
    const EventHit<double>& hit = run.events()[hits_];
    if (!system_.events[hit.which].changed.empty()) hits.push_back(&hit);
  }
  t_ = run.t();
  std::copy_n(hits.empty() ? run.y().data() : hits[0]->y.data(), n, y_.data());
  if (hits.empty() && branches_here() == branches_) return true;

  const double step = t_ - run.last_step().t_start();
  instant_ = std::copysign(std::max(1e-10 * std::abs(step), 4 * detail::shortest_step(t_)), step);
  Vector state(run.y().begin(), run.y().end());
  variations_.assign(state.data() + n, state.data() + state.size());
  first_y_ = y_;
  first_variations_ = variations_;
  first_slope_ = slope();
  if (!cross_switches()) return false;
  for (const EventHit<double>* const hit : hits) {
    if (!act(hit->which)) return false;
  }
  if (variations_ == first_variations_) return true;
  std::ranges::copy(variations_, state.data() + n);
  return run.set_state(state);
}

}  // namespace odes::analysis
