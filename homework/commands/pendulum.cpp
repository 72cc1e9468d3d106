// `pendula pendulum`: one motion from four forms of its equations.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <odes/models/cartesian_pendulum.hpp>

#include "homework/dae/commands.hpp"
#include "homework/simulation/parameters.hpp"
#include "homework/simulation/sampler.hpp"

namespace homework::dae {
namespace {

using Model = odes::models::CartesianPendulum<double>;

/// In units of sqrt(L / g), of which a small swing takes 2 pi.
constexpr double longest_span = 1e6;
constexpr double longest_drawn_span = 150;

constexpr double loose_tolerance = 1e-4;

struct Setup {
  explicit Setup(const Arguments& arguments)
      : model{read_quantity(arguments, "--mass").value(), read_quantity(arguments, "--length").value(),
              read_gravity(arguments).value()},
        theta0(arguments.number("--theta0")),
        time_unit(model.g > 0 ? std::sqrt(model.length / model.g) : 1),
        schedule(Schedule::from(arguments, longest_span * time_unit)) {}

  [[nodiscard]] double t_end() const { return schedule.t_end.value(); }

  [[nodiscard]] std::string description() const {
    return fmt::format("m = {:g} kg, L = {:g} m, g = {:g} m/s², released at {:g} rad", model.mass,
                       model.length, model.g, theta0);
  }

  [[nodiscard]] Run run(int index, std::function<void(const odes::Step<double>&)> watch) const {
    const double speed = model.length / time_unit;
    return {.label = fmt::format("index {}", index),
            .problem = model.problem(index, theta0, t_end()),
            .schedule = schedule,
            .observer =
                [watch = std::move(watch)](const odes::Step<double>& step) {
                  watch(step);
                  return odes::Action::proceed;
                },
            .sizes = {model.length, model.length, speed, speed, model.mass / time_unit / time_unit},
            .shortest_span = index > 1 ? time_unit / 20 : 0};
  }

  Model model;
  double theta0;
  double time_unit;
  Schedule schedule;
};

/// The largest error so far in the rod's length, at the ends of steps.
class Drift {
 public:
  explicit Drift(const Setup& setup) : length_(setup.model.length), spacing_(setup.t_end() / 1000) {}

  void add(const odes::Step<double>& step) {
    largest = std::max(largest, std::abs(std::hypot(step.y()[0], step.y()[1]) - length_));
    if (!curve.x.empty() && step.t() < curve.x.back() + spacing_) return;
    add_point(curve, step.t(), std::max(largest, length_ * 1e-16));  // a log axis has no zero
  }

  double largest = 0;
  Series curve;

 private:
  double length_;
  double spacing_;
};

/// Runs all four forms, and leaves their final drifts in `measures`.
Panel drift_panel(const Setup& setup, std::map<std::string, double>& measures) {
  Panel panel{.title = method_description(setup.schedule),
              .x = {.label = "time t (s)", .min = 0, .max = setup.t_end()},
              .y = {.label = "largest error so far in the rod's length (m)", .log = true}};
  for (int index = 3; index >= 0; --index) {
    Drift drift(setup);
    const bool complete = integrate(setup.run(index, [&](const auto& step) { drift.add(step); })).complete();
    Series& series = panel.series.emplace_back(drift.curve);
    series.title = fmt::format("index {}{}", index, complete ? "" : " (fails)");
    series.colour = colour::cycle(panel.series.size() - 1);
    series.width = 2;
    measures[fmt::format("drift{}", index)] = drift.largest;
  }
  return panel;
}

/// A tight tolerance leaves every form near rounding, so a loose one is shown beside it.
Figure drift_figure(Setup setup, std::map<std::string, double>& measures) {
  Figure figure{"drift",
                "Cartesian pendulum: drift of the rod's length",
                setup.description(),
                {drift_panel(setup, measures)}};
  if (setup.schedule.step || setup.schedule.rtol >= loose_tolerance) return figure;
  setup.schedule.rtol = setup.schedule.atol = loose_tolerance;
  figure.panels.push_back(drift_panel(setup, measures));
  figure.columns = 2;
  figure.width = 1500;
  figure.height = 800;
  return figure;
}

Panel path_panel(const Series& path) {
  const Series rod{"rod at the start", {0, path.x[0]}, {0, path.y[0]}, Style::line_with_markers, colour::red};
  return {.x = {"x (m)"}, .y = {"y (m)"}, .series = {path, rod}, .equal_scales = true};
}

}  // namespace

Demonstration pendulum(const Arguments& arguments, const Output& output) {
  const Setup setup(arguments);
  const Model& model = setup.model;
  const auto index = static_cast<int>(arguments.integer("--index", 0, 3));

  Series path{.title = "path of the mass", .width = 2};
  Series tension{.width = 2};
  const double drawn_span = std::min(setup.t_end(), longest_drawn_span * setup.time_unit);
  Sampler sampler(drawn_span / 3000, drawn_span, [&](double t, State u) {
    add_point(path, u[0], u[1]);
    add_point(tension, t, u[4] * model.length);
  });
  Drift drift(setup);
  const double energy = model.energy(model.at_rest(setup.theta0));
  double energy_error = 0;
  const Run run = setup.run(index, [&](const odes::Step<double>& step) {
    drift.add(step);
    energy_error = std::max(energy_error, std::abs(model.energy(step.y()) - energy));
    if (output.plot) sampler.observe(step);
  });
  const auto write = [](CsvWriter& csv, double t, State u) { csv.row({t, u[0], u[1], u[2], u[3], u[4]}); };

  Demonstration result(fmt::format("Cartesian pendulum at index {}: {}", index, setup.description()),
                       integrate(run, {output, "t,x,y,vx,vy,lambda", write}), output);
  result.summary.add("index", "", static_cast<std::uint64_t>(index));
  result.measure("max_length_error", "largest error of the length", drift.largest, "m");
  result.measure("max_energy_error", "largest energy error", energy_error, "J");
  if (path.x.empty() || !result.ending.complete()) return result;

  const std::string subtitle = setup.description() + "\n" + method_description(setup.schedule);
  const std::string form =
      fmt::format("at index {}", index) +
      (drawn_span < setup.t_end() ? fmt::format(", for the first {:.3g} s", drawn_span) : "");
  const Panel tension_panel{.x = {.label = "time t (s)", .min = 0, .max = drawn_span},
                            .y = {"tension λL (N)"},
                            .series = {tension}};
  result.figures = {{"path", "Cartesian pendulum: the path " + form, subtitle, {path_panel(path)}},
                    {"tension", "Cartesian pendulum: the rod's tension " + form, subtitle, {tension_panel}},
                    drift_figure(setup, result.measures)};
  return result;
}

Command pendulum_command() {
  const std::vector<Option> own{
      {"--index", "INDEX", "Form of the constraint; 0 is an ODE", "3", {"3", "2", "1", "0"}},
      {"--mass", "KG", "Mass of the bob", "1"},
      {"--length", "METRES", "Length of the rod", "1"},
      gravity_option(),
      {"--theta0", "RADIANS", "Angle of release, from the downward vertical", "1.5707963267948966"}};
  return {"pendulum", "Simulate a pendulum in Cartesian coordinates, as a DAE of index 3, 2, 1 or 0",
          "pendula pendulum --index 2 --theta0 3 --sample 0.01",
          own + Schedule::options("10") + Output::options(),
          [](const Arguments& arguments) { return pendulum(arguments, Output::from(arguments)).present(); }};
}

}  // namespace homework::dae
