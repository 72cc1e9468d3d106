#include "homework/tools/run/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace homework {
namespace {

void drop_every_other(std::vector<double>& values) {
  for (std::size_t k = 0; 2 * k < values.size(); ++k) values[k] = values[2 * k];
  values.resize((values.size() + 1) / 2);
}

/// Whether many points are, on average, over a twentieth of their range from their neighbours.
bool is_scattered(const std::vector<double>& values) {
  constexpr std::size_t many = 10000;
  constexpr double least_telling_range = 1e-6;  // a smaller one may be the solver's noise
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (values.size() < many || !(*most - *least > least_telling_range)) return false;
  double travel = 0;
  for (std::size_t k = 1; k < values.size(); ++k) travel += std::abs(values[k] - values[k - 1]);
  return travel > (*most - *least) * static_cast<double>(values.size()) / 20;
}

}  // namespace

Observer sampler(double spacing, double t_end, std::function<void(double t, State y)> receiver, double t0) {
  const double direction = t_end < t0 ? -1 : 1;
  return [=, receiver = std::move(receiver), count = 0.0, next = t0](const Step& step) mutable {
    while (direction * next <= direction * step.t()) {
      receiver(next, step.polynomial_at(next));
      const double following = t0 + direction * ++count * spacing;
      const bool is_last = direction * following > direction * t_end - 1e-6 * spacing;
      next = next == t_end ? direction * INFINITY : is_last ? t_end : following;
    }
  };
}

Observer Trace::observer(const Model& model, double t_end) {
  constexpr double most_points = 60000;
  constexpr double least_points = 2000;
  const double smooth =
      std::min(model.natural_step > 0 ? model.natural_step / 8 : t_end, t_end / least_points);
  const double spacing = std::max(smooth, t_end / most_points);
  continuous = spacing <= 4 * smooth;
  names = model.columns;
  columns.resize(names.size());
  return sampler(spacing, t_end, [this, columns_at = model.in_double({}).columns](double time, State y) {
    add(time, columns_at({time, y, y}));
  });
}

void Trace::add(double time, const std::vector<double>& row) {
  t.push_back(time);
  for (std::size_t i = 0; i < row.size(); ++i) columns[i].push_back(row[i]);
}

Observer Trace::follower(std::vector<std::string> chosen, double span,
                         std::function<std::vector<double>(double t, State y)> values) {
  constexpr std::size_t most_points = 40000;
  // A column may swing many times in a step that the variables find easy.
  static constexpr double least_per_step = 16, least_points = 8000;
  names = std::move(chosen);
  columns.resize(names.size());
  return [this, span, values = std::move(values), stride = std::size_t{1},
          next = std::size_t{0}](const Step& step) mutable {
    const auto per_step = static_cast<std::size_t>(
        std::max(least_per_step, least_points * std::abs(step.t() - step.t_start()) / span));
    for (; next < per_step; next += stride) {
      const double time =
          std::lerp(step.t_start(), step.t(), static_cast<double>(next) / static_cast<double>(per_step - 1));
      add(time, values(time, step.polynomial_at(time)));
    }
    next -= per_step;
    last_time_ = step.t();
    last_row_ = values(step.t(), step.y());
    if (t.size() < most_points) return;
    stride *= 2;
    drop_every_other(t);
    std::for_each(columns.begin(), columns.end(), drop_every_other);
  };
}

void Trace::finish() {
  add(last_time_, last_row_);
  continuous = std::none_of(columns.begin(), columns.end(), is_scattered);
}

const std::vector<double>& Trace::operator[](std::string_view column) const {
  return columns.at(static_cast<std::size_t>(std::find(names.begin(), names.end(), column) - names.begin()));
}

}  // namespace homework
