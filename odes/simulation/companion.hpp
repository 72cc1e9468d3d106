// A horizon's second run, in any number type.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include <odes/integrator.hpp>
#include <odes/simulation/horizon.hpp>
#include <odes/simulation/nudge.hpp>
#include <odes/simulation/state_step.hpp>

namespace odes::simulation {

/// The model's own t_end has the digits of every precision.
template <Real T>
T exact_end(const System<T>& system, const Request& request) {
  return request.t_end        ? request.t_end->as<T>()
         : request.at.empty() ? system.problem.t_end
                              : request.at.back().as<T>();
}

/// For the rest of the enclosing Precision.
template <Real T>
void lower_precision(const Plan& plan, double done) {
  if constexpr (Elastic<T>) T::set_bits(plan.bits_at(done));
}

template <Real T>
class CompanionIn final : public Companion {
 public:
  /// Its nudges are `push` times the last of its digits.
  CompanionIn(const Model& model, const Request& request, const Plan& plan, const SystemMaker<T>& make,
              int push)
      : model_(model),
        push_(push),
        plan_(plan),
        course_(model, request),
        nudger_(model.variables),
        tolerances_(plan.options<T>()),
        system_(make(plan.form)),
        run_(nudged_problem(request), plan.method, watched(plan)) {}

  void nudge(std::vector<double>& turned, const Judge& judge, double strength) override {
    if (model_.dae || run_.status() != Status::success) return;
    const double done = course_.done(run_.t());
    const Precision<T> precision(plan_.bits_at(done));
    // Large angles would add a rounding error of their own, but an event may need them.
    const std::span<const T> kept = system_.problem.events.empty() ? run_.y_reduced() : run_.y();
    std::vector<T> y(kept.begin(), kept.end());
    for (std::size_t i = 0; i < y.size(); ++i) turned[i] += static_cast<double>(run_.y()[i] - y[i]);
    nudger_.move<T>(y, T(push_ * strength) * last_digit(done));
    // Outside a grid, a variable's size follows it down.
    const bool is_steep = model_.equations && model_.equations->compiled().system.has_root_of_variable;
    const auto depth = static_cast<double>(detail::decay_depth(tolerances_.rtol, is_steep));
    std::vector<double> sizes(y.size());
    for (std::size_t i = 0; i < y.size(); ++i)
      sizes[i] =
          std::max(judge.scale(i) * (model_.variables[i].family ? 1 : depth), detail::least_size<double>());
    if (run_.t() != system_.problem.t0) nudger_.doubt_small_values<T>(y, tolerances_, sizes);
    run_.set_state(y);
  }

  std::optional<Checkpoint> advance_to(double t, const Observer& observer) override {
    const Precision<T> precision(plan_.bits_at(course_.done(run_.t())));
    observer_ = &observer;
    run_.advance_to(T(t));
    if (!run_.ok()) return std::nullopt;
    return Checkpoint{static_cast<double>(run_.t()), in_double<T>(state_of(system_, run_.y()))};
  }

 private:
  [[nodiscard]] T last_digit(double done) const {
    using std::pow;
    return pow(T(10), T(-std::round(plan_.digits.at(done))));
  }

  void doubt_start(Problem<T>& problem) const {
    const T rounding = least_push * last_digit(0);
    const std::vector<double> y = in_double<T>(problem.y0);
    if (model_.equations) {
      // Noise that matters grows by many factors of e within the span.
      constexpr double growths = 30;
      Gauge gauge(*model_.equations);
      const auto time = [&](std::size_t i) {
        return gauge.memory(i, model_.t0, y, std::min(course_.span / growths, 1e300));
      };
      return nudger_.doubt_start<T>(
          problem, gauge.terms_of_starts(),
          model_.dae ? std::vector<double>(y.size()) : gauge.terms_of_rates(model_.t0, y, y), time, rounding);
    }
    const double largest = std::abs(std::ranges::max(y, {}, [](double value) { return std::abs(value); }));
    std::vector<double> sizes;
    for (const Variable& variable : model_.variables) {
      const double known = variable.size_in(plan_.form);
      sizes.push_back(known > 0 ? known : largest > 0 ? largest : 1);
    }
    nudger_.doubt_start<T>(
        problem, sizes, sizes, [](std::size_t /*i*/) { return 1.0; }, rounding);
  }

  Problem<T> nudged_problem(const Request& request) {
    Problem<T> problem = system_.problem;
    problem.t_end =
        course_.span < model_.shortest_span ? T(model_.shortest_span) : exact_end(system_, request);
    doubt_start(problem);
    // A restart would jolt a DAE's multipliers, so it is moved only here.
    if (model_.dae) nudger_.move<T>(problem.y0, push_ * last_digit(0));
    return problem;
  }

  Options<T> watched(const Plan& plan) {
    Options<T> options = plan.options<T>();
    options.observer = [this](const Step<T>& step) {
      (*observer_)(StateStep<T>(system_, step));
      lower_precision<T>(plan_, course_.done(step.t()));
      return Action::proceed;
    };
    return options;
  }

  const Model& model_;
  int push_;
  Plan plan_;
  Course course_;
  Nudger nudger_;
  Options<T> tolerances_;
  const Observer* observer_ = nullptr;
  System<T> system_;
  Integrator<T> run_;
};

}  // namespace odes::simulation
