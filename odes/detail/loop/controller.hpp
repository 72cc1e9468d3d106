#pragma once

#include <odes/detail/stepper.hpp>

namespace odes::detail {

enum class Verdict { accept, retry, give_up };

/// Chooses the steps, and judges them.
template <Real T>
class Controller {
 public:
  virtual ~Controller() = default;
  /// A step from t that ends at `limit` at the latest.
  virtual Stride<T> propose(const T& t, const T& limit) = 0;
  /// Judges the attempt at the last proposal, which started at t.
  virtual Verdict judge(const T& t, const Attempt& attempt) = 0;
  /// The method itself knows how long the next step can be.
  virtual void adopt(const T& /*length*/) {}
  /// The path has a corner here. The next step should be no longer than `longest`.
  virtual void restart(const T& /*longest*/) {}
};

}  // namespace odes::detail
