// Measures one method on the double pendulum.
#pragma once

#include <array>
#include <vector>

#include "homework/double_pendulum/methods.hpp"
#include "homework/double_pendulum/run.hpp"

namespace homework::compare {

/// The true orbit, in 113 bits, against which errors are measured.
struct Truth {
  explicit Truth(const double_pendulum::Setup& setup);

  /// Where order and cost are measured: a swing or so from the start, before chaos has a say.
  double short_span;
  double_pendulum::Result short_run;
  /// Evenly spaced rows, for as long as 113 bits are true.
  double spacing;
  std::vector<std::array<double, 4>> states;
};

/// Errors at the end of the short span, as the steps get finer.
struct Sweep {
  std::vector<double> step, f_calls, error;
};

struct Study {
  Study(const double_pendulum::Setup& setup, const double_pendulum::MethodChoice& choice, const Truth& truth);

  double_pendulum::MethodChoice choice;
  /// In 113 bits.
  Sweep fixed_steps;
  /// In double precision, with the tolerance lowered if the method chooses its steps.
  Sweep work;
  /// The slope of log error against log step. NaN if too few errors lie between rounding and failure.
  double order;
  /// The run to t = 600 with the method's defaults. It may end early, as explicit Euler blows up.
  double_pendulum::Result long_run;
  /// The larger angle error at each row of the truth.
  std::vector<double> t, error;
};

}  // namespace homework::compare
