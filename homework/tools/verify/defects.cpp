#include "homework/tools/verify/defects.hpp"

#include <algorithm>
#include <cmath>

#include <odes/simulation/gauge.hpp>

namespace homework::verification {
namespace {

// Sizes are relative to those of the variables. The bounds were set on tables from Octave's and SciPy's
// solvers and from fixed-step methods, with right and wrong equations. On 70 seeded tables of random
// pendulums, from four of SciPy's solvers at tolerances from 1e-3 to 1e-9, all 30 right ones passed, and all
// 30 with a missing square, a wrong sign or a wrong start were caught. So were 8 of 10 with g = 9.81; the
// other two had a tolerance of 1e-3 and rows 0.1 s apart.

constexpr double least_stretches = 30;
/// A variable counts as no smaller than this part of its largest size, and a movement likewise.
constexpr double least_scale = 1e-3;
/// The absolute tolerance of ode45 and solve_ivp. A variable near it is spoilt, and not by its equation. One
/// below it would be sheer noise, so whoever computed that has set another tolerance.
constexpr double usual_atol = 1e-6;
/// A crude solver's allowed defect sums a floor, a share of the state's change, and a multiple of ode45's.
constexpr double allowed_always = 0.003;
constexpr double allowed_per_movement = 0.03;
constexpr double allowed_per_crude_error = 5;
/// A stretch with a larger allowance would pass wrong equations too, so it is left out.
constexpr double telling_allowance = 0.25;
constexpr std::size_t least_telling = 3;
constexpr std::size_t least_for_ratios = 16;
/// Bounds on Measure::own / Measure::fed. Below the first a variable follows its equation; above the second
/// it errs by itself.
constexpr double spared_ratio = 0.5;
constexpr double unspared_ratio = 1.2;

struct Measure {
  const Stretch* stretch;
  /// Weighted. The defect is the sum of what arose in a variable's own equation and what the others fed in.
  Vector defect, own, fed;
  /// The error of Euler's method at the rows' spacing: the change of f times half that spacing.
  Vector euler;
  double movement;
  double allowance;
  /// What the usual absolute tolerance may add to that.
  double for_atol;
};

double norm(const Vector& v) { return std::sqrt((v * v).sum()); }

template <class Quantity>
double median_of(const std::vector<Measure>& measures, Quantity quantity) {
  std::vector<double> values(measures.size());
  std::transform(measures.begin(), measures.end(), values.begin(), quantity);
  return median(values);
}

std::optional<Measure> measure(const Model& model, const Flow& flow, const Flow& crude,
                               const Trajectory& table, const Stretch& stretch) {
  const double from = table.t[stretch.from];
  const double to = table.t[stretch.to];
  const Vector& first = table.y[stretch.from];
  const Vector& last = table.y[stretch.to];
  const std::optional<Vector> reached = flow(from, first, to);
  if (!reached) return {};
  const Vector d = gap(model, last, *reached);
  // An error that arises evenly is carried on by the flow for half of the stretch, on average.
  const Vector moved = flow(from, first + d / 2.0, to).value_or(*reached);
  const Vector fed = gap(model, moved, *reached) - d / 2.0;

  Vector rounding = last;
  for (double& entry : rounding) entry = table.rounding(entry);
  if (!table.derived.empty()) rounding += table.uncertainty[stretch.from] + table.uncertainty[stretch.to];
  Vector atol = usual_atol * stretch.weights;
  for (double& part : atol) part = part < 0.5 ? part : 0;
  const double movement = std::min(1.0, stretch.size(gap(model, *reached, first)));
  const double crude_error = stretch.size(gap(model, crude(from, first, to).value_or(*reached), *reached));
  const double spacing = (to - from) / static_cast<double>(stretch.to - stretch.from);
  const Vector turning =
      model.dae ? Vector(d.size()) : Vector(flow.slope(to, *reached) - flow.slope(from, first));
  const Vector& w = stretch.weights;
  return Measure{&stretch,
                 d * w,
                 (d - fed) * w,
                 fed * w,
                 turning * w * (spacing / 2),
                 movement,
                 allowed_always + allowed_per_movement * movement + allowed_per_crude_error * crude_error +
                     4 * (stretch.size(rounding) + movement * table.rounding(to) / (to - from)),
                 3 * norm(atol)};
}

/// The least ratio, among the variables, of a variable's own defect to what the others feed into it.
double least_own_share(const std::vector<Measure>& measures) {
  double least = INFINITY;
  for (std::size_t i = 0; i < measures[0].defect.size(); ++i) {
    if (median_of(measures, [&](const Measure& m) { return std::abs(m.fed[i]); }) < 100 * least_defect)
      continue;
    least = std::min(least, median_of(measures, [&](const Measure& m) {
                       return std::abs(m.own[i] / (m.fed[i] + 1e-300));
                     }));
  }
  return least;
}

/// The c with which variable i errs by c * Measure::euler, as under a method of first order whose step is no
/// longer than the rows are apart. It is negative for an explicit method, and 0 if there is none.
double first_order_factor(const std::vector<Measure>& measures, std::size_t i) {
  const double c = median_of(measures, [&](const Measure& m) { return m.own[i] / (m.euler[i] + 1e-300); });
  const double rest =
      median_of(measures, [&](const Measure& m) { return std::abs(m.own[i] - c * m.euler[i]); });
  const double whole = median_of(measures, [&](const Measure& m) { return std::abs(m.own[i]); });
  return std::abs(c) < 1.5 && rest < whole / 4 ? c : 0;
}

std::size_t worst_variable(const std::vector<Measure>& measures) {
  Vector sums(measures[0].own.size());
  for (const Measure& m : measures) sums += std::abs(m.own) / (norm(m.own) + least_defect);
  return static_cast<std::size_t>(std::max_element(std::begin(sums), std::end(sums)) - std::begin(sums));
}

Assessment::Cause cause_of(const std::vector<Measure>& measures, const Trajectory& table, Assessment& found) {
  using enum Assessment::Cause;
  const double own_share = least_own_share(measures);
  const double first_order = first_order_factor(measures, found.variable);
  // Where every variable errs by itself, the solver may be a fixed-step one of low order.
  const double euler_allowed =
      first_order != 0 || own_share > unspared_ratio || !table.derived.empty() ? 2 : 0;
  const auto excess = [&](const Measure& m) {
    return norm(m.defect) / (m.allowance + m.for_atol + euler_allowed * norm(m.euler));
  };
  const auto beyond = std::ranges::count_if(measures, [&](const Measure& m) { return excess(m) > 1; });
  if (static_cast<double>(beyond) > 0.4 * static_cast<double>(measures.size())) return large_defects;
  // Not for Euler's method: with the term a h^2 / 2 added, it too gets the positions nearly right.
  // Nor for estimated rates, which the coordinates follow by their making.
  if (table.derived.empty() && measures.size() >= least_for_ratios && own_share < spared_ratio &&
      first_order >= 0)
    return one_sided;

  const double usual = median_of(measures, [](const Measure& m) { return norm(m.defect); });
  for (const Measure& m : measures) {
    if (excess(m) < 2 || norm(m.defect) < 1000 * usual) continue;
    found.jump_at = table.t[m.stretch->to];
    return jump;
  }
  return step_error;
}

Assessment assess_stretches(const Model& model, const Trajectory& table,
                            const std::vector<Stretch>& stretches) {
  const Flow flow(model, table.t.back());
  const Flow crude = Flow::crude(model, table.t.back());
  Assessment found;
  std::vector<Measure> telling;
  for (const Stretch& stretch : stretches) {
    const std::optional<Measure> m = measure(model, flow, crude, table, stretch);
    if (!m) continue;
    found.t.push_back(table.t[stretch.to]);
    found.defects.push_back(norm(m->defect));
    found.allowances.push_back(m->allowance);
    if (m->allowance < telling_allowance) telling.push_back(*m);
  }
  if (telling.size() < least_telling || 2 * telling.size() < found.t.size()) return found;
  found.typical =
      median_of(telling, [](const Measure& m) { return norm(m.defect) / std::max(m.movement, least_scale); });
  found.variable = worst_variable(telling);
  found.cause = cause_of(telling, table, found);
  // Estimated rates leave only the defects' size to go by, and Euler's method can match that of a fault.
  constexpr double telling_defect = 0.05;
  if (!table.derived.empty() && found.cause == Assessment::Cause::step_error &&
      found.typical > telling_defect)
    found.cause = Assessment::Cause::too_coarse;
  return found;
}

/// At most `most`: the earliest, where a solver has done the least harm, and others evenly.
std::vector<Stretch> sample_of(const std::vector<Stretch>& all, std::size_t most, std::size_t ending_at) {
  std::vector<Stretch> sample;
  const std::size_t stride = all.size() <= most ? 1 : 1 + 2 * all.size() / most;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (k < most / 2 || k % stride == 0 || all[k].to == ending_at) sample.push_back(all[k]);
  }
  return sample;
}

}  // namespace

