#include "homework/tools/verify/verdict.hpp"

#include <algorithm>
#include <cmath>

namespace homework::verification {
namespace {

constexpr std::size_t most_stretches = 300;
/// A parameter that is off by less, as 2.6667 is from 8/3, is no fault while every row is right.
constexpr double negligible_change = 1e-4;

/// Whether a first row after t = 0 is further off than the table's own defects can have taken it.
bool is_beyond_drift(const Model& model, const Trajectory& table, const Verdict& verdict) {
  constexpr double margin = 10;
  const Assessment& found = verdict.assessment;
  if (found.t.empty()) return false;
  const std::size_t count = std::min<std::size_t>(found.t.size(), 10);
  double drift = 0;
  for (std::size_t k = 0; k < count; ++k) drift += found.defects[k];
  drift *= margin * std::max(1.0, table.t[0] / (found.t[count - 1] - table.t[0]));

  const Flow flow(model, table.t.back());
  const Vector start(flow.problem().y0.data(), model.variables.size());
  const std::optional<Vector> truth = flow(0, start, table.t[0]);
  const std::optional<Vector> moved = flow(0, start + drift * (1.0 + std::abs(start)), table.t[0]);
  return truth && moved && verdict.departure.errors[0] > std::max(drift, row_error(model, *truth, *moved));
}

Verdict::Kind kind_of(const Model& model, const Trajectory& table, const Verdict& verdict) {
  using enum Verdict::Kind;
  if (verdict.departure.row == 0U && (table.t[0] == 0 || is_beyond_drift(model, table, verdict)))
    return wrong_start;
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

  Assessment::Cause& cause = verdict.assessment.cause;
  if (verdict.explanation.stepper && cause != Assessment::Cause::jump) cause = Assessment::Cause::step_error;
  verdict.kind = kind_of(model, table, verdict);
  verdict.conclusive = verdict.kind != Verdict::Kind::drifted || cause != Assessment::Cause::too_coarse;
  return verdict;
}

}  // namespace homework::verification
