#include "homework/io/reading/table_layout.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

struct SampleRow {
  const Line* line;
  Cells cells;
};

/// What most rows of numbers look like.
struct Shape {
  std::size_t width = 0;
  bool labelled = false;
};

bool is_filled(const Cell& cell) { return !cell.text.empty(); }

/// Removes the empty cells that every row of numbers starts with, and returns how many.
std::size_t remove_margin(std::vector<SampleRow>& rows) {
  const auto indent = [](const Cells& cells) {
    return std::ranges::find_if(cells, is_filled) - cells.begin();
  };
  std::optional<std::ptrdiff_t> margin;
  for (const SampleRow& row : rows) {
    if (std::any_of(row.cells.begin(), row.cells.end(), looks_numeric))
      margin = std::min(margin.value_or(indent(row.cells)), indent(row.cells));
  }
  for (SampleRow& row : rows) {
    row.cells.erase(row.cells.begin(), row.cells.begin() + std::min(margin.value_or(0), indent(row.cells)));
  }
  return static_cast<std::size_t>(margin.value_or(0));
}

Shape usual_shape(const std::vector<SampleRow>& rows) {
  std::map<std::pair<std::size_t, bool>, std::size_t> counts;
  Shape usual;
  std::size_t most = 0;
  for (const SampleRow& row : rows) {
    if (!looks_like_data(row.cells)) continue;
    const Shape shape{row.cells.size(), is_label(row.cells[0])};
    const std::size_t count = ++counts[{shape.width, shape.labelled}];
    // Of equals the later wins, as titles come first; but a row of plain numbers is never a title.
    if (count < most + (shape.labelled && !usual.labelled ? 1 : 0)) continue;
    usual = shape;
    most = count;
  }
  return usual;
}

/// A title or column names, as opposed to a row of numbers with a mistake in it.
bool is_heading(const Cells& cells, const Shape& body) {
  const auto numbers = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), looks_numeric));
  const auto labels = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), is_label));
  if (numbers == 0)
    return labels > (body.labelled && cells.size() == body.width && is_filled(cells[0]) ? 1 : 0) ||
           (body.width > 0 && cells.size() != body.width);
  if (body.width == 0) return false;
  if (cells.size() == body.width) return labels > numbers && labels > 2;
  return is_label(*std::find_if(cells.begin(), cells.end(), is_filled)) &&
         (!body.labelled || labels > 1 || cells.size() == 2);
}

/// "Homework 1" has the shape of a row, but is a title if a gap, a heading or a square matrix follows.
std::size_t count_headings(std::span<const SampleRow> rows, const Shape& body) {
  std::size_t count = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const bool heading = is_heading(rows[k].cells, body);
    if (!heading && (body.labelled || !is_label(rows[k].cells[0]))) break;
    const bool gap = k + 1 < rows.size() && rows[k + 1].line->start.line > rows[k].line->start.line + 1;
    if (heading || (body.width == 2 && (gap || rows.size() == k + 3))) count = k + 1;
  }
  return count;
}

bool names_an_index(const Cell& cell) {
  constexpr std::array<std::string_view, 8> names{"", "index", "idx", "id", "row", "no.", "#", "unnamed: 0"};
  return std::find(names.begin(), names.end(), lowercase(cell.text)) != names.end();
}

/// Whether the first row numbers the columns of rows that have names, with a corner cell or without one.
bool numbers_the_columns(std::span<const SampleRow> rows, const Shape& body) {
  if (rows.size() < 2) return false;
  std::span<const Cell> names = rows[0].cells;
  const bool has_corner = names.size() == body.width;
  // Above named rows, a name in the corner looks like one more row, unless the rest is square without it.
  const bool corner_fits =
      names_an_index(names[0]) || (is_label(names[0]) && (!body.labelled || rows.size() == body.width));
  if (has_corner ? !corner_fits : names.size() + 1 != body.width) return false;
  names = names.subspan(has_corner ? 1 : 0);
  if (body.labelled && (!has_corner || !is_filled(rows[0].cells[0]))) return !is_label(names[0]);
  const auto name = [&](std::size_t j) { return to_number(names[j].text, '.'); };
  const auto row_name = [&](std::size_t i) { return to_number(rows[i + 1].cells[0].text); };
  if (!is_numbering(names.size(), name)) return false;
  // pandas keeps the rows' old numbers when they are sorted or filtered.
  if (has_corner && name(0) == 0.0 && names.size() > 1) return true;
  return body.labelled || (is_numbering(rows.size() - 1, row_name) &&
                           (has_corner || name(0) == row_name(0)) && (has_corner || rows.size() > 2));
}

