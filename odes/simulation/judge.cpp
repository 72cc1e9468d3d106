#include <algorithm>
#include <cmath>

#include <odes/detail/loop/variable_sizes.hpp>
#include <odes/simulation/judge.hpp>

namespace odes::simulation {

Judge::Judge(const std::vector<Variable>& variables) : variables_(variables.size()) {
  values_.reserve(variables_);
  for (const Variable& variable : variables) values_.push_back({variable.judged, variable.family, 1});
}

Judge::Judge(const Model& model, double nudge, State open_values) : Judge(model.variables) {
  if (!model.equations) return;
  gauge_.emplace(*model.equations, open_values);
  t0_ = model.t0;
  nudge_ = nudge;
  // A conserved column is judged by its drift.
  for (const equations::System::Column& column : model.equations->compiled().system.columns)
    values_.push_back({column.conserved ? Variable::Judged::not_at_all : Variable::Judged::as_size, {}, 0});
  for (Value& value : values_) value.floor = detail::least_size<double>() / horizon_bound;
}

double Judge::scale(std::size_t i) const {
  constexpr double part_of_family = 1e-3;
  const Value& value = values_[i];
  const double size = std::max(
      {value.peak, value.floor, value.family ? part_of_family * values_[*value.family].family_size : 0});
  return value.judged == Variable::Judged::as_angle ? std::min(size, 1.0) : size;
}

void Judge::share(const Value& value) {
  if (!value.family) return;
  double& size = values_[*value.family].family_size;
  size = std::max({size, value.peak, value.floor});
}

void Judge::add_sizes(State values) {
  for (std::size_t i = 0; i < std::min(values.size(), values_.size()); ++i) {
    if (!std::isfinite(values[i]) || std::abs(values[i]) <= values_[i].peak) continue;
    values_[i].peak = std::abs(values[i]);
    share(values_[i]);
  }
}

double Judge::difference(State truth, State other, double t) {
  constexpr int most_rounds = 4;  // in which noise is passed on from one variable to the next
  add_sizes(truth);
  for (std::size_t i = 0; i < std::min(truth.size(), values_.size()); ++i) {
    Value& value = values_[i];
    const bool counts =
        value.judged != Variable::Judged::not_at_all && (std::isfinite(truth[i]) || std::isfinite(other[i]));
    value.gap = !counts ? 0 : std::isnan(truth[i] - other[i]) ? INFINITY : std::abs(truth[i] - other[i]);
    value.widest_gap = std::max(value.widest_gap, value.gap);
  }
  for (int round = 0;; ++round) {
    double largest = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) largest = std::max(largest, gap(i) / scale(i));
    if (2 * largest <= horizon_bound || round == most_rounds || !gauge_ ||
        !allow_for_noise(*gauge_, t, truth.first(variables_)))
      return largest;
  }
}

/// Returns whether a scale has grown.
bool Judge::allow_for_noise(Gauge& gauge, double t, State truth) {
  // A value is noise if it has never had two right digits, nor reached a millionth of its terms.
  constexpr double fewest_gaps = 30, least_part = 1e-6;
  // And any value may move by so many times what the nudge does to its terms.
  constexpr double nudges = 10;
  constexpr int most_measured = 64;
  std::vector<double> sizes(variables_);
  for (std::size_t i = 0; i < variables_; ++i) sizes[i] = scale(i);
  const std::vector<double> starts = gauge.terms_of_starts(), rates = gauge.terms_of_rates(t, truth, sizes);
  bool has_grown = false;
  int measured = 0;
  for (std::size_t i = 0; i < values_.size() && measured < most_measured; ++i) {
    Value& value = values_[i];
    if (2 * value.gap <= horizon_bound * scale(i)) continue;
    ++measured;
    const double terms = i >= variables_
                             ? gauge.terms_of_column(i - variables_, t, truth, sizes)
                             : std::max(starts[i], rates[i] * gauge.memory(i, t, truth, std::abs(t - t0_)));
    const bool is_noise = value.peak <= fewest_gaps * value.widest_gap && value.peak <= least_part * terms;
    const double floor = is_noise ? terms : std::min(nudges * nudge_ / horizon_bound, least_part) * terms;
    if (!(floor > scale(i))) continue;
    value.floor = floor;
    share(value);
    has_grown = true;
  }
  return has_grown;
}

}  // namespace odes::simulation
