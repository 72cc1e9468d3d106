// A model's run as the program, Python and Octave make it: with the same defaults, and with its horizon.
#pragma once

#include <vector>

#include <odes/analysis/boundary_values.hpp>
#include <odes/simulation/request.hpp>
#include <odes/simulation/text_model.hpp>
#include <odes/sparse.hpp>
#ifdef PENDULA_HAS_WIDE
#include <odes/wide.hpp>
#endif

namespace odes {
namespace simulation {

/// It has sparse factors where pendula::sparse is linked, and more digits where pendula::wide is.
[[nodiscard]] inline Model model_of(const Equations& equations) {
  Model model = basic_model_of(equations);
  model.in_double = [equations](Form /*form*/) {
    System<double> system = system_of<double>(equations);
    detail::offer_pattern(system.problem, equations);
    return system;
  };
#ifdef PENDULA_HAS_WIDE
  allow_more_digits<Wide>(model, [equations](Form /*form*/) { return system_of<Wide>(equations); });
#endif
  return model;
}

}  // namespace simulation

struct Simulation : simulation::Result {
  /// Each has the variables, and then the outputs. After a failure they hold the path so far.
  std::vector<simulation::Cells> rows{};
  /// The unknowns of a boundary value problem.
  std::vector<Equations::Parameter> solved{};
};

/// Bad input and numerical failure come back as the status; only exceptions from the request's own callbacks
/// pass through. The rows are kept unless the request has on_row.
[[nodiscard]] Simulation simulate(const simulation::Model& model, const simulation::Request& request = {});

/// Stands for the run of a boundary value problem that has no solution. It ends at the guessed start.
[[nodiscard]] inline Simulation unsolved(const BoundaryValues& failure) {
  Simulation run;
  const Problem<double> guess = failure.equations.problem<double>();
  run.t_final = guess.t0;
  run.last = {guess.t0, guess.y0};
  record_outcome({}, {}, {failure.status, failure.message, Remedy::check_equations}, run);
  return run;
}

/// A boundary value problem is solved first.
[[nodiscard]] inline Simulation simulate(const Equations& equations,
                                         const simulation::Request& request = {}) {
  Simulation run;
  try {
    const BoundaryValues found = solve_boundary_values(equations);
    run = found.ok() ? simulate(simulation::model_of(found.equations), request) : unsolved(found);
    run.solved = found.solved;
  } catch (const simulation::Refusal& refusal) {
    record_outcome({}, {}, refusal.outcome, run);
  }
  return run;
}

}  // namespace odes
