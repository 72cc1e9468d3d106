#include "homework/io/reading/table_dialect.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

constexpr auto npos = std::string_view::npos;

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// In a series, the columns with more words than numbers, in the rows that could hold a time and a value.
Dialect splitting_at(const Text& text, char delimiter) {
  Dialect dialect{delimiter};
  if (!text.options().series) return dialect;
  dialect.has_gaps = text.options().has_gaps;
  const auto is_word = [&](const Cell& cell) {
    return dialect.has_gaps ? !cell.text.empty() && !looks_numeric(cell) && !is_missing_value(cell.text)
                            : is_label(cell);
  };
  std::map<std::size_t, int> surplus_words;
  for (const Line& line : text.sample()) {
    const Cells cells = split_cells(line.text, delimiter);
    if (std::ranges::count_if(cells, looks_numeric) < 2) continue;
    for (std::size_t j = dialect.has_gaps ? 0 : 1; j < cells.size(); ++j)
      surplus_words[j] += is_word(cells[j]) ? 1 : looks_numeric(cells[j]) ? -1 : 0;
  }
  for (const auto& [column, surplus] : surplus_words) {
    if (surplus > 0) dialect.text_columns.insert(column);
  }
  return dialect;
}

/// How well a delimiter explains the sample.
struct Fit {
  std::size_t data_lines = 0;
  std::set<std::size_t> widths;
};

Fit fit_of(const Text& text, char delimiter) {
  Fit fit;
  const Dialect dialect = splitting_at(text, delimiter);
  for (const Line& line : text.sample()) {
    if (delimiter != ' ' && line.text.find(delimiter) == npos) continue;
    const Cells cells = dialect.cells(line.text);
    if (!looks_like_data(cells)) continue;
    ++fit.data_lines;
    fit.widths.insert(cells.size());
  }
  return fit;
}

/// Whether the lines are as "-6,5": one column with decimal commas, or two of whole numbers. Returns the
/// first line with a comma.
const Line* first_comma_of_two_meanings(const Text& text) {
  const Line* first = nullptr;
  for (const Line& line : text.sample()) {
    const Cells cells = split_cells(line.text, ' ');
    if (cells.empty()) continue;
    const bool has_comma = cells[0].text.find(',') != npos;
    if (cells.size() == 1 && to_number(cells[0].text, ',')) {
      if (has_comma && !cells[0].quoted && first == nullptr) first = &line;
    } else if (first != nullptr || (cells.size() == 1 && has_comma) ||
               looks_like_data(split_cells(line.text, ','))) {
      return nullptr;  // a line, perhaps the header, in which the comma can only be a delimiter
    }
  }
  return first;
}

char settle_comma(Text& text, const Line& line) {
  const ReadOptions& options = text.options();
  const OptionWords& words = options.words;
  if (options.decimal) return options.decimal == ',' ? ' ' : ',';
  const std::size_t lines = fit_of(text, ' ').data_lines;
  if (!options.length || (lines == 1 && options.length == 2U)) return ',';
  const std::string example = excerpt(trimmed(line.text));
  if (!options.companion_decimal) {
    text.fail(line.start, "{} is ambiguous: one number with a decimal comma, or two numbers{}", example,
              advice("; say which with {} or {}", words.decimal_comma, words.decimal_point));
  }
  const bool decimal = options.companion_decimal == ',';
  text.note(fmt::format("took {} as {}, as the matrix's format suggests{}", example,
                        decimal ? "one number with a decimal comma" : "two numbers",
                        advice("; {} says otherwise", decimal ? words.decimal_point : words.decimal_comma)));
  return decimal ? ' ' : ',';
}

char find_delimiter(Text& text) {
  if (text.options().delimiter) return *text.options().delimiter;
  for (const Line& line : text.sample()) {
    if (const std::optional<char> declared = declared_delimiter(line.text)) return *declared;
    if (!is_remark(line.text)) break;
  }
  if (const Line* const line = first_comma_of_two_meanings(text)) return settle_comma(text, *line);

  const Fit blanks = fit_of(text, ' ');
  char best = ' ';
  std::size_t most = std::max<std::size_t>(blanks.data_lines, 1);
  for (const char delimiter : {'|', ',', ';', '\t'}) {  // of equals, the last wins
    const Fit fit = fit_of(text, delimiter);
    const bool only_aligns = delimiter == '\t' && !text.options().has_gaps && fit.widths.size() > 1 &&
                             blanks.widths.size() == 1 && blanks.data_lines >= fit.data_lines;
    if (fit.data_lines < most || only_aligns) continue;
    best = delimiter;
    most = fit.data_lines;
  }
  if (best != ' ' || blanks.data_lines > 0) return best;
  // No line is sound, so the error to come should at least point at the right cell.
  for (const char delimiter : {'\t', ';', ','}) {
    if (!text.sample().empty() && text.sample().back().text.find(delimiter) != npos) return delimiter;
  }
  return ' ';
}

