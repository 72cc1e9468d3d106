#include "homework/tools/run/runner.hpp"

#include <memory>

#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/progress.hpp"

namespace homework {

std::function<void(double done)> show_progress(const std::string& work) {
  return [line = std::make_shared<Progress>(work)](double done) { line->update(done); };
}

Result completed(Result result) {
  if (!result.complete) throw NumericalFailure(result.message, odes::name(result.status));
  return result;
}

Printout summary_of(const Model& model, const Result& result) {
  Printout summary;
  summary.say(fmt::format("{}: {}\n", model.title, model.description));
  summary.add("status", "status", odes::name(result.status));
  summary.set("message", result.message);
  if (!result.ok()) {
    summary.set("remedy", odes::name(result.remedy));
    summary.set("variable", result.variable.empty() ? Value() : result.variable);
    summary.set("line", result.line == 0 ? Value() : result.line);
  }
  summary.add("t_final", "final time", result.t_final, model.has_units ? "s" : "");
  summary.add("method", "method", result.method);
  summary.add("steps", "steps", result.stats.accepted);
  summary.add("rejected", "rejected steps", result.stats.rejected);
  summary.add("f_calls", "evaluations of f", result.stats.f_calls);
  summary.set("jacobians", result.stats.jacobians);
  summary.set("factorizations", result.stats.factorizations);
  if (result.stats.jacobians > 0) {
    summary.add("", "Jacobians", result.stats.jacobians);
    summary.add("", "factorizations", result.stats.factorizations);
  }
  const std::string further =
      result.horizon_advice.empty() ? "" : "; " + result.horizon_advice + " goes further";
  const std::string verdict = result.passed_horizon() ? "later rows may be over 0.001 wrong" + further
                              : result.complete       ? "right to 0.001 throughout"
                                                      : "right to 0.001 until the run ended";
  summary.add("horizon", "horizon (an estimate)", result.horizon,
              model.has_units ? "s: " + verdict : "(" + verdict + ")");
  summary.set("description", model.description);
  summary.set("parameters", model.parameters);
  Fields final;
  for (std::size_t i = 0; i < result.last.y.size(); ++i) {
    final.push_back({model.columns[i], result.last.y[i]});
  }
  summary.set("final", final);
  return summary;
}

Lyapunov lyapunov_exponent(const Model& model, double t_end) {
  Lyapunov found = find_lyapunov_exponent(model, t_end, show_progress);
  if (found.failure.empty()) return found;
  throw NumericalFailure(found.failure,
                         found.status == odes::Status::success ? "failed" : odes::name(found.status));
}

Figure lyapunov_figure(const Model& model, const Lyapunov& lyapunov) {
  const bool seconds = model.has_units;
  const Panel panel{.x = {.label = seconds ? "length of the run (s)" : "length of the run", .log = true},
                    .y = {seconds ? "mean rate of separation (1/s)" : "mean rate of separation"},
                    .series = {{"running estimate", lyapunov.t, lyapunov.estimate}}};
  return {.name = "lyapunov",
          .title = fmt::format("{}: the largest Lyapunov exponent, {:.3g}{}", model.title, lyapunov.exponent,
                               seconds ? " per second" : ""),
          .subtitle = model.description,
          .panels = {panel},
          .height = 650};
}

}  // namespace homework
