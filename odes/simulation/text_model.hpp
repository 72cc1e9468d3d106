// Equations from text, as a simulation sees them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <odes/equations.hpp>
#include <odes/simulation/gauge.hpp>
#include <odes/simulation/model.hpp>

namespace odes::simulation {

/// It runs in double precision, with dense or band factors. model_of, in <odes/simulate.hpp>, adds the rest.
[[nodiscard]] Model basic_model_of(const Equations& equations);

/// Its invariants are the conserved columns, in their order.
template <Real T>
[[nodiscard]] System<T> system_of(const Equations& equations) {
  const std::vector<Equations::Column> extras = equations.columns();
  const Equations::Formulas<T> formulas = extras.empty() ? nullptr : equations.column_values<T>();
  System<T> result{.problem = equations.problem<T>(),
                   .columns = [formulas, count = extras.size()](const Row<T>& row) {
                     std::vector<T> cells(row.y.size() + count);
                     std::copy(row.y.begin(), row.y.end(), cells.begin());
                     if (count > 0) formulas(row, std::span(cells).last(count));
                     return cells;
                   }};
  std::size_t count = 0;
  for (const Equations::Column& extra : extras) {
    ++count;
    if (!extra.conserved) continue;
    const auto value = [formulas, values = std::vector<T>(count)](const T& t, std::span<const T> y) mutable {
      formulas({t, y, y}, values);
      return values.back();
    };
    const auto terms = [gauge = Gauge(equations), k = count - 1](double t,
                                                                 std::span<const double> y) mutable {
      return gauge.terms_of_column(k, t, y, y);
    };
    result.invariants.push_back(
        {.of = value, .needs_turns = !extra.periodic, .name = extra.name, .terms = terms});
  }
  return result;
}

extern template System<double> system_of(const Equations&);

}  // namespace odes::simulation
