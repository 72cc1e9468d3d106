// What callbacks see of a run in progress. The spans last until the callback returns.
#pragma once

#include <span>
#include <vector>

#include <odes/real.hpp>

namespace odes {

/// A step that has just been accepted.
template <Real T>
class Step {
 public:
  [[nodiscard]] virtual T t_start() const = 0;
  /// The time and the state at the step's end.
  [[nodiscard]] virtual T t() const = 0;
  [[nodiscard]] virtual std::span<const T> y() const = 0;
  /// y() less whole periods, without the rounding that large angles suffer. Compute energies from this.
  [[nodiscard]] virtual std::span<const T> y_reduced() const = 0;
  /// The state at a time inside the step. Throws std::out_of_range at any other.
  [[nodiscard]] virtual std::vector<T> at(const T& t) const = 0;
  /// The same from the step's polynomial: cheaper, and good enough to draw, but for RK4 and GaussLegendre of
  /// lower order.
  [[nodiscard]] virtual std::vector<T> polynomial_at(const T& t) const = 0;

 protected:
  ~Step() = default;
};

/// One row of output.
template <Real T>
struct Row {
  T t;
  std::span<const T> y;
  std::span<const T> y_reduced;
};

}  // namespace odes
