#include "homework/tools/verify/verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace homework::verification {
namespace {

constexpr std::size_t most_stretches = 300;
/// A parameter that is off by less, as 2.6667 is from 8/3, is no fault while every row is right.
constexpr double negligible_change = 1e-4;

/// Whether a first row after the start is further off than the table's own defects can have taken it.
bool is_beyond_drift(const Model& model, const Trajectory& table, const Verdict& verdict) {
  constexpr double margin = 10;
  const Assessment& found = verdict.assessment;
  if (found.t.empty()) return false;
  const std::size_t count = std::min<std::size_t>(found.t.size(), 10);
  double drift = 0;
  for (std::size_t k = 0; k < count; ++k) drift += found.defects[k];
  drift *= margin * std::max(1.0, (table.t[0] - model.t0) / (found.t[count - 1] - table.t[0]));

  const Flow flow(model, table.t.back());
  const Vector start(flow.problem().y0.data(), model.variables.size());
  const std::optional<Vector> truth = flow(model.t0, start, table.t[0]);
  const Vector sizes = 1.0 / stretches_of(model, table, {.most = 2})[0].weights;
  const std::optional<Vector> moved = flow(model.t0, start + drift * sizes, table.t[0]);
  return truth && moved &&
         verdict.departure.errors[0] > std::max(drift, row_error(model, table, *truth, *moved));
}

/// Whether the coordinates set out at other rates than the start's, in a table that has no rates.
bool sets_out_otherwise(const Model& model, const Trajectory& table, const Verdict& verdict) {
  if (!verdict.departs_at || table.t.size() < 2 || verdict.assessment.cause != Assessment::Cause::step_error)
    return false;
  const Flow flow(model, table.t.back());
  const std::optional<Vector> truth =
      flow(model.t0, Vector(flow.problem().y0.data(), model.variables.size()), table.t[0]);
  const Vector weights = stretches_of(model, table, {.most = 2})[0].weights;
  // Only where the first row is about at the start. A method of first order is off by a step's change.
  return truth && table.t[0] - model.t0 <= 2 * (table.t[1] - table.t[0]) &&
         std::ranges::any_of(table.derived, [&](std::size_t i) {
           return std::abs(table.y[0][i] - (*truth)[i]) > 10 * table.uncertainty[0][i] +
                                                              2 * std::abs(table.y[1][i] - table.y[0][i]) +
                                                              0.01 / weights[i];
         });
}

/// A solver's own error can pass for a slightly other constant, as a lag in phase does for a frequency. Such
/// a value has many digits, and leaves a good part of the defects.
bool may_be_solvers_error(const Model& model, const ModelChanger& change, const Trajectory& table,
                          const OtherValue& other) {
  constexpr double beyond_any_solver = 0.05;
  constexpr double whole_gain = 100;
  if (std::abs(other.value - other.given) > beyond_any_solver * std::abs(other.given)) return false;
  const std::vector<Stretch> stretches = stretches_of(model, table, {.most = 60});
  const auto typical = [&](const Model& one) {
    return median(defect_sizes(model, Flow(one, table.t.back()), table, stretches));
  };
  const double gain = typical(model) / typical(change(other.parameter, other.value));
  const bool is_short = std::stod(fmt::format("{:.3g}", other.value)) == other.value;
  // Nobody types 3.01 for 3, but 9.81 for 9.80665 or 2.67 for 8/3 is usual.
  const bool rounds_given =
      is_short && fmt::formatted_size("{}", other.value) <= fmt::formatted_size("{}", other.given);
  return gain < (rounds_given ? 0 : is_short ? whole_gain / 10 : whole_gain);
}

Verdict::Kind kind_of(const Model& model, const Trajectory& table, const Verdict& verdict) {
  using enum Verdict::Kind;
  if (verdict.departure.row == 0U && (table.t[0] == model.t0 || is_beyond_drift(model, table, verdict)))
    return wrong_start;
  if (!table.derived.empty() && sets_out_otherwise(model, table, verdict)) return wrong_start;
  const Explanation& explanation = verdict.explanation;
  if (!explanation.values.empty()) {
    const OtherValue& other = explanation.values[0];
    if (verdict.departs_at || std::abs(other.value - other.given) > negligible_change * std::abs(other.given))
      return wrong_equations;
  }
  if (!verdict.departs_at) return true_orbit;
  return verdict.assessment.other_equations() ? wrong_equations : drifted;
}

}  // namespace

Verdict verify(const Model& model, const ModelChanger& change, const Trajectory& table) {
  Verdict verdict{.departure = find_departure(model, table)};
  const std::optional<std::size_t> row = verdict.departure.row;
  verdict.departs_at = row ? table.t[*row] : table.broken_at;
  verdict.assessment = assess(model, table, {.most = most_stretches, .ending_at = row.value_or(0)});
  verdict.explanation = explain(model, change, table);
  if (!verdict.explanation.stepper)
    std::erase_if(verdict.explanation.values,
                  [&](auto& other) { return may_be_solvers_error(model, change, table, other); });

  Assessment::Cause& cause = verdict.assessment.cause;
  if (verdict.explanation.stepper && cause != Assessment::Cause::jump) cause = Assessment::Cause::step_error;
  verdict.kind = kind_of(model, table, verdict);
  verdict.conclusive = verdict.kind != Verdict::Kind::drifted || cause != Assessment::Cause::too_coarse;
  return verdict;
}

}  // namespace homework::verification
