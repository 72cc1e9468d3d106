// The report's words are in the .html files beside this one. The code finds the numbers that they quote.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/assignment/studies/orbit.hpp"

namespace homework::assignment {

inline constexpr double orbit_span = 60;
inline constexpr double energy_span = 600;

struct Orbit {
  Result result;
  Trace trace;
  int digits = double_digits;
  /// How far double precision alone was true.
  double horizon_in_double = 0;
  /// What the user types to allow more time.
  std::string_view budget_option;
};

struct Examples {
  Study pendulum, chain, robertson;
};

/// The runs behind the report.
struct Runs {
  /// Does them all and writes their CSV files. `common` has the budget and the words for messages. Throws
  /// Refusal, before it starts, if they would be too long, and NumericalFailure if even Gauss-Legendre in
  /// double precision fails.
  Runs(DoublePendulum given, const Request& common, bool with_examples, const Output& output);

  [[nodiscard]] Printout summary() const;

  DoublePendulum pendulum;
  /// To t = 60, in as many digits as it takes to be true, or as the budget allows.
  Orbit orbit;
  /// Gauss-Legendre, RK4 and Dormand-Prince to t = 600, in that order.
  std::vector<Result> energies;
  /// Each with its defaults, in a subfolder named as its command.
  std::optional<Examples> examples;
};

/// The whole page. It also saves the figures. `options` are those that give this pendulum again.
[[nodiscard]] std::string report(const Runs& runs, const std::string& author, const std::string& options,
                                 const Output& output);

/// The worked example and the flags of Problem 2.
[[nodiscard]] Fields lu_fields();

}  // namespace homework::assignment
