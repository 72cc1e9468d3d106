// A model's data file, for the bindings, which lack the program's table reader and its packages.
#pragma once

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations.hpp>

namespace bindings {

/// The delimiter ' ' stands for any run of blanks.
inline std::vector<std::string> cells_of(std::string_view line, char delimiter) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    const bool is_blank = c == ' ' || c == '\t';
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (delimiter == ' ' ? is_blank && !cells.back().empty() : c == delimiter)) {
      cells.emplace_back();
    } else if (!is_blank || !cells.back().empty()) {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell.erase(cell.find_last_not_of(" \t") + 1);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// NaN unless the whole cell is a decimal number.
inline double number_in(std::string cell) {
  std::istringstream stream(std::move(cell));
  stream.imbue(std::locale::classic());
  double value = 0;
  return stream >> value && stream.eof() ? value : NAN;
}

/// A line of names, and then rows of cells between commas, semicolons, tabs or blanks. Between semicolons a
/// comma is a decimal mark. A cell with no number is NaN, which the model refuses if it needs it. Throws
/// std::invalid_argument.
inline std::vector<odes::Equations::DataColumn> data_columns(std::string_view text, const std::string& path) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw std::invalid_argument(path + " is not plain text; save it as CSV in UTF-8");
  std::vector<odes::Equations::DataColumn> columns;
  char delimiter = ' ';
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(
        std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
    if (line.starts_with('#') || line.starts_with('%')) continue;
    for (const char mark : {',', '\t', ';'}) {
      if (columns.empty() && line.find(mark) != std::string_view::npos) delimiter = mark;
    }
    std::vector<std::string> cells = cells_of(line, delimiter);
    if (cells.empty()) continue;
    if (columns.empty()) {
      for (std::string& cell : cells) columns.push_back({std::move(cell), {}});
      continue;
    }
    if (cells.size() > columns.size()) {
      throw std::invalid_argument(path + ", line " + std::to_string(number) + ": there are " +
                                  std::to_string(cells.size()) + " cells, but the first line names " +
                                  std::to_string(columns.size()) + " columns");
    }
    cells.resize(columns.size());
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (delimiter == ';') std::ranges::replace(cells[j], ',', '.');
      columns[j].values.push_back(number_in(std::move(cells[j])));
    }
  }
  return columns;
}

}  // namespace bindings