void note_headings(Text& text, std::span<const SampleRow> headings) {
  if (headings.empty() || (headings.size() == 1 && text.options().has_names)) return;
  const Line& first = *headings.front().line;
  text.note(headings.size() == 1 ? fmt::format("took line {} ({}) as a header, not as numbers",
                                               first.start.line, excerpt(trimmed(first.text)))
                                 : fmt::format("took lines {} to {} as titles and headers, not as numbers",
                                               first.start.line, headings.back().line->start.line));
}

}  // namespace

bool is_numbering(std::size_t count, const std::function<std::optional<double>(std::size_t)>& value) {
  const double first = count > 0 && value(0) == 1.0 ? 1 : 0;
  for (std::size_t k = 0; k < count; ++k) {
    if (value(k) != first + static_cast<double>(k)) return false;
  }
  return count > 0;
}

Layout find_layout(Text& text, const Dialect& dialect) {
  const ReadOptions& options = text.options();
  std::vector<SampleRow> sample;
  for (const Line& line : text.sample()) {
    Cells cells = dialect.cells(line.text);
    if (std::ranges::any_of(cells, is_filled) && !declared_delimiter(line.text))
      sample.push_back({&line, std::move(cells)});
  }
  Layout layout;
  layout.margin = dialect.has_gaps && dialect.delimiter == ' ' ? 0 : remove_margin(sample);
  const Shape body = usual_shape(sample);

  const std::span<const SampleRow> rows = sample;
  std::size_t first = count_headings(rows, body);
  const bool numbered = options.header.value_or(true) && numbers_the_columns(rows.subspan(first), body);
  if (first < rows.size() && (numbered || (options.header.value_or(false) && first == 0))) ++first;
  if (first == rows.size() && first > 0) {
    text.fail(rows[0].line->start, fmt::format("no row of numbers found, only text such as {}",
                                               excerpt(trimmed(rows[0].line->text))));
  }
  if (rows.empty()) return layout;
  note_headings(text, rows.first(first));

  layout.first_line = rows[first].line->start.line;
  layout.header = first > 0;
  // R quotes row names, and no numbers.
  const bool quoted_names =
      std::all_of(rows.begin() + static_cast<std::ptrdiff_t>(first), rows.end(), [](const SampleRow& row) {
        return row.cells[0].quoted && to_count(row.cells[0].text) && !row.cells.back().quoted;
      });
  bool named = body.labelled || numbered || quoted_names;
  for (const SampleRow& heading : rows.first(first)) {
    const Cells& names = heading.cells;
    const Cell& start = rows[first].cells[0];
    const bool has_column_names = names.size() > 1 && std::all_of(names.begin() + 1, names.end(), is_filled);
    const Line& line = *rows[first].line;
    if (has_column_names && body.width > 0 && names.size() > body.width && dialect.delimiter != ' ' &&
        !dialect.has_gaps && line.text.ends_with(dialect.delimiter)) {
      text.fail(line.end(), "an empty cell: the column {} has no values", excerpt(names.back().text));
    }
    const bool is_short = names.size() + 1 == body.width;
    const bool whole_number = to_count(start.text).has_value();
    // A row of units or group names may start with an empty cell too, so the first full row decides.
    if (has_column_names && names.size() == body.width) {
      named |= names_an_index(names[0]) && (whole_number || !looks_numeric(start));
      layout.short_header = false;
      break;
    }
    layout.short_header = is_short;
  }
  layout.row_names = options.row_names.value_or(named);
  if (layout.row_names) text.note("took the first column as row names");
  return layout;
}

}  // namespace homework::matrix_files
