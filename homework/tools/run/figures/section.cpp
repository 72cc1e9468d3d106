#include "homework/tools/run/figures/section.hpp"

#include <algorithm>
#include <cmath>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

std::vector<bool> marks_of(const odes::Equations& model) {
  std::vector<bool> is_mark;
  for (const odes::Event<double>& event : model.problem<double>().events)
    is_mark.push_back(!event.action && event.stop_after == 0);
  return is_mark;
}

std::vector<std::size_t> telling_variables(const odes::Equations& model,
                                           std::span<const std::vector<double>> marks) {
  const std::vector<std::string> names = model.names();
  // A variable that is 0 at every mark holds only rounding errors, so its size must come from the others.
  double largest = 0;
  for (const std::vector<double>& column : marks)
    largest = std::max({largest, -range_of(column).min, range_of(column).max});
  std::vector<std::size_t> telling;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const double first = marks[i][0];
    const auto differs = [&](double value) {
      return std::abs(model.is_angle(i) ? std::sin((value - first) / 2) : value - first) >
             std::max(1e-9 * std::abs(first), 1e-12 * largest);
    };
    if (std::ranges::any_of(marks[i], differs)) telling.push_back(i);
  }
  const auto pair = std::ranges::adjacent_find(
      telling, [&](std::size_t i, std::size_t j) { return names[j] == names[i] + '\''; });
  if (pair != telling.end()) std::rotate(telling.begin(), pair, pair + 2);
  return telling;
}

}  // namespace homework
