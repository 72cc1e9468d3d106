#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <odes/analysis/least_squares.hpp>

#include "homework/errors.hpp"
#include "homework/tools/verify/verdict.hpp"

namespace homework::verification {
namespace {

using Sizes = std::vector<double>;

constexpr std::size_t stretches_per_stepper = 12;
constexpr std::size_t stretches_per_fit = 60;
constexpr std::size_t most_parameters = 40;
/// A defect that shrinks by the first factor is evidence for a value; by the second, it is beyond chance.
constexpr double telling_gain = 5;
constexpr double sure_gain = 100;

/// The mean logarithm of the factor by which the defects shrink. A solver's errors span many powers of ten,
/// and logarithms give the accurate stretches as much weight as the others.
double gain(const Sizes& before, const Sizes& after) {
  double sum = 0;
  for (std::size_t k = 0; k < before.size(); ++k) sum += std::log(before[k] / after[k]);
  return sum / static_cast<double>(before.size());
}

std::vector<Stepper> likely_steppers(const Trajectory& table) {
  const double spacing = (table.t.back() - table.t.front()) / static_cast<double>(table.t.size() - 1);
  // ode45 gives a row per step, or puts three more inside each.
  std::vector<Stepper> steppers{{.method = "dopri5", .rows = 1}, {.method = "dopri5", .rows = 4}};
  for (const std::string_view method : {"dopri5", "rk4", "heun", "euler", "backward-euler", "midpoint"}) {
    steppers.push_back({method, spacing});
    for (const double step : {0.1, 0.05, 0.025, 0.02, 0.01, 0.005, 0.002, 0.001}) {
      const double count = spacing / step;
      if (count > 1.5 && count < 1001 && std::abs(count - std::round(count)) < 0.01)
        steppers.push_back({method, step});
    }
  }
  return steppers;
}

/// The one that comes closest to the rows, if any is closer than the true flow, and its gain.
std::pair<std::optional<Stepper>, double> closest_stepper(const Model& model, const Trajectory& table) {
  std::pair<std::optional<Stepper>, double> best{std::nullopt, 0};
  if (model.dae) return best;
  for (const std::size_t rows : {0U, 1U, 4U}) {
    const std::vector<Stretch> stretches =
        stretches_of(model, table, {.most = stretches_per_stepper, .rows = rows});
    const Sizes before = defect_sizes(model, Flow(model, table.t.back()), table, stretches);
    for (const Stepper& stepper : likely_steppers(table)) {
      if (stepper.rows != rows) continue;
      const double gained =
          gain(before, defect_sizes(model, Flow(model, table.t.back(), stepper), table, stretches));
      if (gained > best.second) best = {stepper, gained};
    }
  }
  return best;
}

/// A value is accepted if it shrinks the defects of so many stretches by the factor `gain`.
struct Proof {
  std::size_t stretches;
  double gain;
};

/// The search for the value of one parameter, under one flow.
class Fit {
 public:
  Fit(const Model& model, const ModelChanger& change, const Trajectory& table, std::optional<Stepper> stepper,
      std::vector<Stretch> stretches, Proof proof)
      : model_(model),
        change_(change),
        table_(table),
        stepper_(stepper),
        stretches_(std::move(stretches)),
        proof_(proof),
        before_(defect_sizes(model, Flow(model, table.t.back(), stepper), table, stretches_)) {}

  /// The values that explain the rows about as well as the best one does.
  std::vector<OtherValue> values() const {
    std::vector<std::pair<double, OtherValue>> found;
    double best = 0;
    std::size_t tried = 0;
    for (const Field& field : model_.parameters) {
      const double* const given = std::get_if<double>(&field.value.content);
      if (given == nullptr || ++tried > most_parameters) continue;
      const double value = rounded(field.key, fitted(field.key, *given));
      const Sizes after = sizes(field.key, value);
      if (value == *given || !convinces(after)) continue;
      found.emplace_back(gain(before_, after), OtherValue{field.key, *given, value});
      best = std::max(best, found.back().first);
    }
    std::vector<OtherValue> values;
    for (const auto& [gained, other] : found) {
      if (gained >= 0.8 * best) values.push_back(other);
    }
    // The simplest first: m2 = 3 before m1 = 0.333333.
    std::ranges::stable_sort(values, {}, [](auto& other) { return fmt::formatted_size("{}", other.value); });
    return values;
  }

