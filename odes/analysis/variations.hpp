// Exact derivatives of a model by its open names and by its state, from the graph.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <odes/equations.hpp>

namespace odes::analysis {

using Vector = std::vector<double>;
using Values = std::span<const double>;

/// The model with `count` variations of its state after the state itself. Variation k follows
/// M s' = (df/dy) s + df/dp for the k-th open name p, or without df/dp past the last. Their starts are 0.
/// Nothing where these equations do not hold, or would be too large.
[[nodiscard]] std::optional<Equations> with_variations(const Equations& model, std::size_t count);

/// Some expressions of a model's graph, and their changes in any direction.
class Tangent {
 public:
  Tangent(const equations::CompiledModel& model, const std::vector<equations::Id>& expressions);
  Tangent(const Tangent&) = delete;
  Tangent& operator=(const Tangent&) = delete;

  /// Gives the open names their values, and must come first.
  void set(Values open_values);
  /// `branches` are as for Evaluator.
  [[nodiscard]] Vector values(double t, Values y, const double* branches = nullptr);
  /// As t moves by dt, y by dy, and the open name `moved` by 1, if there are so many.
  [[nodiscard]] Vector changes(double t, Values y, double dt, Values dy, std::size_t moved,
                               const double* branches = nullptr);

  static constexpr std::size_t no_name = ~std::size_t{0};

 private:
  /// For each open name; then for none; then for the values.
  std::vector<equations::Program> programs_;
  std::vector<equations::Evaluator<double>> evaluators_;
  Vector point_;
};

}  // namespace odes::analysis
