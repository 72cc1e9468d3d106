#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <odes/equations.hpp>
#include <odes/equations/bounds/bounder.hpp>

namespace odes::simulation {

/// Measures the terms that make a model's values: how far each would move if every variable and constant
/// behind it moved by its own size. A value that is tiny beside them may be only rounding noise.
class Gauge {
 public:
  using Values = std::span<const double>;

  explicit Gauge(const Equations& equations, Values open_values = {});

  [[nodiscard]] std::vector<double> terms_of_starts() const;
  /// Of each variable's rate of change; 0 for an algebraic one.
  [[nodiscard]] std::vector<double> terms_of_rates(double t, Values y, Values sizes);
  [[nodiscard]] double terms_of_column(std::size_t k, double t, Values y, Values sizes);
  /// How long an error in variable i's rate adds up: `time`, or less if the variable is quick to respond.
  [[nodiscard]] double memory(std::size_t i, double t, Values y, double time);

 private:
  equations::Bounder& made(std::optional<equations::Bounder>& bounder,
                           const equations::Program& program) const;
  const std::vector<Mass<double>::Entry>& rates();

  Equations equations_;
  std::vector<double> symbols_;
  std::optional<equations::Bounder> f_, columns_, periodic_columns_;
  std::vector<Mass<double>::Entry> rates_;
};

}  // namespace odes::simulation
