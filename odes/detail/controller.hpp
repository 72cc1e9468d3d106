#pragma once

#include <odes/detail/stepper.hpp>

namespace odes::detail {

enum class Verdict { accept, retry, give_up };

/// Chooses the steps, and judges them.
template <Real T>
class Controller {
 public:
  virtual ~Controller() = default;
  virtual Stride<T> propose(const T& t) = 0;
  /// Judges the attempt at the last proposal, which started at t.
  virtual Verdict judge(const T& t, const Attempt& attempt) = 0;
};

/// The shortest step from t that rounding does not spoil.
template <Real T>
T shortest_step(const T& t) {
  // The floor, for t = 0, also keeps h^2 and 1 / h^2 in range for an index-3 problem.
  static const T floor = std::max<T>(sqrt(std::numeric_limits<T>::min()), pow(epsilon<T>(), 9));
  return std::max<T>(4 * epsilon<T>() * abs(t), floor);
}

}  // namespace odes::detail
