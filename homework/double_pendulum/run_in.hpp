// The run itself, generic over the number type. Each precision compiles it in a file of its own.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "homework/double_pendulum/energy_watch.hpp"
#include "homework/double_pendulum/horizon_watch.hpp"
#include "homework/double_pendulum/plan.hpp"
#include "homework/output/progress.hpp"

namespace homework::double_pendulum {

/// Delivers a row, from the solver's variables.
template <odes::Real T>
void deliver_row(const Request& request, const Model<T>& model, bool canonical, const odes::Row<T>& row) {
  std::array<T, 4> y = Model<T>::state(row.y_reduced);
  if (canonical) y = model.from_canonical(y);
  if (row.t == 0) y = request.setup.start<T>();  // as given, not by way of the momenta
  const T energy = model.energy(y);
  if (request.on_row) {
    const auto rounded = [](const T& x) { return static_cast<double>(x); };
    request.on_row(rounded(row.t), {rounded(row.y[0]), rounded(row.y[1]), rounded(y[2]), rounded(y[3])},
                   rounded(energy));
  }
  if (request.csv == nullptr) return;

  const std::array<T, 4> place = model.positions(y);
  if constexpr (std::is_same_v<T, double>) {
    request.csv->row({row.t, row.y[0], row.y[1], y[2], y[3], place[2], place[3], energy});
  } else {
    std::string line = row.t.str(std::numeric_limits<T>::digits10);  // few enough for 0.1 to stay 0.1
    for (const T& value : {row.y[0], row.y[1], y[2], y[3], place[2], place[3], energy}) {
      line += "," + value.str(request.digits + 2);
    }
    request.csv->line(line);
  }
}

template <odes::Real T>
Result run_in(Request& request, const Plan& plan) {
  const Model<T> model = request.setup.model<T>();
  const std::array<T, 4> y0 = request.setup.start<T>();
  const T t_end = request.schedule.t_end.as<T>();
  const double span = request.schedule.t_end.value();
  const bool canonical = plan.canonical();
  const odes::Problem<T> problem = canonical ? model.canonical_problem(y0, t_end) : model.problem(y0, t_end);

  Progress progress(plan.description);
  EnergyWatch<T> energy(model, y0, canonical, span);
  std::optional<HorizonWatch<T>> horizon;
  if (request.find_horizon) horizon.emplace(request.setup, request.digits);
  const auto to_velocities = [canonical, drawn = request.setup.model<double>()](std::vector<double>& y) {
    if (canonical) std::copy_n(drawn.from_canonical(Model<double>::state(y)).begin(), 4, y.begin());
  };

  odes::Options<T> options = request.schedule.streaming_options<T>();
  plan.apply(options);
  options.on_row = [&](const odes::Row<T>& row) { deliver_row(request, model, canonical, row); };
  options.observer = [&](const odes::Step<T>& step) {
    const auto t = static_cast<double>(step.t());
    energy.add(t, step.y_reduced());
    if (horizon) horizon->add(step.t(), step.y());
    for (Sampler& sampler : request.samplers) sampler.observe(step, to_velocities);
    progress.update(t / span);
    const bool late = request.deadline && std::chrono::steady_clock::now() > *request.deadline;
    return late ? odes::Action::stop : odes::Action::proceed;
  };

  const odes::Solution<T> solution =
      std::visit([&](const auto& method) { return odes::solve(problem, method, options); }, plan.method);
  Result result{Ending::of(solution), plan.description, energy.finish(), horizon ? horizon->finish() : 0};
  for (std::size_t i = 0; i < 2; ++i) {
    const auto rounded = static_cast<double>(solution.y_final()[i]);
    result.final_angles[i] = {rounded, static_cast<double>(solution.y_final()[i] - rounded)};
  }
  return result;
}

/// In 113 bits, and in MPFR numbers of the given width.
Result run_in_quad(Request& request, const Plan& plan);
Result run_in_256_bits(Request& request, const Plan& plan);
Result run_in_768_bits(Request& request, const Plan& plan);

}  // namespace homework::double_pendulum
