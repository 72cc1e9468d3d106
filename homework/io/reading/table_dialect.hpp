// How a table spells its cells and its numbers, judged from a sample of its lines.
#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "homework/io/reading/records.hpp"
#include "homework/io/reading/text.hpp"

namespace homework::matrix_files {

struct Dialect {
  /// ' ' stands for any run of blanks.
  char delimiter = ' ';
  char decimal = '.';
  /// Whether the other mark may separate thousands, which only the user can say.
  bool thousands = false;
  /// The places of the cells that hold text beside a series' numbers. The first cell is left to be a row's
  /// name.
  std::set<std::size_t> text_columns{};
  /// Whether NA and the like are empty cells. Then the first cell may hold text too, and so may a date.
  bool has_gaps = false;

  /// Without those of the text columns.
  [[nodiscard]] Cells cells(std::string_view line) const;
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;
};

/// Whether the cell is a number with either decimal mark.
[[nodiscard]] bool looks_numeric(const Cell& cell);
/// Whether the cell is a name, as opposed to a number, a mistyped number or a missing one.
[[nodiscard]] bool is_label(const Cell& cell);
/// Whether the cells are numbers, perhaps with gaps and after a label.
[[nodiscard]] bool looks_like_data(const Cells& cells);
/// The X of Excel's first line "sep=X".
[[nodiscard]] std::optional<char> declared_delimiter(std::string_view line);

/// Throws UsageError where two dialects fit and nothing settles it.
[[nodiscard]] Dialect find_dialect(Text& text);

}  // namespace homework::matrix_files
