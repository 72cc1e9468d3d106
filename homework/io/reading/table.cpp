#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/table_layout.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

std::string why_unreadable(const Cell& cell, const Dialect& dialect, const OptionWords& words) {
  const char other = dialect.decimal == '.' ? ',' : '.';
  if (has_thousands(cell.text, other)) {
    return excerpt(cell.text) + " has a thousands separator or a second kind of decimal mark" +
           advice("; {} reads it as thousands", other == ',' ? words.decimal_point : words.decimal_comma);
  }
  if (to_number(cell.text, other)) {
    return fmt::format("{} has the decimal mark '{}', but other numbers have '{}'", excerpt(cell.text), other,
                       dialect.decimal);
  }
  return why_not_a_number(cell.text);
}

/// The cells of a row without its margin and its name.
std::span<const Cell> entries_of(const Text& text, const Line& line, std::span<const Cell> cells,
                                 const Layout& layout) {
  for (const Cell& cell : cells.first(std::min(layout.margin, cells.size()))) {
    if (!cell.text.empty()) text.fail(line.at(cell.text), "this column has empty cells in the other rows");
  }
  return cells.subspan(std::min(cells.size(), layout.margin + (layout.row_names ? 1 : 0)));
}

}  // namespace

Reading read_table(Text& text) {
  const Dialect dialect = find_dialect(text);
  const Layout layout = find_layout(text, dialect);
  std::vector<std::string> headings;
  for (const Line& line : text.sample()) {
    if (line.start.line < layout.first_line) headings.push_back(line.text);
  }
  Rows rows;
  bool typed_as_labels = true;
  for (Line line; text.next_content(line);) {
    if (line.start.line < layout.first_line || declared_delimiter(line.text)) continue;
    const Cells cells = split_cells(line.text, dialect.delimiter);
    if (cells.empty()) continue;
    const std::span<const Cell> entries = entries_of(text, line, cells, layout);
    // One row and one column may yet turn out to be labels.
    if (std::max(rows.count, entries.size()) > text.options().max_size + 1) {
      text.check_size(line.start, rows.count + 1, entries.size());
    }
    for (const Cell& cell : entries) {
      const std::optional<double> value = dialect.number(cell.text);
      if (!value) text.fail(line.at(cell.text), why_unreadable(cell, dialect, text.options().words));
      rows.values.push_back(*value);
      typed_as_labels =
          typed_as_labels && (rows.count == 0) == (cell.text.find_first_of(".,eE") == std::string_view::npos);
    }
    const bool ends_empty = dialect.delimiter != ' ' && trimmed(line.text).ends_with(dialect.delimiter);
    if (entries.empty() || (entries.size() < rows.width && ends_empty))
      text.fail(line.end(), why_not_a_number(""));
    if (rows.count == 1 && rows.width < entries.size() && rows.width <= 2) {
      text.fail(line.start, "ragged rows: row 2 has {} entries, but the first has {}{}", entries.size(),
                rows.width, advice("; if that gives the size, skip it with {}", text.options().words.header));
    }
    text.found_numbers(entries.size());
    rows.end_row(text, line.start);
  }
  if (rows.count == 0) text.fail("the input is empty: it holds no numbers; a 0 x 0 matrix is written []");

  Reading reading{.matrix = text.options().series
                                ? rows.matrix()
                                : without_numeric_labels(text, dialect, layout, rows, typed_as_labels),
                  .headings = std::move(headings)};
  // Only whole numbers between commas make it likely that "6,5" in the next file is two of them.
  const auto is_whole = [](double x) { return x == std::floor(x); };
  if (dialect.decimal == ',' || (dialect.delimiter == ',' && std::ranges::all_of(rows.values, is_whole)))
    reading.locale_decimal = dialect.decimal;
  return reading;
}

}  // namespace homework::matrix_files
