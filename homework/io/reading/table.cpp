#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/table_layout.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

/// The matrix without those labels that only its size gives away, such as pandas's header 0,1,2.
/// `typed_as_labels` says that the first row has no decimal marks, and every later number has one.
Matrix without_numeric_labels(Text& text, const Dialect& dialect, const Layout& layout, const Rows& rows,
                              bool typed_as_labels) {
  const ReadOptions& options = text.options();
  const OptionWords& words = options.words;
  const auto in_first_row = [&](std::size_t j) { return rows.values[j]; };
  const auto in_first_column = [&](std::size_t i) { return rows.values[i * rows.width]; };
  std::size_t skip_rows = 0;
  std::size_t skip_cols = 0;

  if (!options.header && !layout.header && rows.count > 1 && is_numbering(rows.width, in_first_row)) {
    const bool one_too_many = rows.count == options.length.value_or(rows.width) + 1;
    if (one_too_many && rows.values[0] == 0 &&
        (typed_as_labels || (dialect.delimiter != ' ' && rows.width > 2))) {
      skip_rows = 1;
      text.note("took the first row, which counts from 0, as a header" +
                advice("; {} keeps it", words.no_header));
    } else if ((one_too_many && (rows.width > 1 || rows.values[0] == 0)) ||
               (typed_as_labels && rows.width > 2)) {
      text.note("kept the first row, which counts the columns" +
                advice("; if it is a header, use {}", words.header));
    }
  }
  if (!options.row_names && !layout.row_names && rows.width > 1 && rows.count > 1 &&
      is_numbering(rows.count, in_first_column)) {
    const bool one_too_many = !options.length && rows.width == rows.count + 1;
    const bool completes_square = layout.header && one_too_many;
    if (completes_square || (layout.short_header && options.length)) {
      skip_cols = 1;
      text.note(fmt::format("took the first column, which {}, as row names{}",
                            completes_square ? "counts the rows" : "has no header",
                            advice("; {} keeps it", words.no_row_names)));
    } else if (one_too_many || (options.length && rows.count > 2)) {
      text.note("kept the first column, which counts the rows" +
                advice("; if it holds row names, use {}", words.row_names));
    }
  }
  text.check_size(text.end(), rows.count - skip_rows, rows.width - skip_cols);
  return rows.matrix(skip_rows, skip_cols);
}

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

/// A series has no use for a row such as "Total". In a matrix it may as well be an equation.
bool leaves_out_summary(Text& text, const Cells& cells, const Layout& layout) {
  const std::string_view label = cells[std::min(layout.margin, cells.size() - 1)].text;
  if (!names_a_summary(label)) return false;
  text.note(text.options().series
                ? fmt::format("left out the row {}", excerpt(label))
                : fmt::format("kept the row {}; delete it if it only sums up the others", excerpt(label)));
  return text.options().series;
}

/// As Reading counts them. Words to the right of the table's rows belong to a title.
std::vector<std::size_t> text_columns_of(Text& text, const Dialect& dialect, const Layout& layout) {
  std::vector<std::size_t> columns;
  if (dialect.text_columns.empty()) return columns;
  std::size_t width = 0;
  for (const Line& line : text.sample()) {
    if (line.start.line >= layout.first_line)
      width = std::max(width, split_cells(line.text, dialect.delimiter).size());
  }
  const std::size_t labels = layout.margin + (layout.row_names ? 1 : 0);
  for (const std::size_t column : dialect.text_columns) {
    if (column >= width) break;
    text.note(fmt::format("left out column {}, which holds text", column + 1));
    if (column >= labels) columns.push_back(column - labels);
  }
  return columns;
}

std::vector<std::vector<std::string>> labels_of(const Reading& reading, const Dialect& dialect,
                                                const Layout& layout) {
  std::vector<std::vector<std::string>> labels;
  for (const std::string_view heading : reading.headings) {
    const Cells cells =
        dialect.cells(heading.substr(std::min(heading.find_first_not_of("#% "), heading.size())));
    // R gives the rows' names no heading.
    const bool names_rows =
        layout.row_names && !(layout.short_header && cells.size() == reading.matrix.cols());
    std::vector<std::string>& row = labels.emplace_back();
    for (std::size_t j = layout.margin + (names_rows ? 1 : 0); j < cells.size(); ++j)
      row.emplace_back(cells[j].text);
    row.resize(reading.matrix.cols());
  }
  return labels;
}

/// A note in quotes may go on over several lines.
void complete_line(Text& text, const Dialect& dialect, Line& line) {
  const auto next = [&](std::string& more) {
    Line rest;
    const bool has_more = text.next_line(rest);
    more = rest.text;
    return has_more;
  };
  if (!complete_record(line.text, dialect.delimiter, next)) text.fail(line.start, "a quote is never closed");
}

/// Without its banner, a Matrix Market file looks like a table whose first row is the sizes.
void note_lost_banner(Text& text, const std::vector<std::string>& headings, const Rows& rows) {
  const auto is_size = [](double x) { return x >= 1 && x == std::floor(x); };
  if (rows.width < 2 || rows.width > 3 ||
      !std::ranges::all_of(std::span(rows.values).first(rows.width), is_size))
    return;
  if (std::ranges::none_of(headings, mentions_matrix_market)) return;
  text.note(
      "read the numbers as a plain table; if they are sizes and entries in the Matrix Market format, start "
      "the file with a line such as '%%MatrixMarket matrix coordinate real general'");
}

}  // namespace

Reading read_table(Text& text) {
  const Dialect dialect = find_dialect(text);
  const Layout layout = find_layout(text, dialect);
  std::vector<std::string> headings;
  for (const Line& line : text.sample()) {
    if (line.start.line < layout.first_line) headings.push_back(line.text);
  }
  std::vector<std::size_t> text_columns = text_columns_of(text, dialect, layout);
  Rows rows;
  bool typed_as_labels = true;
  for (Line line; text.next_content(line);) {
    if (line.start.line < layout.first_line || declared_delimiter(line.text)) continue;
    if (dialect.has_gaps) complete_line(text, dialect, line);
    const Cells cells = dialect.cells(line.text);
    if (cells.empty() || leaves_out_summary(text, cells, layout)) continue;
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
    if (dialect.has_gaps && dialect.delimiter != ' ') {
      text.found_numbers(entries.size());
      rows.end_row_with_gaps();
      continue;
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
  note_lost_banner(text, headings, rows);

  Reading reading{.matrix = text.options().series
                                ? rows.matrix()
                                : without_numeric_labels(text, dialect, layout, rows, typed_as_labels),
                  .headings = std::move(headings),
                  .text_columns = std::move(text_columns)};
  if (dialect.has_gaps && dialect.delimiter != ' ') reading.labels = labels_of(reading, dialect, layout);
  // Only whole numbers between commas make it likely that "6,5" in the next file is two of them.
  const auto is_whole = [](double x) { return x == std::floor(x); };
  if (dialect.decimal == ',' || (dialect.delimiter == ',' && std::ranges::all_of(rows.values, is_whole)))
    reading.locale_decimal = dialect.decimal;
  return reading;
}

}  // namespace homework::matrix_files
