// A model from the text of its equations; see docs/models.md.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <odes/equations.hpp>
#include <odes/sparse.hpp>

#include "homework/simulation/model.hpp"

namespace homework {

struct TextModel {
  /// Its description leaves out the `varied` parameters and starts.
  [[nodiscard]] Model model(const std::vector<std::string>& varied = {}) const;
  /// With one more setting. Throws UsageError.
  [[nodiscard]] TextModel with(const odes::Equations::Setting& setting) const;
  /// The model's own t_end.
  [[nodiscard]] double span() const;

  /// Its invariants are the conserved columns, in their order.
  template <odes::Real T>
  [[nodiscard]] System<T> system(Form form) const;

  /// The file as the user named it, or the example.
  std::string name;
  std::string text;
  std::vector<odes::Equations::Setting> settings;
  odes::Equations equations;

 private:
  template <odes::Real T>
  void nudge_start(odes::Problem<T>& problem, const T& nudge) const;
};

/// `source` is a file, "-" for standard input, or an example's name. A setting is NAME=EXPRESSION. These two
/// throw UsageError.
[[nodiscard]] TextModel load_model(const std::string& source, const std::vector<std::string>& settings = {});
[[nodiscard]] std::string model_text(const std::string& source);
/// Of a file or "-", up to a little past the limit on a model's size. `hint` ends the error if it cannot be
/// opened.
[[nodiscard]] std::string file_text(const std::string& path, const std::string& hint = "");
[[nodiscard]] std::vector<std::string> example_names();

template <odes::Real T>
System<T> TextModel::system(Form form) const {
  const std::vector<odes::Equations::Column> extras = equations.columns();
  const odes::Equations::Formulas<T> formulas = equations.column_values<T>();
  System<T> result{.problem = equations.problem<T>(),
                   .columns = [formulas, count = extras.size()](const odes::Row<T>& row) {
                     std::vector<T> cells(row.y.begin(), row.y.end());
                     cells.resize(row.y.size() + count);
                     formulas(row, std::span(cells).last(count));
                     return cells;
                   }};
  std::size_t count = 0;
  for (const odes::Equations::Column& extra : extras) {
    ++count;
    if (!extra.conserved) continue;
    const auto value = [formulas, values = std::vector<T>(count)](const T& t, std::span<const T> y) mutable {
      formulas({t, y, y}, values);
      return values.back();
    };
    result.invariants.push_back({.of = value, .needs_turns = !extra.periodic});
  }
  if constexpr (std::is_same_v<T, double>) odes::detail::offer_pattern(result.problem, equations);
  if (form.nudge > 0) nudge_start(result.problem, T(form.nudge));
  return result;
}

/// A start or a first slope that is as small as rounding, as sin(pi) is, may be wholly wrong.
template <odes::Real T>
void TextModel::nudge_start(odes::Problem<T>& problem, const T& nudge) const {
  using odes::detail::abs;
  std::vector<T>& y = problem.y0;
  std::vector<T> slope(y.size());
  problem.f(T(0), y, slope);
  T largest = 0;
  for (const T& value : y) largest = std::max<T>(largest, abs(value));
  const T rounding = 10 * nudge * (largest > 0 ? largest : T(1));
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (equations.is_discrete(i) && is_mode(y[i])) continue;
    const T first = y[i] == 0 ? slope[i] : y[i];
    y[i] += abs(first) < rounding ? T(10 * first) : T(y[i] * nudge / T(i % 2 == 0 ? 1 : -2));
  }
}

}  // namespace homework
