// Chooses among the layouts, by what the table's first rows do under each.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/tools/verify/defects.hpp"
#include "homework/tools/verify/layouts.hpp"

namespace homework::verification {
namespace {

/// Bounds on a Trial's measures. A crude solver stays well inside each, and a wrong layout far outside.
constexpr double fitting_start = 0.01;
constexpr double fitting_rates = 0.15;
constexpr double fitting_defect = 0.06;
constexpr double convincing_defect = 0.01;
/// If rows typically differ by more of a column's range, its neighbours say nothing of a rate.
constexpr double coarse_step = 0.25;

/// The typical change from row to row, as a part of the range, in the column where it is largest.
double typical_step(const Table& table) {
  double largest = 0;
  for (std::size_t j = 0; j < table.width(); ++j) {
    std::vector<double> values;
    for (std::size_t k = 0; k < std::min<std::size_t>(table.rows.size(), 20'000); ++k) {
      if (std::isfinite(table.rows[k][j])) values.push_back(table.rows[k][j]);
    }
    if (values.size() < 2) continue;
    const auto [least, most] = std::ranges::minmax(values);
    double path = 0;
    for (std::size_t k = 1; k < values.size(); ++k) path += std::abs(values[k] - values[k - 1]);
    // A constant's rounding errors, as in a column of energy, are no motion.
    if (most - least > 1e-3 * std::abs(most))
      largest = std::max(largest, path / static_cast<double>(values.size() - 1) / (most - least));
  }
  return largest;
}

/// Few enough rows to try every layout on, and far enough apart to show motion.
Table head_of(const Table& table, double step) {
  constexpr std::size_t most_rows_tried = 150;
  const double most = std::max(1.0, static_cast<double>(table.t.size()) / most_rows_tried);
  const auto stride = static_cast<std::size_t>(std::clamp(0.02 / (step + 1e-9), 1.0, most));
  Table head;
  for (std::size_t k = 0; k < table.t.size() && head.t.size() < most_rows_tried; k += stride) {
    head.t.push_back(table.t[k]);
    head.rows.push_back(table.rows[k]);
  }
  return head;
}

/// How far the rates are from being the coordinates' derivatives, from 0 to 1. No parameter bears on it.
double misfit_of_rates(const Model& model, const std::vector<Pair>& pairs, const Trajectory& head,
                       std::size_t rows) {
  double worst = 0;
  for (const auto& [coordinate, rate] : pairs) {
    double misfit = 0;
    double size = 0;
    for (std::size_t k = 1; k < std::min(rows, head.t.size()); ++k) {
      const double moved = gap(model, head.y[k], head.y[k - 1])[coordinate];
      const double expected = (head.t[k] - head.t[k - 1]) * (head.y[k][rate] + head.y[k - 1][rate]) / 2;
      misfit += std::abs(moved - expected);
      size += std::abs(moved) + std::abs(expected);
    }
    if (size > 0) worst = std::max(worst, misfit / size);
  }
  return worst;
}

double misfit_of_start(const Model& model, const Flow& flow, const Trajectory& head) {
  const Vector start(flow.problem().y0.data(), model.variables.size());
  const Vector truth = flow(model.t0, start, head.t[0]).value_or(start);
  Vector error = std::abs(gap(model, head.y[0], truth));
  for (const std::size_t i : head.derived) error[i] = 0;
  const Vector least = least_sizes(model, head);
  for (std::size_t i = 0; i < error.size(); ++i) {
    double size = std::max(std::abs(truth[i]), least[i]);
    for (std::size_t k = 0; k <= head.t.size() / 10; ++k) size = std::max(size, std::abs(head.y[k][i]));
    error[i] /= is_angle(model, i) ? std::min(size, 1.0) : size;
  }
  return error.max();
}

/// The typical defect, as a part of the movement.
double misfit_of_equations(const Model& model, const Flow& flow, const Trajectory& head) {
  std::vector<double> defects;
  for (const Stretch& stretch : stretches_of(model, head, {.most = 12})) {
    const std::optional<Vector> d = defect(model, flow, head, stretch);
    const double movement = stretch.size(gap(model, head.y[stretch.to], head.y[stretch.from]));
    defects.push_back(d ? stretch.size(*d) / std::max(movement, least_defect) : 1);
  }
  return defects.empty() ? 1 : median(defects);
}

struct Trial {
  const Layout* layout;
  bool start_fits;
  double defect;
};

/// The plainest, unless another follows the equations clearly better.
const Trial* best_of(const std::vector<Trial>& trials, bool start_fits) {
  const Trial* best = nullptr;
  for (const Trial& trial : trials) {
    if (trial.start_fits != start_fits) continue;
    if (best == nullptr ||
        (trial.defect < fitting_defect && best->defect > std::max(convincing_defect / 3, 3 * trial.defect)))
      best = &trial;
  }
  return best;
}

const Layout* choose(const Model& model, const Table& table, const std::vector<Layout>& layouts,
                     bool start_known) {
  const std::vector<Pair> pairs = pairs_of(model);
  const Flow flow(model, table.t.back());
  const double step = typical_step(table);
  const Table first_rows = head_of(table, step);
  const bool coarse = step > coarse_step;
  std::vector<Trial> trials;
  for (const Layout& layout : layouts) {
    const Trajectory head = read_as(layout, model, pairs, first_rows);
    if (head.t.empty()) continue;
    const bool start_fits = start_known && misfit_of_start(model, flow, head) < fitting_start;
    if (layout.far_fetched && !start_fits) continue;
    // Wrong equations may soon drive the motion too fast for the rows.
    const bool rates_fit = std::min(misfit_of_rates(model, pairs, head, 10),
                                    misfit_of_rates(model, pairs, head, head.t.size())) < fitting_rates;
    if (!rates_fit && !coarse) continue;
    const double defect = misfit_of_equations(model, flow, head);
    if (start_fits && defect < convincing_defect / 3) return &layout;
    if (!layout.far_fetched || defect < fitting_defect) trials.push_back({&layout, start_fits, defect});
  }

  const Trial* const at_start = best_of(trials, true);
  const Trial* const elsewhere = best_of(trials, false);
  const bool outweighed = at_start != nullptr && elsewhere != nullptr &&
                          elsewhere->defect < convincing_defect &&
                          at_start->defect > std::max(fitting_defect, 10 * elsewhere->defect);
  if (at_start != nullptr && !outweighed) return at_start->layout;
  if (elsewhere != nullptr && (elsewhere->defect < fitting_defect || elsewhere->layout->named))
    return elsewhere->layout;
  // Rates that are the derivatives of their coordinates in one order only have shown what they are.
  if (trials.size() == 1 && !coarse && 2 * pairs.size() == model.variables.size() &&
      trials[0].layout->kind == Layout::Kind::state)
    return trials[0].layout;
  return layouts[0].named ? layouts.data() : nullptr;
}

}  // namespace

Trajectory recognise(const Model& model, const Table& table, bool start_known) {
  const std::vector<Layout> layouts = possible_layouts(model, table);
  const Layout* const layout =
      layouts.size() == 1 && layouts[0].named ? layouts.data() : choose(model, table, layouts, start_known);
  if (layout == nullptr) {
    refuse(
        "cannot tell what the columns are: in no usual order do they {}follow the equations. Check the "
        "parameters{}, or name the columns, as in {} t,{}",
        start_known ? "begin at the start, or " : "", start_known ? " and the start" : "",
        table.columns_option,
        fmt::join(model.columns.data(),
                  model.columns.data() + std::min<std::size_t>(model.variables.size(), 12), ","));
  }
  Trajectory read = read_as(*layout, model, pairs_of(model), table);
  if (read.t.empty()) refuse("the table's first row holds NaN or infinity");
  find_precision(table, layout->places, read);
  read.notes = table.notes;
  for (const std::string& note : notes_on(*layout, model, table)) read.notes.push_back(note);
  return read;
}

}  // namespace homework::verification
