#include <fmt/format.h>

#include "homework/assignment/studies/orbit.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"

namespace homework {
namespace {

constexpr double longest_double_pendulum_span = 1e7;
constexpr std::uint64_t most_starts = 20;

void add_chaos(const Arguments& arguments, const DoublePendulum& pendulum, double t_end, const Output& output,
               Study& study) {
  if (arguments.given("--lyapunov")) {
    const Lyapunov lyapunov = lyapunov_exponent(pendulum.model(), t_end);
    study.summary.add("lyapunov", "largest Lyapunov exponent", lyapunov.exponent, "per second");
    study.figures.push_back(lyapunov_figure(pendulum.model(), lyapunov));
  }
  if (arguments.given("--separation")) study.figures.push_back(separation_figure(pendulum, t_end, output));
  if (arguments.given("--poincare")) {
    const std::vector<Hit> section = poincare_section(pendulum, t_end);
    CsvWriter csv(output.file("poincare.csv"), "t,theta2,omega1,omega2");
    for (const Hit& hit : section) csv.row({hit.t, hit.y[1], hit.y[2], hit.y[3]});
    csv.commit();
    study.summary.add("poincare_points", "points of the section", section.size());
    study.figures.push_back(poincare_figure(pendulum, section, t_end));
  }
}

ExitCode execute_double_pendulum(const Arguments& arguments) {
  const DoublePendulum pendulum = read_double_pendulum(arguments);
  const Model model = pendulum.model();
  Request request = read_request(arguments, longest_double_pendulum_span);
  const Output output = read_output(arguments);
  const double t_end = request.t_end->value();
  const std::optional<Animation> blank_film = read_film(arguments, t_end);
  const auto starts = static_cast<int>(arguments.integer("--starts", 1, most_starts));
  const double spread = arguments.positive("--spread");
  if (arguments.given("--separation") && !output.plot) refuse("--separation is a figure; drop --no-plot");
  if (starts > 1 && !blank_film) refuse("--starts is for a film; add --animate FILE");
  if (arguments.given("--spread") && starts == 1) refuse("--spread needs --starts 2 or more");

  Trace trace;
  Study study;
  std::optional<Animation> film;
  in_asked_digits(model, Request(request), [&](const Request& attempt) {
    request = attempt;
    trace = {};
    film = blank_film;
    if (output.plot) request.observers.push_back(trace.observer(model, t_end));
    if (film) request.observers.push_back(film_observer(pendulum, t_end, *film));
    study = simulate(model, request, output);
    return study.result;
  });
  study.summary = orbit_summary(model, study.result);
  if (!study.result.complete) return present(study, output);

  const Trust trust(model, study.result, output);
  if (output.plot) study.figures = orbit_figures(pendulum, trust, trace);
  study.figures.push_back(energy_figure(pendulum, {study.result}));
  add_chaos(arguments, pendulum, t_end, output, study);
  std::vector<double> horizons{trust.until};
  for (int k = 1; k < starts; ++k) {
    const DoublePendulum neighbour = pendulum.neighbour(k * spread);
    request.observers = {film_observer(neighbour, t_end, *film)};
    horizons.push_back(Trust(model, completed(run(neighbour.model(), request)), output).until);
  }
  const ExitCode code = present(study, output);
  if (film)
    film->render(starts == 1 ? model.title : fmt::format("{} starts, {:g} rad apart", starts, spread),
                 horizons);
  return code;
}

}  // namespace

Command double_pendulum_command() {
  const std::vector<Option> own{
      {"--lyapunov", "", "Also find the largest Lyapunov exponent over the span"},
      {"--separation", "", "Also draw two neighbouring starts as they part"},
      {"--poincare", "", "Also find and draw a Poincare section"},
      budget_option(),
      film_option(),
      {"--starts", "N", fmt::format("Film so many nearby starts together, up to {}", most_starts), "1"},
      {"--spread", "RADIANS", "How far apart they are in theta2", "0.001"}};
  return {"double-pendulum", "Simulate the double pendulum, and draw its path, phase plot and energy",
          "pendula double-pendulum --l1 1 --y0 pi/2,2.5,0,0 --t-end 20 --sample 0.01",
          double_pendulum_options() + request_options({.t_end = 60}, "gauss") + own, execute_double_pendulum};
}

}  // namespace homework
