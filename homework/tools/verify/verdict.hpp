// Says when a table departs from a model's true orbit, and why.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/tools/verify/defects.hpp"

namespace homework::verification {

/// A table against the true orbit.
struct Departure {
  /// Of each row that the true orbit was followed to, measured as for the horizon, but in every variable.
  std::vector<double> errors{};
  /// The first row that is 0.001 off.
  std::optional<std::size_t> row{};
  /// The true orbit was computed in so many digits, and is known up to the horizon.
  int digits = 0;
  double horizon = 0;
  /// Set if an event ends the true orbit at this time.
  std::optional<double> ends_at{};
};

/// Raises the precision until the true orbit is known as far as the table is right, or to the limit.
[[nodiscard]] Departure find_departure(const Model& model, const Trajectory& table);

/// The difference of two states, measured as the error of the table's first row is.
[[nodiscard]] double row_error(const Model& model, const Trajectory& table, const Vector& truth,
                               const Vector& row);

/// The model with one of its numerical Model::parameters changed. It may throw UsageError.
using ModelChanger = std::function<Model(const std::string& parameter, double value)>;

struct OtherValue {
  std::string parameter;
  double given;
  double value;
};

/// What would have made a table's rows: which method, and which value of a parameter.
struct Explanation {
  /// Set if this method's steps give the rows.
  std::optional<Stepper> stepper{};
  /// Each alone explains the rows. There are several where only a ratio matters, as of two masses.
  std::vector<OtherValue> values{};
};

[[nodiscard]] Explanation explain(const Model& model, const ModelChanger& change, const Trajectory& table);

struct Verdict {
  enum class Kind { true_orbit, drifted, wrong_start, wrong_equations };

  Kind kind = Kind::true_orbit;
  std::optional<double> departs_at{};
  /// False if the rows are too coarse or too few to tell a crude solver from other equations.
  bool conclusive = true;
  Departure departure{};
  Assessment assessment{};
  Explanation explanation{};
};

/// The table's conventions must have been undone.
[[nodiscard]] Verdict verify(const Model& model, const ModelChanger& change, const Trajectory& table);

[[nodiscard]] Printout verdict_summary(const Model& model, const Trajectory& table, const Verdict& verdict);
/// The error, the local defects, and the drift of the model's first invariant, whose name is given.
[[nodiscard]] Figure verdict_figure(const Model& model, const Trajectory& table, const Verdict& verdict,
                                    const std::string& invariant);

}  // namespace homework::verification
