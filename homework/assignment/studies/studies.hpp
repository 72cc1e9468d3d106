// The studies of the stiff and differential-algebraic examples, of the methods, and of the LU routines' time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "homework/assignment/models/examples.hpp"
#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/study.hpp"

namespace homework {

// What each is run with, unless the user says otherwise.
inline const Request pendulum_request{.t_end = 10};
inline const Request chain_request{.t_end = 0.6};
inline const Request robertson_request{.t_end = 1e11, .default_atol = 1e-16};

/// One motion from four forms of its equations.
[[nodiscard]] Study study(const Pendulum& pendulum, Request request, const Output& output);
/// A falling chain, whose tip can outrun a free mass.
[[nodiscard]] Study study(const Chain& chain, Request request, const Output& output,
                          Animation* film = nullptr);
/// What stiffness does to an explicit method.
[[nodiscard]] Study study(const Robertson& reactions, const Request& request, const Output& output);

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

/// Measures methods against the true orbit of a model that has a natural step. Writes compare.csv and
/// convergence.csv. Throws UsageError before any work, or NumericalFailure.
[[nodiscard]] Study study(const Model& model, const Comparison& comparison, const Output& output);

/// Times the LU routines on random matrices of these sizes, which rise, and fits a power of n to each.
[[nodiscard]] Study time_lu(const std::vector<std::size_t>& sizes, const Output& output);

}  // namespace homework
