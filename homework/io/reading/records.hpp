// The one table reader: it turns the records of a matrix, a trajectory or a sweep into cells.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace homework::matrix_files {

struct Cell {
  /// Without quotes and surrounding blanks.
  std::string_view text;
  bool quoted = false;
};

using Cells = std::vector<Cell>;

/// Of the indices that begin there and end a name such as q[2,1], whose comma parts no cells. Else 0.
[[nodiscard]] std::size_t length_of_indices(std::string_view text, std::size_t at);

/// The cells of a record, but for empty ones at its end. The delimiter ' ' stands for any run of blanks.
[[nodiscard]] Cells split_record(std::string_view record, char delimiter);
/// Every cell as it was written, so that joining them gives the record again. The delimiter is not ' '.
[[nodiscard]] std::vector<std::string> split_verbatim(std::string_view record, char delimiter);
/// Like split_record, for a row of numbers, which may end in a comment or in MATLAB's semicolon. None for a
/// remark.
[[nodiscard]] Cells split_cells(std::string_view line, char delimiter);
/// The same for a row that may hold any text, so that it is never a remark. Doubled quotes become single.
[[nodiscard]] std::vector<std::string> split_texts(std::string_view record, char delimiter);

/// Appends the lines into which a quoted cell goes on. Returns false if they end before the quote does.
[[nodiscard]] bool complete_record(std::string& record, char delimiter,
                                   const std::function<bool(std::string&)>& next_line);

}  // namespace homework::matrix_files
