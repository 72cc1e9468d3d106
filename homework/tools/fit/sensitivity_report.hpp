#pragma once

#include <string>
#include <vector>

#include "homework/io/output/folder.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// Prints the sensitivities at the last time, and writes sensitivities.csv and a figure. Without `times`, the
/// rows are evenly spaced over the model's span. Throws NumericalFailure.
void report_sensitivities(const TextModel& text, const std::vector<std::string>& names,
                          std::vector<double> times, const Output& output);

}  // namespace homework