double Stretch::size(const Vector& v) const { return norm(v * weights); }

double median(std::vector<double> values) {
  if (values.empty()) return NAN;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Vector least_sizes(const Model& model, const Trajectory& table) {
  constexpr double noise_in_terms = 1e-6;
  Vector peaks(model.variables.size());
  for (std::size_t k = 0; k < table.y.size(); k += 1 + table.y.size() / 1000) {
    for (std::size_t i = 0; i < peaks.size(); ++i) peaks[i] = std::max(peaks[i], std::abs(table.y[k][i]));
  }
  const Gauge::Values first(std::begin(table.y[0]), peaks.size());
  std::optional<Gauge> gauge;
  if (model.equations) gauge.emplace(*model.equations);
  const std::vector<double> terms =
      gauge ? gauge->terms_of_rates(table.t[0], first, {std::begin(peaks), peaks.size()})
            : std::vector<double>();
  Vector least(peaks.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    // One that starts with a size and then grows by powers of ten is measured against that size.
    const double size = first[i] == 0 ? peaks[i] : std::min(peaks[i], std::abs(first[i]) / least_scale);
    least[i] = least_scale * (is_angle(model, i) ? std::min(size, 1.0) : size);
    // One that is only the noise of terms that cancel is measured against those.
    const double made_of =
        gauge ? terms[i] * gauge->memory(i, table.t[0], first, table.t.back() - table.t[0]) : 0;
    if (peaks[i] < noise_in_terms * made_of) least[i] = least_scale * made_of;
    if (!(least[i] > 0) || (is_angle(model, i) && least[i] > 1)) least[i] = 1;
  }
  return least;
}

std::vector<Stretch> stretches_of(const Model& model, const Trajectory& table, const Cut& cut) {
  const double longest = (table.t.back() - table.t.front()) / least_stretches;
  Vector scales = least_sizes(model, table);
  const auto widen = [&](std::size_t k) {
    for (std::size_t i = 0; i < scales.size(); ++i)
      scales[i] = std::clamp(std::abs(table.y[k][i]), scales[i], is_angle(model, i) ? 1 : HUGE_VAL);
  };
  // A variable that starts from 0 has its size only a little later.
  for (std::size_t k = 0; k < table.t.size() && table.t[k] <= table.t.front() + longest; ++k) widen(k);

  std::vector<Stretch> all;
  for (std::size_t from = 0, to = 1; to < table.t.size(); ++to) {
    widen(to);
    const Stretch stretch{from, to, 1.0 / scales};
    const double length = table.t[to] - table.t[from];
    const bool ends = cut.rows > 0 ? to - from >= cut.rows
                                   : length >= longest || to + 1 == table.t.size() || to == cut.ending_at ||
                                         stretch.size(gap(model, table.y[to], table.y[from])) >= cut.movement;
    if (!ends || length == 0) continue;
    all.push_back(stretch);
    from = to;
  }
  return sample_of(all, cut.most, cut.ending_at);
}

std::optional<Vector> defect(const Model& model, const Flow& flow, const Trajectory& table,
                             const Stretch& stretch) {
  const std::optional<Vector> reached =
      flow(table.t[stretch.from], table.y[stretch.from], table.t[stretch.to]);
  if (!reached) return {};
  return gap(model, table.y[stretch.to], *reached);
}

std::vector<double> defect_sizes(const Model& model, const Flow& flow, const Trajectory& table,
                                 const std::vector<Stretch>& stretches) {
  std::vector<double> sizes;
  for (const Stretch& stretch : stretches) {
    const std::optional<Vector> d = defect(model, flow, table, stretch);
    sizes.push_back(d ? std::clamp(stretch.size(*d), least_defect, 1.0) : 1);
  }
  return sizes;
}

Assessment assess(const Model& model, const Trajectory& table, Cut cut) {
  Assessment found = assess_stretches(model, table, stretches_of(model, table, cut));
  if (found.cause != Assessment::Cause::step_error) return found;
  // Over shorter stretches it shows more sharply in which equation an error arose.
  cut.movement /= 4;
  const Assessment closer = assess_stretches(model, table, stretches_of(model, table, cut));
  return closer.cause == Assessment::Cause::one_sided ? closer : found;
}

}  // namespace homework::verification
