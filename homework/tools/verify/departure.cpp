#include <algorithm>

#include "homework/tools/verify/verdict.hpp"

namespace homework::verification {
namespace {

/// In double precision the true orbit goes on past the departure for so many steps, for the figure.
constexpr std::uint64_t steps_for_the_figure = 100'000;

Judge judge_of_every_variable(Model model) {
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    if (!is_angle(model, i) && !is_algebraic(model, i)) model.variables[i].judged = Variable::Judged::as_size;
  }
  return Judge(model.variables);
}

double error_of(const Model& model, Judge& judge, const Vector& truth, const Vector& row) {
  const Vector nearest = truth + gap(model, row, truth);
  return judge.difference({std::begin(truth), truth.size()}, {std::begin(nearest), truth.size()});
}

/// In the result, the run ends at the row that decides.
Result compare(const Model& model, const Trajectory& table, Request request, Departure& found) {
  const int digits = request.digits;
  found = {.digits = digits};
  Judge judge = judge_of_every_variable(model);
  const auto add = [&](const std::vector<double>& truth) {
    const std::size_t k = found.errors.size();
    found.errors.push_back(error_of(model, judge, Vector(truth.data(), truth.size()), table.y[k]));
    if (!found.row && found.errors.back() > horizon_bound) found.row = k;
  };
  const auto next_is_by = [&](double t) {
    return found.errors.size() < table.t.size() && table.t[found.errors.size()] <= t;
  };
  while (next_is_by(0)) add(model.in_double({}).problem.y0);
  if (table.t.back() == 0) return {};

  request.observers = {[&](const Step& step) {
    while (next_is_by(step.t())) {
      const double t = table.t[found.errors.size()];
      add(digits == double_digits ? step.at(t) : step.polynomial_at(t));
    }
    // A variable's largest size so far may fall between rows.
    static_cast<void>(judge.difference(step.y(), step.y()));
  }};
  std::uint64_t steps = 0;
  request.interrupt = [&](const Step& /*step*/) {
    return found.row && (digits > double_digits || ++steps > steps_for_the_figure);
  };
  const Result result = run(model, request);
  if (!found.row) static_cast<void>(completed(result));
  found.horizon = result.horizon;
  if (result.complete && result.t_final < table.t.back()) found.ends_at = result.t_final;
  const double deciding = table.t[found.row.value_or(found.errors.size() - 1)];
  return {.t_final = deciding, .horizon = std::min(deciding, found.horizon)};
}

}  // namespace

double row_error(const Model& model, const Vector& truth, const Vector& row) {
  Judge judge = judge_of_every_variable(model);
  return error_of(model, judge, truth, row);
}

Departure find_departure(const Model& model, const Trajectory& table) {
  Departure found;
  const Request request{
      .t_end = table.t.back(), .find_digits = true, .advice = advice_on_failure, .progress = show_progress};
  in_asked_digits(
      model, request, [&](const Request& attempt) { return compare(model, table, attempt, found); },
      Search::until_interrupted);
  return found;
}

}  // namespace homework::verification
