#include "homework/tools/run/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace homework {
Observer sampler(double spacing, double t_end, std::function<void(double t, State y)> receiver, double t0) {
  const double direction = t_end < t0 ? -1 : 1;
  return [=, receiver = std::move(receiver), count = 0.0, next = t0](const odes::Step<double>& step) mutable {
    while (direction * next <= direction * step.t()) {
      receiver(next, step.polynomial_at(next));
      const double following = t0 + direction * ++count * spacing;
      const bool is_last = direction * following > direction * t_end - 1e-6 * spacing;
      next = next == t_end ? direction * INFINITY : is_last ? t_end : following;
    }
  };
}

Observer Trace::observer(const odes::simulation::Model& model, double t_end) {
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

const std::vector<double>& Trace::operator[](std::string_view column) const {
  return columns.at(static_cast<std::size_t>(std::find(names.begin(), names.end(), column) - names.begin()));
}

}  // namespace homework
