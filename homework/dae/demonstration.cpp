#include "homework/dae/demonstration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <odes/methods/radau_iia.hpp>

#include "homework/dae/commands.hpp"
#include "homework/output/progress.hpp"

namespace homework::dae {
namespace {

odes::Options<double> options_of(const Run& run) {
  const Schedule& schedule = run.schedule;
  if (schedule.rtol > 0 ? schedule.rtol < 1e-16 : schedule.atol == 0) {
    throw UsageError(
        fmt::format("--rtol {:g} needs more than the 16 digits of double; raise it", schedule.rtol));
  }
  odes::Options<double> options = schedule.streaming_options<double>();
  options.rtol = schedule.rtol;
  std::vector<double> atol(run.problem.y0.size(), schedule.atol);
  for (std::size_t i = 0; i < run.sizes.size() && !schedule.atol_given; ++i) {
    if (run.sizes[i] > 0) atol[i] *= std::min(run.sizes[i], 1.0);
  }
  options.atol = atol;
  if (!schedule.step) options.max_steps = static_cast<std::uint64_t>(most_rows);
  return options;
}

Ending solve(const Run& run, std::function<void(const odes::Row<double>&)> on_row) {
  odes::Problem<double> problem = run.problem;
  odes::Options<double> options = options_of(run);
  if (!on_row) {
    options.save_interval.reset();
    options.save_at.clear();
  }
  options.on_row = std::move(on_row);

  const double t_end = problem.t_end;
  Progress progress(run.label);
  options.observer = [&](const odes::Step<double>& step) {
    progress.update(run.logarithmic_progress ? std::log1p(step.t()) / std::log1p(t_end) : step.t() / t_end);
    return run.observer(step);
  };
  const bool lengthened = !options.fixed_step && t_end > 0 && t_end < run.shortest_span;
  if (lengthened) {
    problem.t_end = run.shortest_span;
    options.events = {{.g = [t_end](double t, State /*y*/) { return t - t_end; }, .stop_after = 1}};
  }

  Ending ending = Ending::of(odes::solve(problem, odes::RadauIIA{}, options));
  if (lengthened && ending.status == odes::Status::stopped) {
    ending = {odes::Status::success, fmt::format("reached t = {:g}", t_end), t_end, ending.stats};
  }
  return ending;
}

Demonstration with_defaults(const Command& command,
                            Demonstration (*simulate)(const Arguments&, const Output&),
                            const Output& output) {
  Demonstration result = simulate(Arguments(command.options), output.inside(command.name));
  if (!result.ending.complete()) throw NumericalFailure(command.name + ": " + result.ending.message);
  return result;
}

}  // namespace

Ending integrate(const Run& run, const Trajectory& trajectory) {
  std::optional<CsvWriter> csv;  // opened only once the solver has accepted its input
  const auto open = [&]() -> CsvWriter& {
    return csv ? *csv : csv.emplace(trajectory.output.file("trajectory.csv"), trajectory.columns);
  };
  Run opening = run;
  opening.observer = [&](const odes::Step<double>& step) {
    open();
    return run.observer(step);
  };
  Ending ending =
      solve(opening, [&](const odes::Row<double>& row) { trajectory.write(open(), row.t, row.y); });
  if (ending.complete()) open().commit();
  return ending;
}

Ending integrate(const Run& run) { return solve(run, nullptr); }

Demonstration::Demonstration(const std::string& name, const Ending& run_ending, Output destination)
    : ending(run_ending), output(std::move(destination)), summary(name, run_ending) {
  summary.add("rejected", "rejected steps", ending.stats.rejected);
  summary.add("jacobians", "Jacobians", ending.stats.jacobians);
  summary.add("factorizations", "factorizations", ending.stats.factorizations);
}

void Demonstration::measure(const std::string& key, const std::string& label, double value,
                            const std::string& unit) {
  measures[key] = value;
  summary.add(key, std::isnan(value) ? "" : label, value, unit);
}

ExitCode Demonstration::present() {
  const ExitCode code = summary.print(output.json);
  for (const Figure& figure : figures) output.save(figure);
  if (film && ending.complete()) film->render(film_title, std::numeric_limits<double>::infinity());
  return code;
}

void add_point(Series& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

std::string method_description(const Schedule& schedule) {
  if (schedule.step) return fmt::format("Radau IIA of order 5, h = {:g} s", schedule.step->value());
  return fmt::format("Radau IIA, rtol = {:g}, atol = {:g}", schedule.rtol, schedule.atol);
}

Examples::Examples(const Output& output)
    : pendulum(with_defaults(pendulum_command(), dae::pendulum, output)),
      chain(with_defaults(chain_command(), dae::chain, output)),
      robertson(with_defaults(robertson_command(), dae::robertson, output)) {}

}  // namespace homework::dae
