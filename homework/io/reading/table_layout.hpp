// Where a table's numbers begin, judged from a sample of its lines.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "homework/io/reading/table_dialect.hpp"

namespace homework::matrix_files {

/// Which rows and columns of a table are labels.
struct Layout {
  /// The line number of the first row of numbers. Above it are titles and column names.
  std::size_t first_line = 0;
  /// Empty cells to the left of the table.
  std::size_t margin = 0;
  /// Whether each row starts with its name.
  bool row_names = false;
  /// Whether a line of column names stands above the numbers, and whether it is one cell shorter than they.
  bool header = false;
  bool short_header = false;
};

/// The labels that show in the sample: text, and numbers in places where no entry can be.
[[nodiscard]] Layout find_layout(Text& text, const Dialect& dialect);

/// Whether value(0), value(1), ... count up from 0 or from 1.
[[nodiscard]] bool is_numbering(std::size_t count,
                                const std::function<std::optional<double>(std::size_t)>& value);

}  // namespace homework::matrix_files
