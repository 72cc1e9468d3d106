#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "homework/io/reading/read.hpp"

namespace homework::matrix_files {

struct NamedMatrix {
  std::string_view name;
  const Matrix* matrix;
};

/// Writes Octave's text format, with numbers that read back exactly. Throws EnvironmentError.
void save_variables(const std::filesystem::path& destination, const std::vector<NamedMatrix>& variables);

}  // namespace homework::matrix_files
