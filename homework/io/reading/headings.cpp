#include "homework/io/reading/headings.hpp"

#include <algorithm>

#include "homework/io/reading/records.hpp"

namespace homework::matrix_files {
namespace {

std::vector<std::string> names_in(std::string_view line) {
  std::string bare;
  char delimiter = ' ';
  int depth = 0;
  for (std::size_t k = line.find_first_not_of("#% "); k < line.size(); ++k) {
    if (const std::size_t length = depth == 0 ? length_of_indices(line, k) : 0; length > 0) {
      std::ranges::remove_copy(line.substr(k, length), std::back_inserter(bare), ' ');
      k += length - 1;
      continue;
    }
    const char c = line[k];
    depth += c == '(' || c == '[' ? 1 : 0;
    if (depth == 0 && c != '"') bare += c;
    if (depth == 0 && delimiter == ' ' && std::string_view(",;\t|").find(c) != std::string_view::npos)
      delimiter = c;
    depth -= depth > 0 && (c == ')' || c == ']') ? 1 : 0;
  }
  std::vector<std::string> names;
  for (const Cell& cell : split_record(bare, delimiter)) {
    if (!cell.text.empty()) names.emplace_back(cell.text);
  }
  return names;
}

}  // namespace

std::vector<std::string> names_of_numbers(std::vector<std::string> names, const Reading& reading) {
  const std::size_t width = reading.matrix.cols() + reading.text_columns.size();
  if (names.size() == width + 1) names.erase(names.begin());
  if (names.size() != width) return names;
  std::vector<std::string> kept;
  for (std::size_t j = 0; j < width; ++j) {
    if (!std::ranges::binary_search(reading.text_columns, j)) kept.push_back(names[j]);
  }
  return kept;
}

std::vector<std::string> column_names(
    const Reading& reading, const std::function<std::size_t(const std::vector<std::string>&)>& merit) {
  std::vector<std::string> best;
  for (const std::string& line : reading.headings) {
    const std::vector<std::string> names = names_of_numbers(names_in(line), reading);
    if (names.size() == reading.matrix.cols() && merit(names) > merit(best)) best = names;
  }
  return best;
}

}  // namespace homework::matrix_files
