// The parsers of the matrix formats, and what they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "homework/io/reading/text.hpp"

namespace homework::matrix_files {

// What the parsers collect their results in. Memory follows what was read, never what a header claims.

/// Refuses a row, counted from 0, whose length is not the first one's `width`.
void check_row_length(const Text& text, Position where, std::size_t row, std::size_t length,
                      std::size_t width);

/// Numbers row by row.
struct Rows {
  std::vector<double> values;
  std::size_t count = 0;
  std::size_t width = 0;

  /// Makes a row of the values added since the last one. Refuses one of another length.
  void end_row(const Text& text, Position where);
  /// The same, but fills up the shorter rows with NaN.
  void end_row_with_gaps();
  /// Without the first rows and columns, if asked.
  [[nodiscard]] Matrix matrix(std::size_t skip_rows = 0, std::size_t skip_cols = 0) const;
};

/// An entry of a sparse matrix, counted from 0.
struct Entry {
  std::uint32_t row;
  std::uint32_t col;
  double value;
};

/// Entries at the same place are summed.
[[nodiscard]] Matrix dense(std::size_t rows, std::size_t cols, const std::vector<Entry>& entries);
[[nodiscard]] Matrix transposed(const Matrix& A);

/// Reads `count` lines of "row column value", counted from 1. A pattern has no values, and stands for ones.
[[nodiscard]] std::vector<Entry> read_entries(Text& text, std::size_t rows, std::size_t cols,
                                              std::size_t count, bool pattern);
/// Reads `count` numbers, however they are spread over lines.
[[nodiscard]] std::vector<double> read_numbers(Text& text, std::size_t count);

/// Keeps the one that is wanted of a file's variables.
class Variables {
 public:
  explicit Variables(Text& text) : text_(text) {}

  /// `build` is called only if this is the best candidate so far.
  void define(const std::string& name, Position where, const std::function<Matrix()>& build);
  /// A variable whose value is not known. `reason` is the error, should it be the one wanted.
  void spoil(const std::string& name, Position where, const std::string& reason);
  [[nodiscard]] Reading chosen();

 private:
  struct Fault {
    std::string name;
    Position where;
    std::string reason;
  };

  /// Lower is better.
  [[nodiscard]] std::size_t rank(const std::string& name) const;

  Text& text_;
  std::vector<std::string> names_;
  std::vector<Fault> faults_;
  std::string best_name_;
  Matrix best_;
};

// The formats. Each can say whether a line announces it, and can read a whole text.

[[nodiscard]] bool announces_matrix_market(std::string_view line);
/// Whether a comment or a title speaks of the format, though it is no banner.
[[nodiscard]] bool mentions_matrix_market(std::string_view line);
[[nodiscard]] Reading read_matrix_market(Text& text);

/// What Octave's `save` writes by default.
[[nodiscard]] bool announces_octave_save(std::string_view line);
[[nodiscard]] Reading read_octave_save(Text& text);

/// Brackets as in MATLAB, Python and NumPy's prints, alone or assigned in a script.
[[nodiscard]] bool announces_literal(std::string_view line);
[[nodiscard]] Reading read_literal(Text& text);

/// What the consoles of R, Octave and MATLAB show.
[[nodiscard]] bool announces_console_print(std::string_view line);
/// Whether the text is wrapped into blocks under column names, as R prints a wide data frame.
[[nodiscard]] bool has_named_blocks(const Text& text);
[[nodiscard]] Reading read_console_print(Text& text);

/// Rows of cells between blanks, commas, semicolons or tabs: whatever announces nothing else.
[[nodiscard]] Reading read_table(Text& text);

}  // namespace homework::matrix_files
