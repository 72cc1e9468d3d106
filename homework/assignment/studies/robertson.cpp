#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "homework/assignment/studies/studies.hpp"

namespace homework {
namespace {

constexpr std::uint64_t most_explicit_steps = 100000;

const char* form_name(bool dae) { return dae ? "DAE" : "ODE"; }

/// A run's curves. Points are kept only as close as a logarithmic time axis can show, which bounds them.
class Curves {
 public:
  /// `spacing` is the least ratio of neighbouring times in `concentrations`.
  explicit Curves(double spacing) : spacing_(spacing) {}

  void add(const Step& step) {
    if (steps.x.empty() || step.t() > 1.03 * steps.x.back()) steps.add(step.t(), step.t() - step.t_start());
    if (next_ == 0) next_ = step.t();
    for (; next_ <= step.t(); next_ *= spacing_) {
      const std::vector<double> y = step.polynomial_at(next_);
      for (std::size_t i = 0; i < y.size(); ++i) concentrations[i].add(next_, y[i]);
    }
  }

  std::array<Series, 3> concentrations;
  Series steps;

 private:
  double spacing_;
  double next_ = 0;
};

/// Below zero the reactions run away, so a run that a loose tolerance lets stray there is stopped.
Request watched(Request request, Curves& curves) {
  const double lowest = -100 * std::max(request.atol.empty() ? 0 : request.atol[0], 1e-12);
  request.interrupt = [&curves, lowest](const Step& step) {
    if (*std::min_element(step.y().begin(), step.y().end()) < lowest) return true;
    curves.add(step);
    return false;
  };
  return request;
}

Series styled(const Series& series, std::string title, Style style, const char* paint) {
  return {std::move(title), series.x, series.y, style, paint};
}

std::vector<Panel> concentration_panels(const Axis& time, bool dae, const Curves& own, const Curves& other) {
  std::vector<Panel> panels(2, {.x = time, .y = {"concentration"}});
  for (std::size_t i = 0; i < 3; ++i) {
    std::vector<Series>& series = panels[i == 1 ? 1 : 0].series;  // y2 is far smaller than the others
    series.push_back(styled(own.concentrations[i], fmt::format("y{}, {}", i + 1, form_name(dae)), Style::line,
                            colour::cycle(i)));
    series.push_back(styled(other.concentrations[i], fmt::format("y{}, {}", i + 1, form_name(!dae)),
                            Style::markers, colour::cycle(i)));
  }
  return panels;
}

}  // namespace

Study study(const Robertson& reactions, const Request& request, const Output& output) {
  const Model model = reactions.model();
  Curves own(1.05);
  Study study = simulate(model, watched(request, own), output);
  if (study.result.status == odes::Status::stopped) {
    // The DAE finds y3 by subtracting from 1, so it cannot hold a y3 below rounding.
    study.result.message = fmt::format(
        "a concentration became negative at t = {:g}, and would run away; lower {}{}", study.result.t_final,
        request.step ? std::string(request.terms.fixed_step)
                     : fmt::format("{} and {}", request.terms.atol, request.terms.rtol),
        reactions.dae ? ", or solve the form ode" : "");
    study.summary = summary_of(model, study.result);
  }
  if (!study.result.complete) return study;

  Model ode = Robertson{false, reactions.k1, reactions.k2, reactions.k3}.model();
  ode.most_adaptive_steps = most_explicit_steps;
  Curves forced(1e3);
  Request other_request = request;
  other_request.method = odes::RadauIIA{};
  other_request.find_horizon = false;
  Request explicit_request = other_request;
  explicit_request.method = odes::DormandPrince5{};
  explicit_request.step.reset();
  explicit_request.observers = {[&](const Step& step) { forced.add(step); }};
  const Result explicit_run = run(ode, explicit_request);
  study.summary.add("dopri5_steps", "steps of Dormand-Prince", explicit_run.stats.accepted);
  study.summary.add("dopri5_t_final", "which take it to", explicit_run.t_final, "s");
  if (!output.plot || own.steps.x.empty()) return study;

  Curves other(3);
  static_cast<void>(run(Robertson{!reactions.dae, reactions.k1, reactions.k2, reactions.k3}.model(),
                        watched(other_request, other)));
  const Axis time{.label = "time t (s)", .log = true};
  const std::string explicit_title =
      explicit_run.complete ? "Dormand-Prince"
                            : fmt::format("Dormand-Prince, first {} steps", explicit_run.stats.accepted);
  const Panel steps{.x = time,
                    .y = {.label = "step h (s)", .log = true},
                    .series = {styled(own.steps, fmt::format("this run, {}", form_name(reactions.dae)),
                                      Style::line_with_markers, colour::blue),
                               styled(other.steps, fmt::format("Radau IIA, {}", form_name(!reactions.dae)),
                                      Style::line_with_markers, colour::green),
                               styled(forced.steps, explicit_title, Style::line, colour::red)}};
  const Trust trust(model, study.result, output);
  study.figures = {{"concentrations", "Robertson's reactions in both forms", trust.subtitle,
                    concentration_panels(time, reactions.dae, own, other)},
                   {"steps", "Robertson's reactions: step sizes", trust.subtitle, {steps}}};
  for (Panel& panel : study.figures[0].panels) panel.grey_from = trust.until;
  return study;
}

}  // namespace homework
