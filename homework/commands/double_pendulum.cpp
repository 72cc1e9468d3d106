#include "homework/commands/double_pendulum.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "homework/double_pendulum/chaos.hpp"
#include "homework/double_pendulum/figures.hpp"
#include "homework/double_pendulum/methods.hpp"
#include "homework/output/plot/animation.hpp"
#include "homework/simulation/output.hpp"

namespace homework::double_pendulum {
namespace {

Request read_request(const Arguments& arguments) {
  const auto digits = static_cast<int>(arguments.integer("--digits", 1, most_digits));
  Request request{.setup = Setup::from(arguments),
                  .schedule = Schedule::from(arguments, longest_span),
                  .method = method_named(arguments.text("--method")),
                  .digits = std::max(digits, double_digits)};
  check(request);
  return request;
}

Sampler frame_sampler(Animation& animation, const Request& request) {
  return {animation.frame_time(), request.schedule.t_end.value(),
          [&animation, model = request.setup.model<double>()](double t, std::span<const double> y) {
            const auto [x1, y1, x2, y2] = model.positions(Model<double>::state(y));
            animation.add({.t = t, .x = {0, x1, x2}, .y = {0, y1, y2}});
          }};
}

/// Adds the studies that were asked for to the summary and the figures.
void study_chaos(const Arguments& arguments, const Request& request, const Output& output, Summary& summary,
                 std::vector<Figure>& figures) {
  const Setup& setup = request.setup;
  const double t_end = request.schedule.t_end.value();
  if (arguments.given("--lyapunov")) {
    const Lyapunov lyapunov = find_lyapunov_exponent(setup, t_end);
    summary.add("lyapunov", "largest Lyapunov exponent", lyapunov.exponent, "per second");
    figures.push_back(lyapunov_figure(setup, lyapunov));
  }
  if (arguments.given("--separation") && output.plot) figures.push_back(separation_figure(setup, t_end));
  if (arguments.given("--poincare")) {
    const Section section = find_poincare_section(setup, t_end);
    CsvWriter csv(output.file("poincare.csv"), "t,theta2,omega1,omega2");
    for (std::size_t k = 0; k < section.t.size(); ++k) {
      csv.row({section.t[k], section.theta2[k], section.omega1[k], section.omega2[k]});
    }
    csv.commit();
    summary.add("poincare_points", "points of the section", std::uint64_t{section.t.size()});
    figures.push_back(poincare_figure(setup, section, t_end));
  }
}

ExitCode execute(const Arguments& arguments) {
  Request request = read_request(arguments);
  const Output output = Output::from(arguments);
  const Setup& setup = request.setup;
  const double t_end = request.schedule.t_end.value();
  if (arguments.given("--separation") && !output.plot)
    throw UsageError("--separation is a figure; drop --no-plot");
  std::optional<Animation> animation = Animation::from(arguments, t_end);

  Trace trace;
  CsvWriter csv(output.file("trajectory.csv"), trajectory_columns);
  request.csv = &csv;
  if (output.plot) request.samplers.push_back(trace.sampler(setup, t_end));
  if (animation) request.samplers.push_back(frame_sampler(*animation, request));
  const Result result = run(request);
  Summary summary = summary_of(setup, result);
  if (!result.ending.complete()) return summary.print(output.json);
  csv.commit();

  std::vector<Figure> studies;
  study_chaos(arguments, request, output, summary, studies);
  const ExitCode code = summary.print(output.json);
  if (output.plot) {
    output.save(trajectory_figure(setup, result, trace));
    output.save(position_figure(setup, result, trace));
    output.save(phase_figure(setup, result, trace));
    output.save(energy_figure(setup, {result}));
    for (const Figure& figure : studies) output.save(figure);
  }
  if (animation) animation->render("Double pendulum", result.horizon);
  return code;
}

}  // namespace

Summary summary_of(const Setup& setup, const Result& result) {
  Summary summary("Double pendulum: " + setup.description(), result.ending);
  summary.add("method", "method", result.method);
  summary.add("initial_energy", "energy at the start", result.energy.initial, "J");
  summary.add("max_energy_error", "largest energy error", result.energy.largest_error, "J");
  summary.add(
      "horizon", "horizon", result.horizon,
      result.horizon < result.ending.t_final
          ? "s: later angles may be over 0.001 rad wrong; a finer method or more --digits goes further"
          : "s: both angles are right to 0.001 rad throughout");
  return summary;
}

Command command() {
  Option method{"--method", "METHOD", "Integrator", "gauss"};
  for (const MethodChoice& choice : method_choices) method.choices.emplace_back(choice.name);
  const std::vector<Option> own{
      method,
      {"--digits", "N", fmt::format("Number digits to work in, up to {}", most_digits), "16"},
      {"--lyapunov", "", "Also find the largest Lyapunov exponent over the span"},
      {"--separation", "", "Also draw two neighbouring starts as they part"},
      {"--poincare", "", "Also find and draw a Poincare section"},
      Animation::option()};
  return {"double-pendulum", "Simulate the double pendulum, and draw its path, phase plot and energy",
          "pendula double-pendulum --l1 1 --y0 2,2.5,0,0 --t-end 20 --sample 0.01",
          Setup::options() + Schedule::options("60") + own + Output::options(), execute};
}

}  // namespace homework::double_pendulum
