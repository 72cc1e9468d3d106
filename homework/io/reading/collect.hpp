// What the parsers collect their results in. Memory follows what was read, never what a header claims.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "homework/io/reading/text.hpp"

namespace homework::matrix_files {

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

}  // namespace homework::matrix_files
