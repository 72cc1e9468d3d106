// The ways in which a right table may still differ from the model's own rows.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "homework/tools/verify/defects.hpp"

namespace homework::verification {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double degree = turn / 360;

/// The variable that is the derivative of variable i, if there is one.
std::optional<std::size_t> rate_of(const Flow& flow, std::size_t i) {
  Vector y(flow.problem().y0.size());
  for (std::size_t j = 0; j < y.size(); ++j) y[j] = std::sqrt(static_cast<double>(j) + 0.1);
  const double* const rate = std::find(std::begin(y), std::end(y), flow.slope(0, y)[i]);
  if (rate == std::end(y)) return {};
  return rate - std::begin(y);
}

struct Units {
  Vector factors;
  const char* note;
  /// In these units: how far the first row is from the true orbit, and the typical defect of the first rows.
  double start_error = 0;
  double defect = 0;
};

void try_units(const Model& model, const Flow& flow, const Trajectory& table, Units& units) {
  constexpr std::size_t first_rows = 2000;
  Trajectory head;
  for (std::size_t k = 0; k < std::min(table.t.size(), first_rows); ++k) {
    head.t.push_back(table.t[k]);
    head.y.emplace_back(table.y[k] * units.factors);
  }
  const Vector start(flow.problem().y0.data(), units.factors.size());
  units.start_error = std::abs(gap(model, head.y[0], flow(0, start, head.t[0]).value_or(start))).max();
  std::vector<double> defects;
  for (const Stretch& stretch : stretches_of(model, head, {.most = 12})) {
    const std::optional<Vector> d = defect(model, flow, head, stretch);
    const double movement = stretch.size(gap(model, head.y[stretch.to], head.y[stretch.from]));
    defects.push_back(d ? stretch.size(*d) / std::max(movement, least_defect) : 1);
  }
  units.defect = median(defects);
}

void undo_degrees(const Model& model, const Flow& flow, Trajectory& table) {
  const Vector ones(1.0, model.variables.size());
  std::vector<Units> all{{ones, nullptr},
                         {ones, "the angles are in degrees, and their rates in radians per second"},
                         {ones, "the angles and their rates are in degrees"}};
  for (std::size_t i = 0; i < ones.size(); ++i) {
    if (!is_angle(model, i)) continue;
    all[1].factors[i] = all[2].factors[i] = degree;
    if (const std::optional<std::size_t> rate = rate_of(flow, i)) all[2].factors[*rate] = degree;
  }
  if (all[1].factors.min() == 1) return;
  for (Units& units : all) try_units(model, flow, table, units);
  // The start may be wrong, and so may the equations. Either one that fits settles it, the equations first.
  const Units* chosen = all.data();
  for (const Units& units : all) {
    if (units.start_error < std::min(0.01, chosen->start_error)) chosen = &units;
  }
  for (const Units& units : all) {
    if (units.defect < 0.1 && chosen->defect > std::max(0.1, 5 * units.defect)) chosen = &units;
  }
  if (chosen->note == nullptr) return;
  for (Vector& y : table.y) y *= chosen->factors;
  table.notes.emplace_back(chosen->note);
}

/// Returns whether variable i stays within one turn and leaps from one end of it to the other.
bool unwrap(std::size_t i, double start, Trajectory& table) {
  const auto [least, most] = std::ranges::minmax_element(table.y, {}, [&](const Vector& y) { return y[i]; });
  if ((*most)[i] - (*least)[i] > 1.001 * turn) return false;
  bool leaps = false;
  double shift = 0;
  for (std::size_t k = 0; k < table.y.size(); ++k) {
    const double step = table.y[k][i] + shift - (k == 0 ? start : table.y[k - 1][i]);
    if (std::abs(step) > 0.7 * turn) {
      shift -= turn * std::round(step / turn);
      leaps = true;
    }
    table.y[k][i] += shift;
  }
  return leaps;
}

void drop_rows_on(const odes::Event<double>& impact, Trajectory& table) {
  std::vector<double> distances;
  for (std::size_t k = 0; k < table.t.size(); ++k)
    distances.push_back(std::abs(impact.g(table.t[k], {std::begin(table.y[k]), table.y[k].size()})));
  const double near = 1e-6 * median(distances);
  std::size_t kept = 1;
  for (std::size_t k = 1; k < table.t.size(); ++k) {
    const bool twice =
        table.t[k] == table.t[k - 1] || (k + 1 < table.t.size() && table.t[k] == table.t[k + 1]);
    if (twice || distances[k] < near) continue;
    table.t[kept] = table.t[k];
    table.y[kept++] = table.y[k];
  }
  table.t.resize(kept);
  table.y.resize(kept);
}

}  // namespace

void undo_conventions(const Model& model, Trajectory& table) {
  const Flow flow(model, table.t.back());
  undo_degrees(model, flow, table);
  bool wrapped = false;
  for (std::size_t i = 0; i < model.variables.size(); ++i)
    wrapped |= is_angle(model, i) && unwrap(i, flow.problem().y0[i], table);
  if (wrapped) table.notes.emplace_back("the angles are wrapped into one turn");
  for (const odes::Event<double>& event : flow.problem().events) {
    if (event.action) drop_rows_on(event, table);
  }
}

}  // namespace homework::verification
