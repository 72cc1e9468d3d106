// What the runner needs to know of a model.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <odes/problem.hpp>
#include <odes/step.hpp>

#include "homework/io/output/value.hpp"
#include "homework/simulation/precision/wide.hpp"

namespace homework {

/// A quantity that the exact motion conserves.
template <odes::Real T>
struct Invariant {
  /// Of a state whose angles are reduced.
  std::function<T(const T& t, std::span<const T> state)> of;
  /// Optional, and quicker: of the solver's variables at many points, laid out as for Problem::f_batch.
  std::function<void(std::span<const T> variables, std::span<T> values)> of_batch{};
  /// Whether `of` needs the angles with their whole turns after all.
  bool needs_turns = false;
};

/// A model's equations in one number type.
template <odes::Real T>
struct System {
  /// From t = 0. The runner sets its t_end.
  odes::Problem<T> problem;
  /// The values of Model::columns at a state.
  std::function<std::vector<T>(const odes::Row<T>& state)> columns;
  std::vector<Invariant<T>> invariants{};
  /// Only if the solver's variables are not the state: what converts them, in place, and the state at t = 0.
  std::function<void(std::span<T> variables)> to_state{};
  std::vector<T> start{};
};

/// Which of a model's systems is wanted.
struct Form {
  /// In coordinates and momenta. Asked only of a model that has canonical_sizes.
  bool canonical = false;
  /// A DAE should move its start by about this fraction, along its constraints. The runner does that itself
  /// for an ODE.
  double nudge = 0;
  /// With the equations behind f, for Taylor's method. Asked only of a model that has_series.
  bool series = false;
};

template <odes::Real T>
using SystemMaker = std::function<System<T>(Form)>;

struct Variable {
  /// What the horizon holds to 0.001: an angle as it is, and a size relative to its largest so far, if
  /// above 1.
  enum class Judged { as_angle, as_size, not_at_all };

  Judged judged = Judged::as_size;
  /// If known and below 1, it scales the default absolute tolerance down.
  double size = 0;
  /// Whether only events change it. It may then be compared for equality, and is never nudged.
  bool discrete = false;
};

/// A discrete variable with a whole value is a mode or a counter, which a nudge would spoil.
template <odes::Real T>
bool is_mode(const T& value) {
  return static_cast<double>(value) == std::round(static_cast<double>(value));
}

struct Model {
  /// `equations` has a member `template <odes::Real T> System<T> system(Form) const`.
  template <class Equations>
  void define(const Equations& equations) {
    in_double = [equations](Form form) { return equations.template system<double>(form); };
    in_more_digits = [equations](Form form) { return equations.template system<Wide>(form); };
  }

  /// What follows a time in a sentence.
  [[nodiscard]] const char* seconds() const { return has_units ? " s" : ""; }

  std::string title;
  /// The parameters and the start as they were given, in words and for JSON.
  std::string description{};
  Fields parameters{};
  std::vector<Variable> variables{};
  /// Those of a row, after t.
  std::vector<std::string> columns;

  /// Also the method of the run that checks the horizon.
  std::string default_method = "auto";
  bool dae = false;
  bool has_series = false;
  /// If known, a step that suits Gauss-Legendre: about a fourteenth of the quickest swing's period.
  double natural_step = 0;
  /// Only if there is a form in coordinates and momenta: how large each of those can become.
  std::vector<double> canonical_sizes{};
  /// A multiplier's rounding error grows as 1 / h^2, so a shorter span is read from a step of this length.
  double shortest_span = 0;
  /// Whether the steps grow with t, which progress then allows for.
  bool logarithmic_time = false;
  /// In place of the library's limit on adaptive steps, and of its early verdict on stiffness.
  std::optional<std::uint64_t> most_adaptive_steps{};
  /// Whether times are known to be in seconds.
  bool has_units = true;
  /// Whether the state may jump, as at an impact.
  bool may_jump = false;
  /// If not 0, the run that checks the horizon takes so many steps at least, as f may hide a narrow feature.
  double least_reference_steps = 0;
  /// For a model from text, the line of each event.
  std::vector<std::size_t> event_lines{};

  SystemMaker<double> in_double{};
  SystemMaker<Wide> in_more_digits{};
};

}  // namespace homework
