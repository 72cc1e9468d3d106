#include <odes/simulation/run_in.hpp>

namespace odes::simulation {

template Result run_in(const Model&, const Request&, const Plan&, const SystemMaker<double>&);

Result run(const Model& model, const Request& request) {
  const Plan plan = Plan::of(model, request);
  return request.digits <= double_digits ? run_in(model, request, plan, model.in_double)
                                         : model.in_more_digits(model, request, plan);
}

std::string Result::doubt() const {
  if (!passed_horizon()) return {};
  return detail::listed({"the run passed its horizon: after about t = " + detail::show(horizon, 4) +
                             " it may be over 0.001 wrong",
                         detail::suggest("", horizon_advice, " goes further")},
                        "; ");
}

void record_outcome(const Model& model, const Request& request, detail::Outcome outcome, Result& result) {
  if (!outcome.ok() && !request.advice.empty()) outcome.advice = request.advice;
  result.status = outcome.status;
  result.complete = outcome.ok();
  result.message = outcome.message();
  result.remedy = outcome.remedy;
  result.line = outcome.line;
  if (outcome.variable && *outcome.variable < model.columns.size())
    result.variable = model.columns[*outcome.variable];
}

}  // namespace odes::simulation
