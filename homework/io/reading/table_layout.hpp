// Which rows and columns of a table are labels.
#pragma once

#include <cstddef>

#include "homework/io/reading/collect.hpp"
#include "homework/io/reading/table_dialect.hpp"

namespace homework::matrix_files {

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

/// The matrix without those labels that only its size gives away, such as pandas's header 0,1,2.
/// `typed_as_labels` says that the first row has no decimal marks, and every later number has one.
[[nodiscard]] Matrix without_numeric_labels(Text& text, const Dialect& dialect, const Layout& layout,
                                            const Rows& rows, bool typed_as_labels);

}  // namespace homework::matrix_files
