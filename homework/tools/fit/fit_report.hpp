#pragma once

#include <odes/analysis/fit.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/folder.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

/// Fits, prints the summary, and writes fit.csv, fitted.ode and the figure.
[[nodiscard]] ExitCode report_fit(const TextModel& text, const odes::FitRequest& request,
                                  const Output& output);

}  // namespace homework
