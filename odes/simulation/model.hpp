// What a simulation needs to know of a model.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <odes/problem.hpp>
#include <odes/step.hpp>

namespace odes {
class Equations;
}

namespace odes::simulation {

/// A quantity that the exact motion conserves.
template <Real T>
struct Invariant {
  /// Of a state whose angles are reduced.
  std::function<T(const T& t, std::span<const T> state)> of;
  /// Optional, and quicker: of the solver's variables at many points, laid out as for Problem::f_batch.
  std::function<void(std::span<const T> variables, std::span<T> values)> of_batch{};
  /// Whether `of` needs the angles with their whole turns after all.
  bool needs_turns = false;
  /// Optional: its name, and the size of the terms that make it, against which a drift is judged.
  std::string name{};
  std::function<double(double t, std::span<const double> state)> terms{};
};

/// A model's equations in one number type.
template <Real T>
struct System {
  Problem<T> problem;
  /// The values of Model::columns at a state.
  std::function<std::vector<T>(const Row<T>& state)> columns;
  std::vector<Invariant<T>> invariants{};
  /// Only if the solver's variables are not the state: what converts them, in place, and the first state.
  std::function<void(std::span<T> variables)> to_state{};
  std::vector<T> start{};
};

/// Which of a model's systems is wanted.
enum class Form {
  plain,
  canonical,  ///< in coordinates and momenta, where alone Gauss-Legendre is symplectic
  series,     ///< with the equations behind f, for Taylor's method
};

template <Real T>
using SystemMaker = std::function<System<T>(Form)>;

/// What is known of the motion before it is run. It decides the default method.
enum class Nature {
  unknown,
  stiff,
  hamiltonian,  ///< it has the canonical form
};

struct Variable {
  /// An angle is judged as it is, and a size relative to itself; see Judge.
  enum class Judged { as_angle, as_size, not_at_all };

  Judged judged = Judged::as_size;
  /// How large it becomes, or 0 if that is not known. Below 1 it scales the default absolute tolerance down.
  double size = 0;
  /// Whether only events change it.
  bool discrete = false;
  /// The size of its counterpart in the canonical form.
  double canonical_size = 0;
  /// If it is a point of a grid, the first variable of that grid.
  std::optional<std::size_t> family{};

  [[nodiscard]] double size_in(Form form) const { return form == Form::canonical ? canonical_size : size; }
};

struct Model;
struct Plan;
struct Request;
struct Result;

/// Compiled for double in pendula::odes, and for Wide in pendula::wide. run_in.hpp serves any other type.
template <Real T>
Result run_in(const Model& model, const Request& request, const Plan& plan, const SystemMaker<T>& make);

struct Model {
  /// What follows a time in a sentence.
  [[nodiscard]] const char* seconds() const { return has_units ? " s" : ""; }

  std::vector<Variable> variables{};
  /// Those of a row, after t. The variables of a model from text come first.
  std::vector<std::string> columns{};
  double t0 = 0;
  /// Where a run ends unless it is told otherwise.
  double t_end = 0;

  Nature nature = Nature::unknown;
  bool dae = false;
  bool has_series = false;
  /// If known, a step that suits Gauss-Legendre: about a fourteenth of the quickest swing's period.
  double natural_step = 0;
  /// A multiplier's rounding error grows as 1 / h^2, so a shorter span is read from a step of this length.
  double shortest_span = 0;
  /// Whether the steps grow with t, which progress then allows for.
  bool logarithmic_time = false;
  /// In place of the library's limit on adaptive steps, and of its early verdict on stiffness.
  std::optional<std::uint64_t> most_adaptive_steps{};
  /// Whether times are known to be in seconds.
  bool has_units = true;
  /// Whether the state may jump, as at an impact, and whether an event can end the run.
  bool may_jump = false;
  bool can_stop = false;
  /// Only for a model from text. Its variables are then controlled and judged by their own sizes.
  std::shared_ptr<const Equations> equations{};
  /// For a model from text, the line of each event.
  std::vector<std::size_t> event_lines{};

  SystemMaker<double> in_double{};
  /// Set by allow_more_digits.
  std::function<Result(const Model&, const Request&, const Plan&)> in_more_digits{};
};

}  // namespace odes::simulation
