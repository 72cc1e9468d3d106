// Reads a real matrix from text in any of the forms of docs/lu-commands.md.
//
// bytes (gzip, encoding) -> lines (line ends, limits) -> one parser per format -> the variable wanted
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lufac/matrix.hpp>

namespace homework::matrix_files {

using Matrix = lufac::Matrix<double>;

inline constexpr std::size_t default_max_size = 10'000;

/// What the user would type to change each of the ReadOptions. Messages give no advice where this is empty.
struct OptionWords {
  std::string max_size{}, decimal_point{}, decimal_comma{};
  std::string header{}, no_header{}, row_names{}, no_row_names{};
};

/// What the user says, and what the command knows, where the text alone could mean two things.
struct ReadOptions {
  /// The most rows, and the most columns.
  std::size_t max_size = default_max_size;
  /// What the command calls this argument, such as "B", for messages.
  std::string argument = "A";
  /// The variable to take. If empty: the only one, or else the first of `usual_names` that the file has.
  std::string variable{};
  std::vector<std::string> usual_names{};
  /// The rows that a vector or a block of right-hand sides should have. Unset for a square matrix.
  std::optional<std::size_t> length{};
  /// ',', ';', '\t', or ' ' for any run of blanks.
  std::optional<char> delimiter{};
  /// '.' or ','.
  std::optional<char> decimal{};
  /// The decimal mark that the command's matrix implies for its other files.
  std::optional<char> companion_decimal{};
  /// Whether the first row, or column, of numbers holds labels.
  std::optional<bool> header{};
  std::optional<bool> row_names{};
  /// Whether it is a table over time, whose size and whose counting column say nothing of labels. Its columns
  /// of text and its totals are left out.
  bool series = false;
  /// Whether the text is to be passed on, so that its typographic signs and control characters must stay.
  bool verbatim = false;
  OptionWords words{};
  /// Whether a line of names is expected, and so needs no note.
  bool has_names = false;
  /// Whether a series may lack values, as measurements do. An empty cell, NA and the like are then NaN.
  bool has_gaps = false;
};

struct Reading {
  Matrix matrix;
  /// What was skipped or assumed, for the user's eyes.
  std::vector<std::string> notes{};
  /// The decimal mark of the locale that wrote the file, if its separators show it.
  std::optional<char> locale_decimal{};
  /// The names of the variables that were not taken.
  std::vector<std::string> other_variables{};
  /// The lines above a table's numbers, comments included.
  std::vector<std::string> headings{};
  /// Where columns of text were left out, in rising order. Those and the matrix's columns are counted, from
  /// 0.
  std::vector<std::size_t> text_columns{};
  /// Only with gaps, and a delimiter that is no blank: for each heading, its cell above each column.
  std::vector<std::vector<std::string>> labels{};
};

/// Fills a buffer with the next bytes and returns their number, which is 0 only at the end.
using ByteSource = std::function<std::size_t(char* buffer, std::size_t size)>;

// These throw UsageError. `name` stands for the input in messages.
[[nodiscard]] Reading read_stream(ByteSource source, const std::string& name, const ReadOptions& options);
[[nodiscard]] Reading read_bytes(std::string_view bytes, const std::string& name, const ReadOptions& options);
/// `argument` is a file, FILE:VARIABLE, "-" for standard input, or a literal.
[[nodiscard]] Reading read_argument(const std::string& argument, ReadOptions options);

}  // namespace homework::matrix_files
