#include "homework/simulation/runner.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/simulation/run_in.hpp"

namespace homework {

namespace {

/// Radau IIA has order 13 at most, so it would crawl beyond this.
constexpr double finest_stiff = 1e-22;

/// A method that was left to the runner becomes the best for the digits, with tolerances that use them.
Request settled(const Model& model, Request request) {
  // Past so many variables, the survey would cost more than Taylor's method gains in double precision.
  constexpr std::size_t largest_surveyed = 100;
  const bool wide = request.digits > double_digits;
  const bool unasked = !request.rtol && !request.atol;
  if (request.step || request.stages) return request;
  if (request.method.empty() && model.default_method == "gauss" && wide) request.method = "taylor";
  if ((request.method.empty() ? model.default_method : request.method) != "auto") return request;
  if (!wide && (!unasked || !model.has_series || model.default_method != "auto" ||
                model.variables.size() > largest_surveyed))
    return request;
  if (!model.dae && !survey(model, request.t_end.value()).stiff) {
    request.method = model.has_series ? automatic_series.name : "auto";
    return request;
  }
  if (!wide) return request;
  request.method = "radau";
  if (unasked) request.rtol = round_step(std::max(std::pow(10.0, 6 - request.digits), finest_stiff));
  if (!request.atol && request.rtol > 0) request.default_atol = std::min(request.default_atol, *request.rtol);
  return request;
}

}  // namespace

Survey survey(const Model& model, double t_end) {
  constexpr std::uint64_t longest = 50'000;
  constexpr std::uint64_t stiff_ratio = 20;
  odes::Problem<double> problem = model.in_double({}).problem;
  problem.t_end = t_end;
  odes::Options<double> options{.rtol = default_tolerance, .max_steps = longest, .save = false};
  const odes::Solution<double> quick = odes::solve(problem, odes::Automatic{}, options);
  const std::uint64_t steps = std::max<std::uint64_t>(quick.stats().accepted, 1);
  Survey result{quick.t_final(), quick.t_final() / static_cast<double>(steps), model.dae};
  if (model.dae || quick.stats().jacobians == 0) return result;
  problem.t_end = quick.t_final();
  options.max_steps = stiff_ratio * steps;
  result.stiff =
      odes::solve(problem, odes::DormandPrince8{}, options).status() == odes::Status::too_many_steps;
  return result;
}

void check(const Model& model, const Request& request) {
  static_cast<void>(Plan::of(model, settled(model, request)));
}

Result run(const Model& model, const Request& asked) {
  const Request request = settled(model, asked);
  const Plan plan = Plan::of(model, request);
  if (request.csv != nullptr && !asked.rtol && request.rtol == finest_stiff && request.digits > 30) {
    print_note(
        fmt::format("a stiff model or a DAE is solved to about 22 digits, not {}; {}", request.digits,
                    model.dae ? "a lower --rtol gives more" : "--method taylor gives them all, slowly"));
  }
  return request.digits <= double_digits ? run_in(model, request, plan, model.in_double)
                                         : run_wide(model, request, plan);
}

Result completed(Result result) {
  if (!result.complete) throw NumericalFailure(result.message, odes::name(result.status));
  return result;
}

std::string csv_header(const Model& model) { return fmt::format("t,{}", fmt::join(model.columns, ",")); }

Printout summary_of(const Model& model, const Result& result) {
  Printout summary;
  summary.say(fmt::format("{}: {}\n", model.title, model.description));
  summary.add("status", "status", odes::name(result.status));
  summary.set("message", result.message);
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
  const std::string verdict = result.horizon < result.t_final ? "later rows may be over 0.001 wrong; " +
                                                                    result.horizon_advice + " goes further"
                              : result.complete ? "right to 0.001 throughout"
                                                : "right to 0.001 until the run ended";
  summary.add("horizon", "horizon (an estimate)", result.horizon,
              model.has_units ? "s: " + verdict : "(" + verdict + ")");
  summary.set("description", model.description);
  summary.set("parameters", model.parameters);
  Fields final;
  for (std::size_t i = 0; i < result.final_columns.size(); ++i) {
    final.push_back({model.columns[i], result.final_columns[i]});
  }
  summary.set("final", final);
  return summary;
}

}  // namespace homework
