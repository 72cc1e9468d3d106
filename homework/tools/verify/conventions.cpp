// The ways in which a right table may still differ from the model's own rows.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "homework/tools/verify/defects.hpp"

namespace homework::verification {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// Returns whether variable i stays within one turn and leaps from one end of it to the other.
bool unwrap(std::size_t i, double start, Trajectory& table) {
  const auto [least, most] = std::ranges::minmax_element(table.y, {}, [&](const Vector& y) { return y[i]; });
  // No program wraps its angles into a turn that lies far from 0.
  if ((*most)[i] - (*least)[i] > 1.001 * turn || std::abs(table.y[0][i]) > 1.001 * turn) return false;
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
  // Most rows may be impacts, as when a solver with long steps saves only those.
  const double near = 1e-6 * std::max(median(distances), 1e-3 * std::ranges::max(distances));
  table.keep_rows([&](std::size_t k) {
    if (k == 0) return true;
    const bool twice =
        table.t[k] == table.t[k - 1] || (k + 1 < table.t.size() && table.t[k] == table.t[k + 1]);
    return !twice && distances[k] >= near;
  });
}

}  // namespace

void undo_conventions(const Model& model, Trajectory& table) {
  const Flow flow(model, table.t.back());
  table.first_row = table.y[0];
  bool wrapped = false;
  for (std::size_t i = 0; i < model.variables.size(); ++i)
    wrapped |= is_angle(model, i) && unwrap(i, flow.problem().y0[i], table);
  if (wrapped) table.notes.emplace_back("the angles are wrapped into one turn");
  for (const odes::Event<double>& event : flow.problem().events) {
    if (event.action) drop_rows_on(event, table);
  }
}

}  // namespace homework::verification
