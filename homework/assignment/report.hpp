// The report's words are in the .html files beside this one. The code finds the numbers that they quote.
#pragma once

#include <string>

#include "homework/assignment/runs.hpp"

namespace homework::assignment {

/// The whole page. It also saves the figures. `options` are those that give this pendulum again.
[[nodiscard]] std::string report(const Runs& runs, const std::string& author, const std::string& options,
                                 const Output& output);

/// The worked example and the flags of Problem 2.
[[nodiscard]] Fields lu_fields();

}  // namespace homework::assignment
