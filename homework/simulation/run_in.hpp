// The part of the runner that is compiled once per number type.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <list>
#include <random>
#include <type_traits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/integrator.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/progress.hpp"
#include "homework/simulation/drift_watch.hpp"
#include "homework/simulation/horizon.hpp"

namespace homework {

template <odes::Real T>
T end_of(const System<T>& system, const Request& request) {
  return request.to_models_end ? system.problem.t_end : request.t_end.as<T>();
}

template <odes::Real T>
double fraction_done(const T& t, double span) {
  return span > 0 ? static_cast<double>(t) / span : 0;
}

/// For the rest of the enclosing odes::Precision.
template <odes::Real T>
void lower_precision(const Plan& plan, const T& t, double span) {
  if constexpr (odes::Elastic<T>) T::set_bits(plan.bits_at(fraction_done(t, span)));
}

template <odes::Real T>
class CompanionIn final : public Companion {
 public:
  /// Its nudges are multiplied by `push`.
  CompanionIn(const Model& model, const Request& request, const Plan& plan, const SystemMaker<T>& make,
              int push)
      : model_(model),
        push_(push),
        plan_(plan),
        span_(request.t_end.value()),
        atol_(plan.options<T>().atol),
        system_(make(plan.form(static_cast<double>(nudge_at(0))))),
        run_(reaching(system_.problem, std::max(end_of(system_, request), T(model.shortest_span))),
             plan.method, watched(plan)) {}

  void nudge(std::vector<double>& turned) override {
    if (model_.dae || run_.status() != odes::Status::success) return;
    const double done = fraction_done(run_.t(), span_);
    const odes::Precision<T> precision(plan_.bits_at(done));
    const T nudge = push_ * nudge_at(done);
    // Large angles would add a rounding error of their own, but an event may need them.
    const std::span<const T> kept = system_.problem.events.empty() ? run_.y_reduced() : run_.y();
    std::vector<T> y(kept.begin(), kept.end());
    for (std::size_t i = 0; i < y.size(); ++i) {
      turned[i] += static_cast<double>(run_.y()[i] - y[i]);
      if (model_.variables[i].discrete && is_mode(y[i])) continue;
      y[i] += y[i] * nudge * T(static_cast<double>(random_()) / 0x1p31 - 1);
      // Nothing controls a variable below atol, and it may grow again. It is moved by more than the main run
      // can err there, or the two errors could happen to agree.
      const T size = y[i] < 0 ? T(-y[i]) : y[i];
      if (run_.t() > 0 && size > 0 && size < atol_[i])
        y[i] += T(y[i] > 0 ? 1 : -1) * std::min<T>(lift_over_atol * atol_[i], T(greatest_lift));
    }
    run_.set_state(y);
  }

  std::optional<Checkpoint> advance_to(double t, const Observer& observer) override {
    const odes::Precision<T> precision(plan_.bits_at(fraction_done(run_.t(), span_)));
    observer_ = &observer;
    run_.advance_to(T(t));
    if (!run_.ok()) return std::nullopt;
    return Checkpoint{static_cast<double>(run_.t()), in_double(state_of(system_, run_.y()))};
  }

 private:
  static constexpr double nudge_over_rounding = 16;
  static constexpr double lift_over_atol = 1000;
  static constexpr double greatest_lift = 1e-8;

  [[nodiscard]] T nudge_at(double done) const {
    using std::pow;
    return nudge_over_rounding * pow(T(10), T(-std::round(plan_.digits.at(done))));
  }

  static odes::Problem<T> reaching(odes::Problem<T> problem, const T& t_end) {
    problem.t_end = t_end;
    return problem;
  }

  odes::Options<T> watched(const Plan& plan) {
    odes::Options<T> options = plan.options<T>();
    options.observer = [this](const odes::Step<T>& step) {
      (*observer_)(StateStep<T>(system_, step));
      lower_precision(plan_, step.t(), span_);
      return odes::Action::proceed;
    };
    return options;
  }

  const Model& model_;
  int push_;
  Plan plan_;
  double span_;
  odes::Tolerance<T> atol_;
  std::mt19937 random_;  // the same nudges on every run
  const Observer* observer_ = nullptr;
  System<T> system_;
  odes::Integrator<T> run_;
};

template <odes::Real T>
std::vector<T> columns_at(const System<T>& system, const odes::Row<T>& row) {
  if (!system.to_state) return system.columns(row);
  if (row.t == 0)
    return system.columns({row.t, system.start, system.start});  // as given, not converted twice
  const std::vector<T> reduced = state_of(system, row.y_reduced);
  std::vector<T> state = reduced;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (row.y[i] != row.y_reduced[i]) state[i] = row.y[i];
  }
  return system.columns({row.t, state, reduced});
}

/// `middle` is text between t and the cells.
template <odes::Real T>
std::string csv_line(const T& t, const std::string& middle, const std::vector<T>& cells, int digits) {
  if constexpr (std::is_same_v<T, double>) {
    return fmt::format("{}{},{}", t, middle, fmt::join(cells, ","));
  } else {
    std::string line = t.str(digits) + middle;  // few enough for 0.1 to stay 0.1
    for (const T& cell : cells) line += "," + cell.str(digits + 2);
    return line;
  }
}

