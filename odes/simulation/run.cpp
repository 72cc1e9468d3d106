#include <odes/simulation/run_in.hpp>

namespace odes::simulation {

template Result run_in(const Model&, const Request&, const Plan&, const SystemMaker<double>&);

Result run(const Model& model, const Request& request) {
  const Plan plan = Plan::of(model, request);
  Result result = request.digits <= double_digits ? run_in(model, request, plan, model.in_double)
                                                  : model.in_more_digits(model, request, plan);
  // The joints of a boundary value problem's pieces are no events of the model.
  if (model.equations) std::erase_if(result.events, [](const Hit& hit) { return hit.line == 0; });
  return result;
}

std::string Result::doubt() const {
  if (!passed_horizon()) return {};
  // Enough digits to tell it from the end, when both lie far from 0.
  const int digits =
      4 + static_cast<int>(std::clamp(std::log10(std::abs(horizon / (t_final - horizon))) - 1, 0.0, 12.0));
  return detail::listed({"the run passed its horizon: after about t = " + detail::show(horizon, digits) +
                             " it may be over 0.001 wrong",
                         detail::suggest("", horizon_advice, " goes further")},
                        "; ");
}

void end_horizon_at_drift(const Course& course, const std::string& name, const Drift& drift, Result& result) {
  if (!result.ok() || !drift.right_until || !course.is_before(*drift.right_until, result.horizon)) return;
  result.horizon = *drift.right_until;
  result.has_drifted = true;
  result.horizon_advice.clear();
  result.note =
      detail::listed({result.note, name + " drifts grossly after t = " + detail::show(result.horizon, 4) +
                                       ": the run is wrong from there, or the equations do not conserve it"},
                     "; ");
}

std::string note_on_atol(State sizes, State atol, const Terms& terms,
                         const std::function<std::string(std::size_t)>& name) {
  std::vector<std::size_t> small;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] > 0 && sizes[i] <= atol[atol.size() == 1 ? 0 : i]) small.push_back(i);
  }
  if (small.empty()) return {};
  const std::string others =
      small.size() == 1 ? "" : " (one of " + std::to_string(small.size()) + " such variables)";
  return detail::words({name(small[0]), " never rises above ", terms.atol, ", but only to ",
                        detail::show(sizes[small[0]], 2), others, ", so it may be wholly wrong; lower ",
                        terms.atol});
}

std::string note_on_atol(const Model& model, const Request& request, std::vector<double> sizes) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (model.variables[i].discrete || model.variables[i].judged == Variable::Judged::not_at_all)
      sizes[i] = 0;
  }
  const std::string note =
      note_on_atol(sizes, request.atol, request.terms, [&](std::size_t i) { return model.columns[i]; });
  return note.empty() ? note : note + " or leave it out";
}

void add_notes(const Model& model, const Request& request, State start, State sizes, Result& result) {
  if (!model.equations) return;
  std::vector<std::string> notes = model.equations->notes(model.t0, start);
  notes.push_back(note_on_atol(model, request, {sizes.begin(), sizes.end()}));
  for (const std::string& note : notes) result.note = detail::listed({result.note, note}, "; ");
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