 private:
  [[nodiscard]] std::optional<Flow> flow(const std::string& name, double value) const {
    try {
      return Flow(change_(name, value), table_.t.back(), stepper_);
    } catch (const UsageError&) {
      return {};  // a value that the model cannot take explains nothing
    }
  }

  [[nodiscard]] Sizes sizes(const std::string& name, double value) const {
    const std::optional<Flow> changed = flow(name, value);
    return changed ? defect_sizes(model_, *changed, table_, stretches_) : Sizes(stretches_.size(), 1);
  }

  /// The defects of the stretches that have a weight, and their slopes by differences.
  [[nodiscard]] std::optional<odes::analysis::Residuals> residuals(const std::string& name, double value,
                                                                   double size, const Sizes& weights) const {
    const double shift = 1e-6 * size;
    const std::optional<Flow> here = flow(name, value);
    const std::optional<Flow> beside = flow(name, value + shift);
    if (!here || !beside) return {};
    const std::size_t n = model_.variables.size();
    odes::analysis::Residuals found{Sizes(weights.size() * n), {weights.size() * n, 1}};
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) continue;
      const std::optional<Vector> d = defect(model_, *here, table_, stretches_[k]);
      const std::optional<Vector> shifted = defect(model_, *beside, table_, stretches_[k]);
      if (!d || !shifted) return {};
      for (std::size_t i = 0; i < n; ++i) {
        found.r[k * n + i] = weights[k] * stretches_[k].weights[i] * (*d)[i];
        found.J(k * n + i, 0) = weights[k] * stretches_[k].weights[i] * ((*shifted)[i] - (*d)[i]) / shift;
      }
    }
    return found;
  }

  /// By the least squares of `fit`, with each stretch weighted by 1 / defect^power in turn: 1 minimises the
  /// sum of the defects, and 2 the sum of their logarithms.
  [[nodiscard]] double fitted(const std::string& name, double given) const {
    double value = given;
    for (const double power : {0, 1, 2}) {
      for (int round = 0; round < (power == 0 ? 1 : 6); ++round) {
        const double size = std::max(std::abs(value), given == 0 ? 1 : std::abs(given) / 100);
        const std::optional<Flow> here = flow(name, value);
        Sizes weights;
        for (const Stretch& stretch : stretches_) {
          const std::optional<Vector> d = here ? defect(model_, *here, table_, stretch) : std::nullopt;
          weights.push_back(d ? std::pow(std::max(stretch.size(*d), least_defect), -power / 2) : 0);
        }
        const auto function = [&](std::span<const double> x) { return residuals(name, x[0], size, weights); };
        const std::optional<odes::analysis::Residuals> first = function({&value, 1});
        if (!first) return value;
        const odes::analysis::Search search{
            .sizes = {size}, .tolerance = 1e-3, .most_trials = power == 0 ? 12 : 1};
        const double last =
            std::exchange(value, odes::analysis::minimise(function, {{value}, *first}, search).x[0]);
        if (std::abs(value - last) < (power < 2 ? 1e-4 : 1e-10) * size) break;
      }
    }
    return value;
  }

  /// To the fewest digits that do nearly as well.
  [[nodiscard]] double rounded(const std::string& name, double value) const {
    const double full = gain(before_, sizes(name, value));
    if (!(full > 0)) return value;
    if (gain(before_, sizes(name, 0)) >= 0.9 * full) return 0;
    for (int digits = 1; digits < 12; ++digits) {
      const double shorter = std::stod(fmt::format("{:.{}g}", value, digits));
      if (gain(before_, sizes(name, shorter)) >= 0.9 * full) return shorter;
    }
    return value;
  }