template <odes::Real T>
void ask_for_rows(const System<T>& system, const Request& request, int digits, odes::Options<T>& options) {
  if (request.csv == nullptr && !request.on_row) return;
  if (request.sample) options.save_interval = request.sample->as<T>();
  for (const Number& t : request.at) options.save_at.push_back(std::min(t.as<T>(), request.t_end.as<T>()));
  options.on_row = [&system, &request, digits, rows = std::uint64_t{0}](const odes::Row<T>& row) mutable {
    const odes::Precision<T> precision(std::min(odes::working_bits<T>(), 4 * digits + 64));
    std::vector<T> cells = columns_at(system, row);
    if (request.on_row) request.on_row(static_cast<double>(row.t), in_double(cells));
    if (request.csv == nullptr) return;
    if (request.at.empty()) check_rows_so_far(request, ++rows, static_cast<double>(row.t));
    if constexpr (std::is_same_v<T, double>) {
      cells.insert(cells.begin(), row.t);
      request.csv->row(cells);
    } else {
      request.csv->line(csv_line(row.t, "", cells, digits));
    }
  };
}

template <odes::Real T>
void describe_end(const System<T>& system, const odes::Solution<T>& solution, Result& result) {
  result.t_final = static_cast<double>(solution.t_final());
  result.stats = solution.stats();
  for (const T& value : state_of(system, solution.y_final())) {
    result.final_state.push_back(static_cast<double>(value));
    result.final_remainder.push_back(static_cast<double>(value - result.final_state.back()));
  }
  result.final_columns =
      in_double(columns_at<T>(system, {solution.t_final(), solution.y_final(), solution.y_final_reduced()}));
  for (const odes::EventHit<T>& hit : solution.events()) {
    if (hit.which >= system.problem.events.size()) continue;
    result.events.push_back({hit.which, static_cast<double>(hit.t), in_double(state_of<T>(system, hit.y))});
  }
}

template <odes::Real T>
Result run_in(const Model& model, const Request& request, const Plan& plan, const SystemMaker<T>& make) {
  const odes::Precision<T> precision(plan.bits_at(0));
  const bool digits_fall = plan.digits.last < plan.digits.first;
  const int shown_digits = digits_fall ? double_digits : request.digits;
  const System<T> system = make(plan.form());
  const double span = request.t_end.value();
  odes::Problem<T> problem = system.problem;
  problem.t_end = end_of(system, request);
  const bool lengthened = !plan.step && span > 0 && span < model.shortest_span;
  if (lengthened) {
    problem.events.push_back(
        {.g = [end = problem.t_end](T t, std::span<const T> /*y*/) { return T(t - end); }, .stop_after = 1});
    problem.t_end = model.shortest_span;
  }

  Progress progress(plan.description);
  const double all_work = plan.digits.work_until(1);
  std::vector<DriftWatch<T>> drifts;
  drifts.reserve(system.invariants.size());
  for (const Invariant<T>& invariant : system.invariants) drifts.emplace_back(system, invariant, span);
  std::list<HorizonWatch> horizons;
  if (request.find_horizon) {
    const Plan reference = Plan::reference(model, request);
    const odes::Precision<T> its_precision(reference.bits_at(0));
    for (const int push : companion_pushes(model, request, reference)) {
      horizons.emplace_back(model, request, plan,
                            std::make_unique<CompanionIn<T>>(model, request, reference, make, push));
    }
  }
  bool interrupted = false;
  odes::Options<T> options = plan.options<T>();
  ask_for_rows(system, request, shown_digits, options);
  options.observer = [&](const odes::Step<T>& exact) {
    const StateStep<T> step(system, exact);
    if (request.csv != nullptr) request.csv->open();  // a folder that cannot be written shows at once
    for (DriftWatch<T>& drift : drifts) drift.add(exact);
    for (HorizonWatch& horizon : horizons) horizon.add(step);
    for (const Observer& observer : request.observers) observer(step);
    const double done = model.logarithmic_time ? std::log1p(step.t()) / std::log1p(span) : step.t() / span;
    progress.update(digits_fall ? plan.digits.work_until(done) / all_work : done);
    lower_precision(plan, exact.t(), span);
    interrupted = (request.interrupt && request.interrupt(step)) ||
                  (request.stop_at_horizon && std::ranges::any_of(horizons, &HorizonWatch::has_parted));
    return interrupted ? odes::Action::stop : odes::Action::proceed;
  };

  const odes::Solution<T> solution = odes::solve(problem, plan.method, options);
  if (solution.status() == odes::Status::invalid_input) throw UsageError(solution.message());
  Result result{.status = solution.status(),
                .message = solution.ok() ? solution.message()
                                         : solution.cause() + "; " +
                                               advice_for(solution.remedy(), solution.advice(), request),
                .complete = solution.ok() && !interrupted,
                .method = plan.description,
                .horizon_advice = request.last_digits ? "a larger --budget"
                                  : plan.to_rounding  ? "more --digits"
                                  : plan.step         ? "a shorter --step"
                                                      : "a lower --rtol and --atol"};
  describe_end(system, solution, result);
  for (const odes::EventHit<T>& hit : solution.events()) {
    if (request.events_csv == nullptr || !result.complete) break;
    const std::string line = "," + std::to_string(model.event_lines.at(hit.which));
    request.events_csv->line(csv_line(hit.t, line, hit.y, shown_digits));
  }
  if (lengthened && result.complete) {
    result.status = odes::Status::success;
    result.message = "reached t = " + request.t_end.text();
    result.t_final = span;
  }
  for (DriftWatch<T>& drift : drifts) result.drifts.push_back(drift.finish());
  result.horizon = NAN;
  for (HorizonWatch& horizon : horizons)
    result.horizon = std::fmin(result.horizon, horizon.finish(result.t_final, result.final_state));
  return result;
}

Result run_wide(const Model& model, const Request& request, const Plan& plan);

}  // namespace homework
