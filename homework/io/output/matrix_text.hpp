// Matrices as text: in one line, for the screen, and as a file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <lufac/matrix.hpp>

namespace homework {

/// The entries row by row. Without `spell`, each has the fewest digits that read back exactly.
[[nodiscard]] std::string matrix_text(const lufac::Matrix<double>& A, std::string_view between_entries,
                                      std::string_view between_rows,
                                      const std::function<std::string(double)>& spell = {});

/// "name =" and the entries in aligned columns. Of a large matrix only the corners, and then `advice`.
[[nodiscard]] std::string display(std::string_view name, const lufac::Matrix<double>& A, int digits = 12,
                                  std::string_view advice = "");

struct NamedMatrix {
  std::string_view name;
  const lufac::Matrix<double>* matrix;
};

/// Writes Octave's text format, with numbers that read back exactly. Throws EnvironmentError.
void save_variables(const std::filesystem::path& destination, const std::vector<NamedMatrix>& variables);

}  // namespace homework
