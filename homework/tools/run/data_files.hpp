// The files that a model's `data` statements name.
#pragma once

#include <string>

#include <odes/equations.hpp>

namespace homework {

/// Of the built-in models and their data, as built_in_file knows it.
inline const std::string examples_folder = "homework/tools/run/examples/";

/// Reads them from the folder of the model's file `name`. Throws UsageError and EquationError.
[[nodiscard]] odes::Equations::Data read_data(const std::string& name, const std::string& text);

}  // namespace homework
