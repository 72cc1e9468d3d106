#pragma once

#include <vector>

#include <odes/analysis/equilibria.hpp>

#include "homework/io/output/folder.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// Prints the equilibria in the box, and writes equilibria.csv and, for two variables, a phase portrait.
void report_equilibria(const TextModel& text, const std::vector<odes::Side>& box, const Output& output);

}  // namespace homework
