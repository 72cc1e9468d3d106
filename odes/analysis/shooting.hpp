// The equations of multiple shooting (Ascher, Mattheij and Russell, Numerical Solution of Boundary Value
// Problems for ODEs, chapter 4): the span is cut into pieces, each of which must end where the next begins.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/analysis/flow.hpp>

namespace odes::analysis {

/// A piece may magnify an error so much.
inline constexpr double most_growth = 1e3;

struct Shots {
  /// The values of the open names.
  Vector unknowns;
  /// Where each piece begins, as a part of the span, and its state there. Both have one more for the end.
  Vector parts{};
  std::vector<Vector> states{};
  /// The run over each piece.
  std::vector<Path> paths{};
};

class Shooting {
 public:
  /// The model's unknowns are its open names.
  Shooting(const Equations& model, const std::function<void()>& poll);

  /// The model's starts, and then its two times.
  [[nodiscard]] Vector frame(Values unknowns);
  [[nodiscard]] double time(const Vector& frame, double part) const;
  [[nodiscard]] Path fly(const Shots& shots, std::size_t piece, bool needs_slopes);
  /// Fills in the paths without slopes. Returns false if one fails.
  [[nodiscard]] bool fly_all(Shots& shots);
  /// The same with slopes, halving each piece that fails or grows too much. The new state is the piece's own,
  /// or if `is_rough` the mean of its neighbours.
  [[nodiscard]] bool linearise(Shots& shots, bool is_rough);
  /// The spectral radius of d(end)/d(start), which is free of units.
  [[nodiscard]] double growth(const Path& path) const;

  /// Each piece has a state and a copy of the unknowns, which makes Newton's matrix a band. The residuals are
  /// those of the starts, of each joint, and of the conditions.
  [[nodiscard]] Vector residuals(const Shots& shots);
  [[nodiscard]] lufac::BandMatrix<double> jacobian(const Shots& shots);
  /// Of the conditions alone, at this state of the far end.
  [[nodiscard]] Vector conditions(Values unknowns, Values y);

  /// Of the last run that failed.
  detail::Outcome failure{};
  std::uint64_t work = 0;

 private:
  std::size_t n_, q_;
  Flow flow_;
  Tangent frame_, f_, conditions_;
};

}  // namespace odes::analysis
