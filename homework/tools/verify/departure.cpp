#include <algorithm>
#include <cmath>

#include "homework/tools/verify/verdict.hpp"

namespace homework::verification {
namespace {

/// In double precision the true orbit goes on past the departure for so many steps, for the figure.
constexpr std::uint64_t steps_for_the_figure = 100'000;

Judge judge_of_every_variable(Model model, const Trajectory& table) {
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    if (!is_angle(model, i) && !is_algebraic(model, i)) model.variables[i].judged = Variable::Judged::as_size;
  }
  for (const std::size_t i : table.derived) model.variables[i].judged = Variable::Judged::not_at_all;
  Judge judge(model, 0);
  // A variable that starts from nothing has no size yet, against which the first rows could be judged.
  const std::vector<double> start = model.in_double({}).problem.y0;
  std::vector<double> sizes(start.size());
  const Vector least = least_sizes(model, table);
  for (std::size_t k = 0; k < table.y.size(); ++k) {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (std::abs(start[i]) < least[i]) sizes[i] = std::max({sizes[i], least[i], std::abs(table.y[k][i])});
    }
    if (table.t[k] - table.t[0] > (table.t.back() - table.t[0]) / 4) break;
  }
  judge.add_sizes(sizes);
  return judge;
}

/// Of row k. The first is allowed its rounding, so that a start is not wrong for being printed briefly.
double error_of(const Model& model, Judge& judge, const Vector& truth, const Trajectory& table,
                std::size_t k) {
  Vector difference = gap(model, table.y[k], truth);
  for (std::size_t i = 0; i < truth.size() && k == 0; ++i) {
    if (std::abs(difference[i]) <= table.rounding(truth[i])) difference[i] = 0;
  }
  const Vector nearest = truth + difference;
  return judge.difference({std::begin(truth), truth.size()}, {std::begin(nearest), truth.size()}, table.t[k]);
}

/// In the result, the run ends at the row that decides.
Result compare(const Model& model, const Trajectory& table, Request request, Departure& found) {
  const int digits = request.digits;
  found = {.digits = digits};
  Judge judge = judge_of_every_variable(model, table);
  const auto add = [&](const std::vector<double>& truth) {
    const std::size_t k = found.errors.size();
    found.errors.push_back(error_of(model, judge, Vector(truth.data(), truth.size()), table, k));
    if (!found.row && found.errors.back() > horizon_bound) found.row = k;
  };
  const auto next_is_by = [&](double t) {
    return found.errors.size() < table.t.size() && table.t[found.errors.size()] <= t;
  };
  while (next_is_by(model.t0)) add(model.in_double({}).problem.y0);
  if (table.t.back() == model.t0) return {};

  request.observers = {[&](const Step& step) {
    while (next_is_by(step.t())) {
      const double t = table.t[found.errors.size()];
      add(digits == double_digits ? step.at(t) : step.polynomial_at(t));
    }
    // A variable's largest size so far may fall between rows.
    judge.add_sizes(step.y());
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

double row_error(const Model& model, const Trajectory& table, const Vector& truth, const Vector& row) {
  Judge judge = judge_of_every_variable(model, table);
  return error_of(model, judge, truth, {.t = {table.t[0]}, .y = {row}}, 0);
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
