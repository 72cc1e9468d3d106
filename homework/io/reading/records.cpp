#include "homework/io/reading/records.hpp"

#include <algorithm>

#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

/// The place of the quote that closes the one at the start, or 0. A doubled quote stands for itself.
std::size_t closing_quote(std::string_view text) {
  std::size_t quote = text.starts_with('"') ? text.find('"', 1) : text.size();
  while (quote < text.size() && text.substr(quote).starts_with("\"\"")) quote = text.find('"', quote + 2);
  return quote < text.size() ? quote : 0;
}

bool ends_in_quotes(std::string_view text, char delimiter) {
  bool inside = false;
  char before = delimiter;
  for (const char c : text) {
    // A quote in the middle of a cell, as in O"Neil, opens nothing.
    const bool counts = c == '"' && (inside || before == delimiter || before == '"');
    inside = inside != counts;
    if (c != ' ' || delimiter == ' ') before = c == '"' && !counts ? '\0' : c;
  }
  return inside;
}

/// Rows pasted from between MATLAB's brackets keep their semicolons.
Cells split_row(std::string_view row, char delimiter, bool may_be_pasted) {
  if (may_be_pasted && trimmed(row).ends_with(';')) row = row.substr(0, row.rfind(';'));
  Cells cells = split_record(row, delimiter);
  if (delimiter != ' ') return cells;
  const auto starts_comment = [&](const Cell& cell) {
    if (cell.quoted || !(cell.text.starts_with('#') || cell.text.starts_with('%'))) return false;
    // A lone % after a number could be a percentage, so a comment needs some text.
    const std::string_view rest(cell.text.data(), row.data() + row.size());
    return is_remark(rest) && std::ranges::any_of(rest, is_letter);
  };
  cells.erase(std::ranges::find_if(cells, starts_comment), cells.end());
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  return cells;
}

}  // namespace

std::size_t length_of_indices(std::string_view text, std::size_t at) {
  if (text[at] != '[' || at == 0) return 0;
  const std::size_t before = text.find_last_not_of("0123456789_", at - 1);
  const std::size_t end = text.find_first_not_of("0123456789-, ", at + 1);
  const bool follows_name =
      before < at && (is_letter(text[before]) || static_cast<unsigned char>(text[before]) >= 0x80);
  return follows_name && end < text.size() && text[end] == ']' && text.find_first_of("0123456789", at) < end
             ? end + 1 - at
             : 0;
}

Cells split_record(std::string_view record, char delimiter) {
  Cells cells;
  const auto delimits = [delimiter](char c) { return delimiter == ' ' ? is_blank(c) : c == delimiter; };
  for (std::size_t at = 0; at < record.size(); ++at) {
    while (at < record.size() && is_blank(record[at]) && (delimiter == ' ' || record[at] != delimiter)) ++at;
    const std::string_view rest = record.substr(at);
    const std::size_t quote = closing_quote(rest);
    std::size_t size = quote;
    while (size < rest.size() && !delimits(rest[size]))
      size += rest[size] == '[' ? std::max<std::size_t>(length_of_indices(rest, size), 1) : 1;
    const std::string_view cell = trimmed(rest.substr(0, size));
    const bool quoted = quote > 0 && quote + 1 == cell.size();
    cells.push_back({quoted ? trimmed(cell.substr(1, quote - 1)) : cell, quoted});
    at += size;
  }
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  return cells;
}

std::vector<std::string> split_verbatim(std::string_view record, char delimiter) {
  std::vector<std::string> cells;
  for (std::size_t at = 0, end = 0; at <= record.size(); at = end + 1) {
    const std::size_t start = std::min(record.find_first_not_of(' ', at), record.size());
    end = std::min(record.find(delimiter, start + closing_quote(record.substr(start))), record.size());
    cells.emplace_back(record.substr(at, end - at));
  }
  return cells;
}

Cells split_cells(std::string_view line, char delimiter) {
  if (is_remark(line)) return {};
  // Without a blank, "2,5;" comes from a spreadsheet.
  return split_row(line, delimiter, delimiter != ';' && trimmed(line).find(' ') != std::string_view::npos);
}

std::vector<std::string> split_texts(std::string_view record, char delimiter) {
  const bool has_blanks = delimiter == ' ' || (delimiter == '\t' && record.find(' ') < record.rfind(';'));
  std::vector<std::string> texts;
  for (const Cell& cell : split_row(record, delimiter, has_blanks)) {
    std::string& text = texts.emplace_back(cell.text);
    for (std::size_t k = 0; cell.quoted && (k = text.find("\"\"", k)) != std::string::npos; ++k)
      text.erase(k, 1);
  }
  return texts;
}

bool complete_record(std::string& record, char delimiter,
                     const std::function<bool(std::string&)>& next_line) {
  if (record.find('"') == std::string::npos) return true;
  for (std::string line; ends_in_quotes(record, delimiter); record += '\n' + line) {
    if (!next_line(line)) return false;
  }
  return true;
}

}  // namespace homework::matrix_files
