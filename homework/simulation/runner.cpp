#include "homework/simulation/runner.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/simulation/run_in.hpp"

namespace homework {

void check(const Model& model, const Request& request) { static_cast<void>(Plan::of(model, request)); }

Result run(const Model& model, const Request& request) {
  const Plan plan = Plan::of(model, request);
  if (request.digits <= double_digits) return run_in(model, request, plan, model.in_double);
  if (request.digits <= quad_digits) return run_in_quad(model, request, plan);
  return request.digits <= 76 ? run_in_256_bits(model, request, plan) : run_in_768_bits(model, request, plan);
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
  summary.add("t_final", "final time", result.t_final, "s");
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
  summary.add("horizon", "horizon (an estimate)", result.horizon,
              result.horizon < result.t_final
                  ? "s: later rows may be over 0.001 wrong; " + result.horizon_advice + " goes further"
                  : "s: right to 0.001 throughout");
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
