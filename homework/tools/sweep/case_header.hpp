// The header of a table of cases, and how it says that the rows are to be split.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/io/reading/text.hpp"

namespace homework::sweeping {

struct CaseHeader {
  /// That of a column of row names is empty.
  std::vector<std::string> names;
  /// Between the cells of the rows.
  char delimiter = ',';
  matrix_files::Position start{};
};

/// Which of the `known` names a cell of the header is: the very one, or else the only one in another case.
[[nodiscard]] std::optional<std::string> name_meant(const std::string& cell,
                                                    const std::vector<std::string>& known, bool in_any_case);

/// Takes the lines up to the first that has one of the `known` names. Throws UsageError if none does.
[[nodiscard]] CaseHeader read_case_header(matrix_files::Text& text, const std::vector<std::string>& known);

}  // namespace homework::sweeping