/// The use of '.' or ',' in the sample's numbers.
struct MarkUse {
  bool as_decimal = false;
  /// The first cell in which it could also be separating thousands.
  std::string_view doubtful;
  Position where;
};

MarkUse use_of(const Text& text, const Dialect& dialect, char mark) {
  MarkUse use;
  for (const Line& line : text.sample()) {
    if (line.text.find(mark) == npos) continue;
    const Cells cells = dialect.cells(line.text);
    if (!looks_like_data(cells)) continue;
    for (const Cell& cell : cells) {
      if (cell.text.find(mark) == npos || is_label(cell)) continue;
      if (!has_thousands(cell.text, mark)) return {true, {}, {}};
      if (use.doubtful.empty()) use = {false, cell.text, line.at(cell.text)};
    }
  }
  return use;
}

}  // namespace

Cells Dialect::cells(std::string_view line) const {
  Cells all = split_cells(line, delimiter);
  std::size_t removed = 0;
  for (const std::size_t column : text_columns) {
    if (column - removed < all.size())
      all.erase(all.begin() + static_cast<std::ptrdiff_t>(column - removed++));
  }
  for (Cell& cell : all) {
    if (has_gaps && is_missing_value(cell.text)) cell.text = cell.text.substr(0, 0);
  }
  // Between blanks, only their number shows that no cell is left out.
  while (!all.empty() && all.back().text.empty() && !(has_gaps && delimiter == ' ')) all.pop_back();
  return all;
}

std::optional<double> Dialect::number(std::string_view cell) const {
  if (has_gaps && cell.empty()) return std::nan("");
  if (!thousands || !has_thousands(cell, other_mark(decimal))) return to_number(cell, decimal);
  std::string digits(cell);
  std::erase(digits, other_mark(decimal));
  return to_number(digits, decimal);
}

bool looks_numeric(const Cell& cell) {
  return to_number(cell.text) || to_number(cell.text, ',') || has_thousands(cell.text, ',') ||
         has_thousands(cell.text, '.');
}

bool is_label(const Cell& cell) {
  if (cell.text.empty() || is_digit(cell.text[0]) || std::string_view("+-.,;").find(cell.text[0]) != npos) {
    return false;
  }
  const bool has_letter = std::ranges::any_of(
      cell.text, [](unsigned char c) { return is_letter(static_cast<char>(c)) || c >= 0x80; });
  return has_letter && !is_missing_value(cell.text) && !looks_numeric(cell);
}

bool looks_like_data(const Cells& cells) {
  auto cell = std::find_if(cells.begin(), cells.end(), [](const Cell& c) { return !c.text.empty(); });
  if (cell != cells.end() && is_label(*cell)) ++cell;
  return cell != cells.end() &&
         std::all_of(cell, cells.end(), [](const Cell& c) { return c.text.empty() || looks_numeric(c); });
}

std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lowercase(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

Dialect find_dialect(Text& text) {
  const char delimiter = find_delimiter(text);
  const Dialect split = splitting_at(text, delimiter);
  // Semicolons come from the locales that write decimal commas.
  const char usual = delimiter == ';' ? ',' : '.';
  const char unusual = other_mark(usual);
  const MarkUse usual_use = use_of(text, split, usual);
  const MarkUse unusual_use = use_of(text, split, unusual);
  const std::optional<char> told = text.options().decimal;

  const auto with = [&](char decimal, bool thousands) {
    return Dialect{delimiter, decimal, thousands, split.text_columns, split.has_gaps};
  };
  if (usual_use.as_decimal) return with(usual, told == usual);
  if (unusual_use.as_decimal) return with(unusual, told == unusual);
  if (unusual_use.doubtful.empty() && (!usual_use.doubtful.empty() || !told)) return with(usual, false);
  if (told) return with(*told, true);
  const OptionWords& words = text.options().words;
  text.fail(unusual_use.where, "{} is ambiguous: '{}' may be a decimal mark or a thousands separator{}",
            excerpt(unusual_use.doubtful), unusual,
            advice("; name the decimal mark with {} or {}", words.decimal_comma, words.decimal_point));
}

}  // namespace homework::matrix_files
