// Measures methods against the true orbit of a model that has a natural step.
#pragma once

#include <string>
#include <vector>

#include "homework/tools/run/study.hpp"

namespace homework {

struct Comparison {
  /// Names from odes::methods.
  std::vector<std::string> methods;
  /// For the order. If empty, each method's steps are shortened until its order shows.
  std::vector<Number> steps;
  /// What messages call them.
  std::string_view steps_option;
  /// Of the runs that show the energy and the horizon.
  double span;
  /// An energy error that marks a blow-up.
  double hopeless;
  /// Whether the true orbit is Radau IIA's, with fewer digits.
  bool stiff = false;
};

/// Writes compare.csv and convergence.csv. Throws UsageError before any work, or NumericalFailure.
[[nodiscard]] Study study(const Model& model, const Comparison& comparison, const Output& output);

}  // namespace homework
