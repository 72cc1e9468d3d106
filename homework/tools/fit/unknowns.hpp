// The step that `run` takes first for a boundary value problem.
#pragma once

#include "homework/io/output/printout.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// Fills in the model's unknowns, if it has any, and returns them. Throws NumericalFailure.
[[nodiscard]] Fields solve_unknowns(TextModel& text);
void add_solved(const Fields& solved, Printout& summary);

}  // namespace homework
