// Says when a table departs from a model's true orbit, and why.
#pragma once

#include <optional>
#include <string>

#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/tools/verify/departure.hpp"
#include "homework/tools/verify/explanations.hpp"

namespace homework::verification {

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
