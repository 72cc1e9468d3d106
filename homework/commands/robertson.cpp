// `pendula robertson`: what stiffness does to an explicit method.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <odes/methods/dormand_prince.hpp>
#include <odes/models/robertson.hpp>

#include "homework/dae/commands.hpp"
#include "homework/simulation/parameters.hpp"

namespace homework::dae {
namespace {

using Model = odes::models::Robertson<double>;
using Form = Model::Form;

constexpr double longest_span = 1e20;
constexpr std::uint64_t most_explicit_steps = 100000;

double read_rate(const Arguments& arguments, const char* name) {
  return arguments.number(name) == 0 ? 0 : read_quantity(arguments, name).value();
}

std::string name_of(Form form) { return form == Form::ode ? "ODE" : "DAE"; }

/// A run's curves. Points are kept only as close as a logarithmic time axis can show, which bounds them.
class Curves {
 public:
  /// `spacing` is the least ratio of neighbouring times in `concentrations`.
  explicit Curves(double spacing) : spacing_(spacing) {}

  void add(const odes::Step<double>& step) {
    if (steps.x.empty() || step.t() > 1.03 * steps.x.back())
      add_point(steps, step.t(), step.t() - step.t_start());
    if (next_ == 0) next_ = step.t();
    for (; next_ <= step.t(); next_ *= spacing_) {
      const std::vector<double> y = step.polynomial_at(next_);
      for (std::size_t i = 0; i < y.size(); ++i) add_point(concentrations[i], next_, y[i]);
    }
  }

  std::array<Series, 3> concentrations;
  Series steps;

 private:
  double spacing_;
  double next_ = 0;
};

/// Below zero the reactions run away, so a run that a loose tolerance lets stray there is stopped.
Run run_of(const Model& model, Form form, const Schedule& schedule, Curves& curves) {
  const auto observer = [&curves,
                         lowest = -100 * std::max(schedule.atol, 1e-12)](const odes::Step<double>& step) {
    if (*std::min_element(step.y().begin(), step.y().end()) < lowest) return odes::Action::stop;
    curves.add(step);
    return odes::Action::proceed;
  };
  return {.label = name_of(form),
          .problem = model.problem(form, schedule.t_end.value()),
          .schedule = schedule,
          .observer = observer,
          .logarithmic_progress = true};
}

odes::Solution<double> run_explicitly(const Model& model, const Schedule& schedule, Curves& curves) {
  const auto observer = [&](const odes::Step<double>& step) {
    curves.add(step);
    return odes::Action::proceed;
  };
  return odes::solve(model.problem(Form::ode, schedule.t_end.value()), odes::DormandPrince5{},
                     {.rtol = schedule.rtol,
                      .atol = schedule.atol,
                      .max_steps = most_explicit_steps,
                      .save = false,
                      .observer = observer});
}

Series styled(Series series, std::string title, Style style, const char* paint) {
  series.title = std::move(title);
  series.style = style;
  series.colour = paint;
  return series;
}

std::vector<Panel> concentration_panels(const Axis& time, Form form, const Curves& own, Form other_form,
                                        const Curves& other) {
  std::vector<Panel> panels{{.x = time, .y = {"concentration"}}, {.x = time, .y = {"concentration"}}};
  for (std::size_t i = 0; i < 3; ++i) {
    std::vector<Series>& series = panels[i == 1 ? 1 : 0].series;  // y2 is far smaller than the others
    series.push_back(styled(own.concentrations[i], fmt::format("y{}, {}", i + 1, name_of(form)), Style::line,
                            colour::cycle(i)));
    series.push_back(styled(other.concentrations[i], fmt::format("y{}, {}", i + 1, name_of(other_form)),
                            Style::markers, colour::cycle(i)));
  }
  return panels;
}

}  // namespace

Demonstration robertson(const Arguments& arguments, const Output& output) {
  const Model model{read_rate(arguments, "--k1"), read_rate(arguments, "--k2"), read_rate(arguments, "--k3")};
  const Form form = arguments.text("--form") == "ode" ? Form::ode : Form::dae;
  const Schedule schedule = Schedule::from(arguments, longest_span);

  Curves own(1.05);
  const auto write = [](CsvWriter& csv, double t, State y) { csv.row({t, y[0], y[1], y[2]}); };
  Ending ending = integrate(run_of(model, form, schedule, own), {output, "t,y1,y2,y3", write});
  if (ending.status == odes::Status::stopped) {
    ending.message = fmt::format("a concentration became negative at t = {:g}, and would run away; lower {}",
                                 ending.t_final, schedule.step ? "--step" : "--atol and --rtol");
    // The DAE finds y3 by subtracting from 1, so it cannot hold a y3 below rounding.
    if (form == Form::dae) ending.message += ", or use --form ode";
  }
  const std::string description =
      fmt::format("k1 = {:g}, k2 = {:g}, k3 = {:g}", model.k1, model.k2, model.k3);
  Demonstration result(fmt::format("Robertson's reactions as {} {}: {}", form == Form::ode ? "an" : "a",
                                   name_of(form), description),
                       ending, output);
  if (!ending.complete()) return result;

  Curves forced(1e3);
  const odes::Solution<double> explicit_run = run_explicitly(model, schedule, forced);
  result.summary.add("dopri5_steps", "steps of Dormand-Prince", explicit_run.stats().accepted);
  result.measure("dopri5_t_final", "which take it to", explicit_run.t_final(), "s");
  if (!output.plot || own.steps.x.empty()) return result;

  const Form other_form = form == Form::ode ? Form::dae : Form::ode;
  Curves other(3);
  integrate(run_of(model, other_form, schedule, other));
  const Axis time{.label = "time t (s)", .log = true};
  const auto radau_steps = [](const Curves& curves, Form which) {
    return styled(curves.steps, "Radau IIA, " + name_of(which), Style::line_with_markers,
                  which == Form::ode ? colour::blue : colour::green);
  };
  const std::string explicit_title =
      explicit_run.ok() ? "Dormand-Prince"
                        : fmt::format("Dormand-Prince, first {} steps", explicit_run.stats().accepted);
  const Panel steps{.x = time,
                    .y = {.label = "step h (s)", .log = true},
                    .series = {radau_steps(own, form), radau_steps(other, other_form),
                               styled(forced.steps, explicit_title, Style::line, colour::red)}};
  const std::string subtitle = description + "\n" + method_description(schedule);
  result.figures = {{"concentrations", "Robertson's reactions in both forms", subtitle,
                     concentration_panels(time, form, own, other_form, other)},
                    {"steps", "Robertson's reactions: step sizes", subtitle, {steps}}};
  return result;
}

Command robertson_command() {
  const std::vector<Option> own{
      {"--form", "FORM", "Three rate equations, or two and the conservation law", "ode", {"ode", "dae"}},
      {"--k1", "RATE", "Rate of A -> B", "0.04"},
      {"--k2", "RATE", "Rate of B + B -> B + C", "3e7"},
      {"--k3", "RATE", "Rate of B + C -> A + C", "1e4"}};
  return {"robertson", "Solve Robertson's stiff reactions, and compare the steps with an explicit method's",
          "pendula robertson --form dae --at 0.4,40,4e5",
          own + Schedule::options("1e11", "1e-16") + Output::options(),
          [](const Arguments& arguments) { return robertson(arguments, Output::from(arguments)).present(); }};
}

}  // namespace homework::dae
