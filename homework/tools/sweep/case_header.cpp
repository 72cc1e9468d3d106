#include "homework/tools/sweep/case_header.hpp"

#include <algorithm>
#include <span>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "homework/io/output/printout.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/table_dialect.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/sweep/cases.hpp"

namespace homework::sweeping {
namespace {

using matrix_files::Cell;
using matrix_files::Cells;
using matrix_files::Line;

constexpr std::string_view delimiters = ",;\t| ";
constexpr std::size_t most_title_lines = 100;

bool is_comment(const Line& line) { return line.text.starts_with('#') || line.text.starts_with('%'); }

bool all_quoted(const Cells& cells) { return std::ranges::all_of(cells, &Cell::quoted); }

/// The line under the delimiter with which it names the most. No names if it has none of the model's.
CaseHeader as_header(const Line& line, const std::vector<std::string>& known, bool in_any_case) {
  std::string_view text = line.text;
  // "#,k" numbers its rows, but "# k,c" is how numpy.savetxt writes a header.
  if (is_comment(line) && text.find_first_of(",;\t|") != 1)
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("#% ")));
  CaseHeader header;
  std::ptrdiff_t most = 0;
  for (const char delimiter : delimiters) {
    const std::vector<std::string> cells = matrix_files::split_texts(text, delimiter);
    const auto count = std::ranges::count_if(
        cells, [&](const std::string& cell) { return name_meant(cell, known, in_any_case).has_value(); });
    // A title may well mention a name between blanks.
    const bool is_title = delimiter == ' ' && count + 1 < std::ssize(cells) &&
                          !all_quoted(matrix_files::split_record(text, ' '));
    // A row may well have a grade C beside its numbers.
    const bool is_row = in_any_case && std::ranges::any_of(cells, [](auto& cell) {
                          return matrix_files::looks_numeric({cell});
                        });
    if (count <= most || is_title || is_row) continue;
    most = count;
    header = {cells, delimiter, line.start};
  }
  return header;
}

/// A comment, or a name in another case, makes the header only where no plainer line does.
CaseHeader find_header(const matrix_files::Text& text, const std::vector<std::string>& known) {
  for (const bool in_comment : {false, true}) {
    for (const bool in_any_case : {false, true}) {
      CaseHeader header;
      for (const Line& line : text.sample()) {
        if (line.start.line > most_title_lines) break;
        // Of the comments, the last before the rows.
        if (!header.names.empty() && !(in_comment && matrix_files::is_remark(line.text))) break;
        if (is_comment(line) != in_comment) continue;
        if (CaseHeader found = as_header(line, known, in_any_case); !found.names.empty()) header = found;
      }
      if (!header.names.empty()) return header;
    }
  }
  text.fail(fmt::format("no line names a parameter or a start of the model, such as {}", abridged(known)));
}

/// R's write.table puts a quoted name before each row, and none above those. numpy.savetxt puts blanks
/// between the numbers, whatever its header has.
void fit_to_first_row(matrix_files::Text& text, const Line& line, CaseHeader& header) {
  const auto row = std::ranges::find_if_not(text.sample(), matrix_files::is_remark, &Line::text);
  if (row == text.sample().end()) return;
  const bool is_from_r = all_quoted(matrix_files::split_record(line.text, header.delimiter));
  for (const char delimiter : header.delimiter + std::string(delimiters)) {
    const Cells cells = matrix_files::split_record(row->text, delimiter);
    // Between commas, the cell too many could also come from a decimal comma.
    const bool has_row_name = is_from_r && cells.size() == header.names.size() + 1 && cells[0].quoted &&
                              (delimiter != ',' || matrix_files::to_count(cells[0].text));
    if (has_row_name) {
      header.names.insert(header.names.begin(), "");
      text.note("took the first column, which has no header, as row names");
    }
    if (has_row_name || (is_comment(line) && cells.size() == header.names.size() && cells.size() > 1)) {
      header.delimiter = delimiter;
      return;
    }
  }
}

}  // namespace

std::optional<std::string> name_meant(const std::string& cell, const std::vector<std::string>& known,
                                      bool in_any_case) {
  const std::string name = boost::replace_all_copy(plain(cell), " (", "(");
  if (std::ranges::count(known, name) > 0) return name;
  const auto is_alike = [&](const std::string& other) { return boost::iequals(name, other); };
  if (!in_any_case || std::ranges::count_if(known, is_alike) != 1) return std::nullopt;
  return *std::ranges::find_if(known, is_alike);
}

CaseHeader read_case_header(matrix_files::Text& text, const std::vector<std::string>& known) {
  CaseHeader header = find_header(text, known);
  Line line;
  while (text.next_line(line) && line.start.line < header.start.line) continue;
  fit_to_first_row(text, line, header);
  return header;
}

}  // namespace homework::sweeping