  /// A wrong value spoils every stretch that it bears on, so hardly any may get worse with the right one.
  [[nodiscard]] bool convinces(const Sizes& after) const {
    // A single variable's defect is one number, which any parameter can cancel.
    const double needed = model_.variables.size() == 1 ? sure_gain : proof_.gain;
    std::size_t in_favour = 0;
    std::size_t against = 0;
    std::size_t with_defects = 0;
    for (std::size_t k = 0; k < after.size(); ++k) {
      in_favour += before_[k] > needed * after[k] ? 1 : 0;
      against += after[k] > telling_gain * before_[k] ? 1 : 0;
      with_defects += before_[k] > needed * least_defect ? 1 : 0;
    }
    return in_favour >= std::clamp<std::size_t>(with_defects, 1, proof_.stretches) &&
           10 * in_favour >= with_defects && 20 * against <= in_favour;
  }

  const Model& model_;
  const ModelChanger& change_;
  const Trajectory& table_;
  std::optional<Stepper> stepper_;
  std::vector<Stretch> stretches_;
  Proof proof_;
  Sizes before_;
};

/// An adaptive solver begins with short, accurate steps, which show a small change of a parameter that later
/// errors hide. The value must have three digits at most, and must not fit the later rows worse.
std::vector<OtherValue> values_from_first_rows(const Model& model, const ModelChanger& change,
                                               const Trajectory& table, const std::vector<Stretch>& later) {
  constexpr std::size_t first_rows = 5;
  if (model.variables.size() == 1) return {};
  std::vector<Stretch> first = stretches_of(model, table, {.most = 2 * first_rows, .rows = 1});
  first.resize(std::min(first.size(), first_rows), first[0]);
  std::vector<OtherValue> values = Fit(model, change, table, {}, first, {1, 3 * telling_gain}).values();
  const Sizes before = defect_sizes(model, Flow(model, table.t.back()), table, later);
  std::erase_if(values, [&](const OtherValue& other) {
    const Flow changed(change(other.parameter, other.value), table.t.back());
    return std::stod(fmt::format("{:.3g}", other.value)) != other.value ||
           gain(before, defect_sizes(model, changed, table, later)) < -0.1;
  });
  return values;
}

}  // namespace

Explanation explain(const Model& model, const ModelChanger& change, const Trajectory& table) {
  if (table.t.back() == table.t.front()) return {};
  const auto [stepper, gained] = closest_stepper(model, table);
  if (stepper) {
    // The method's own error is then out of the way, however large it is.
    const std::vector<OtherValue> values =
        Fit(model, change, table, stepper,
            stretches_of(model, table, {.most = stretches_per_fit, .rows = stepper->rows}), {3, sure_gain})
            .values();
    if (!values.empty()) {
      const Model changed = change(values[0].parameter, values[0].value);
      const auto [confirmed, confirmed_gain] = closest_stepper(changed, table);
      return {confirmed_gain > std::log(sure_gain) ? confirmed : std::nullopt, values};
    }
    if (gained > std::log(sure_gain)) return {stepper};
  }
  const std::vector<Stretch> stretches = stretches_of(model, table, {.most = stretches_per_fit});
  std::vector<OtherValue> values = Fit(model, change, table, {}, stretches, {3, telling_gain}).values();
  if (values.empty()) values = values_from_first_rows(model, change, table, stretches);
  // A parameter can also mimic a part of some other fault.
  std::erase_if(values, [&](const OtherValue& other) {
    return assess(change(other.parameter, other.value), table, {.most = stretches_per_fit}).other_equations();
  });
  return {.values = values};
}

}  // namespace homework::verification
