// Bounds on one expression along a step's polynomial.
#pragma once

#include <cstddef>
#include <functional>

#include <odes/detail/lookout.hpp>
#include <odes/equations/bounds/bounder.hpp>

namespace odes::equations {

/// A step, with the branches that the switches keep in it. Slopes are by theta.
struct Path {
  [[nodiscard]] Bound time_over(Interval theta) const;
  [[nodiscard]] Bound state_over(std::size_t i, Interval theta) const;
  [[nodiscard]] const Bound* held() const {
    return branches.empty() || is_released ? nullptr : branches.data();
  }

  /// These run the program, and return its first result. At a point, the slope is the noise.
  const Bound& over(Bounder& program, Interval theta) const;
  const Bound& at(Bounder& program, double theta) const;

  detail::Outline outline;
  std::vector<Bound> branches;
  bool is_released = false;
};

/// A part of a step, with bounds on an expression there.
struct Piece {
  Interval theta;
  Bound bound;
  /// Whether it cannot be halved, or the expression is only rounding noise about 0 on it.
  bool is_least;
};

enum class Verdict { halve, next, enough };

/// Shows `judge` the whole step, and the halves of what it does not settle, in the order of time. Returns
/// false if it has run out of `budget`, a count of pieces that `judge` may raise.
bool halve_until_settled(const Path& path, Bounder& program, const std::size_t& budget,
                         const std::function<Verdict(const Piece&)>& judge);

}  // namespace odes::equations
