// Newton's method for f = 0.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <odes/analysis/equilibria.hpp>
#include <odes/analysis/variations.hpp>
#include <odes/equations/bounds/bounder.hpp>

namespace odes::analysis {

struct RestPoint {
  Vector y;
  /// How far the rounding of f leaves each entry open.
  Vector doubt;
};

class RestFinder {
 public:
  /// `box` has a side for each variable. Throws Refusal if one that must have bounds has none.
  RestFinder(const Equations& model, const std::vector<Side>& box);

  /// The variables that are looked for. The others are rates, which are 0, or discrete, and keep their
  /// starts.
  [[nodiscard]] const std::vector<std::size_t>& unknowns() const { return unknowns_; }
  /// The model's start, with those rates 0.
  [[nodiscard]] const Vector& start() const { return start_; }
  /// Of a variable's side; 0 without one.
  [[nodiscard]] double width(std::size_t i) const { return widths_[i]; }

  /// Nothing unless it ends inside the box.
  [[nodiscard]] std::optional<RestPoint> find(Vector y);
  [[nodiscard]] lufac::Matrix<double> jacobian(Values y);

  std::size_t steps = 0;

 private:
  /// The entries of f that are not 0 already.
  [[nodiscard]] Vector residuals(Values y);
  [[nodiscard]] Vector noise(Values y);
  /// Whether f is no more than so many times its rounding error.
  [[nodiscard]] bool is_at_rest(Values y, double roundings);
  /// Newton's step for these residuals, with an entry for each variable.
  [[nodiscard]] Vector step(Values y, Vector r);
  [[nodiscard]] std::optional<RestPoint> settled(Vector y);

  const equations::CompiledModel& model_;
  const std::vector<Side>& box_;
  equations::Evaluator<double> f_, jacobian_;
  equations::Bounder bounds_;
  std::vector<std::size_t> unknowns_, rows_;
  Vector start_, widths_;
};

}  // namespace odes::analysis
