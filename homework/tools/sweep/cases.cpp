#include "homework/tools/sweep/cases.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/equations/limits.hpp>

#include "homework/commands/options/command.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/table_dialect.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {
namespace {

using matrix_files::excerpt;
using matrix_files::to_number;
using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// A name or a number without blanks and typographic signs.
std::string plain(std::string text) {
  for (const char* const prime : {"′", "’"}) boost::replace_all(text, prime, "'");
  for (const char* const minus : {"−", "–"}) boost::replace_all(text, minus, "-");
  boost::replace_all(text, "\u00A0", " ");
  return std::string(matrix_files::trimmed(text));
}

std::string name_in(const std::string& cell) { return boost::replace_all_copy(plain(cell), " (", "("); }

GridAxis read_axis(const std::string& range, const std::string& numbers) {
  Names parts;
  boost::split(parts, numbers, [](char c) { return c == ':'; });
  const bool log = parts.size() == 4 && parts[3] == "log";
  if (parts.size() != 3 && !log) {
    throw UsageError(
        fmt::format("--vary needs NAME=FROM:TO:COUNT, perhaps with :log, as rho=20:30:101, not '{}'", range));
  }
  const GridAxis axis{parse_number("--vary", parts[0]), parse_number("--vary", parts[1]),
                      parse_integer("the COUNT in --vary NAME=FROM:TO:COUNT", parts[2], 1, most_runs), log};
  if (axis.count == 1 && axis.from != axis.to)
    throw UsageError(
        fmt::format("--vary {}: one value cannot hold both ends; the last number is a count", range));
  if (log && !(axis.from > 0 && axis.to > 0))
    throw UsageError(fmt::format("--vary {}: a range by logarithms needs positive ends", range));
  return axis;
}

class TableReader {
 public:
  TableReader(const std::string& path, const TextModel& model) : path_(path), text_(file_text(path)) {
    if (text_.size() > odes::equations::most_bytes)
      fail(0, fmt::format("the table is past the limit of {} MiB", odes::equations::most_bytes >> 20));
    if (text_.find('\0') != std::string::npos) fail(0, "not text; save the table as CSV");
    if (text_.starts_with("\uFEFF")) at_ = 3;
    for (const auto& parameter : model.equations.parameters()) known_.push_back(parameter.name);
    for (const std::string& name : model.equations.names()) known_.push_back(name + "(0)");
    known_.emplace_back("t_end");
  }

  Cases read() {
    const Names header = find_header();
    Cases cases{.names = {}, .count = 0};
    std::vector<bool> varies;
    for (const std::string& name : header) {
      if (has(known_, plain(name) + "(0)"))
        fail(line_, fmt::format("{0} is a variable; to give its start, name the column {0}(0)", name));
      varies.push_back(has(known_, name_in(name)));
      varies.back() ? cases.names.push_back(name_in(name)) : cases.text_names.push_back(name);
    }
    for (std::string record; next_record(record);) {
      Names cells = cells_of_record(record, delimiter_);
      if (cells.empty() || (matrix_files::is_remark(record) && cells.size() < header.size())) continue;
      if (cells.size() > header.size()) {
        fail(line_, fmt::format("{} cells, but the header names {}; quote a cell that holds a '{}'",
                                cells.size(), header.size(), delimiter_));
      }
      cells.resize(header.size());
      for (std::size_t k = 0; k < header.size(); ++k) {
        varies[k] ? cases.table.push_back(number(plain(cells[k]), header[k]))
                  : cases.texts.push_back(cells[k]);
      }
      ++cases.count;
    }
    if (cases.count == 0) fail(0, "there is no row below the header");
    if (!doubtful_.empty() && !mark_is_sure_) fail(0, doubtful_);
    for (std::size_t k = 0; k < cases.text_names.size(); ++k) {
      bool has_number = false;
      for (std::size_t at = k; at < cases.texts.size() && !has_number; at += cases.text_names.size())
        has_number = matrix_files::looks_numeric({cases.texts[at]}) || Number::parse(cases.texts[at]);
      if (!has_number) continue;
      print_note(fmt::format("the column {} names no parameter or start, so it only passes through",
                             excerpt(cases.text_names[k])));
    }
    return cases;
  }

 private:
  [[noreturn]] void fail(std::size_t line, const std::string& cause) const {
    throw UsageError(line == 0 ? fmt::format("{}: {}", path_, cause)
                               : fmt::format("{}:{}: {}", path_, line, cause));
  }

  std::string_view next_line() {
    const std::size_t end = std::min(text_.find_first_of("\r\n", at_), text_.size());
    const std::string_view line = std::string_view(text_).substr(at_, end - at_);
    at_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    ++line_;
    return line;
  }

  bool next_record(std::string& record) {
    constexpr std::size_t most_lines = 100;
    if (at_ >= text_.size()) return false;
    record = next_line();
    for (const std::size_t first = line_; ends_in_quotes(record, delimiter_);
         (record += '\n') += next_line()) {
      if (at_ >= text_.size() || line_ > first + most_lines) fail(first, "a quote is never closed");
    }
    return true;
  }

  /// The first line that names something of the model, with the delimiter under which it names the most.
  Names find_header() {
    constexpr std::size_t most_title_lines = 100;
    while (at_ < text_.size() && line_ < most_title_lines) {
      const std::string_view line = next_line();
      Names header;
      std::ptrdiff_t most = 0;
      for (const char delimiter : {',', ';', '\t', ' '}) {
        const Names cells = cells_of_record(line, delimiter);
        const auto count = std::count_if(cells.begin(), cells.end(),
                                         [&](const auto& cell) { return has(known_, name_in(cell)); });
        // A title or a comment may well mention a name between blanks.
        if (count <= most || (delimiter == ' ' && count + 1 < std::ssize(cells)) || line.starts_with('#'))
          continue;
        most = count;
        header = cells;
        delimiter_ = delimiter;
      }
      if (most > 0) return header;
    }
    known_.resize(std::min<std::size_t>(known_.size(), 12));
    fail(0, fmt::format("no line names a parameter or a start of the model, such as {}",
                        fmt::join(known_, ", ")));
  }

  /// The table has one decimal mark. One that its delimiter does not suggest must not look like thousands.
  double number(const std::string& cell, const std::string& column) {
    const char mark = cell.find(',') != std::string::npos ? ',' : '.';
    std::optional<double> value = to_number(cell, mark);
    if (const std::optional<Number> formula = value ? std::nullopt : Number::parse(cell)) {
      if (cell.find("pi") != std::string::npos || std::count(cell.begin(), cell.end(), '/') == 1)
        value = formula->value();
    }
    if (!value || !std::isfinite(*value))
      fail(line_, fmt::format("the column {} needs a number, not {}", column,
                              cell.empty() ? "an empty cell" : excerpt(cell)));
    if (cell.find(mark) == std::string::npos) return *value;
    if (mark_ != '\0' && mark != mark_)
      fail(line_, fmt::format("{} has another decimal mark than the numbers before it", excerpt(cell)));
    mark_ = mark;
    if (mark == (delimiter_ == ';' ? ',' : '.') || !matrix_files::has_thousands(cell, mark)) {
      mark_is_sure_ = true;
    } else if (doubtful_.empty()) {
      doubtful_ = fmt::format(
          "{} on line {} is ambiguous; drop the '{}' if it separates thousands, or else add a final 0",
          excerpt(cell), line_, mark);
    }
    return *value;
  }

  std::string path_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;
  Names known_;
  char delimiter_ = ',';
  char mark_ = '\0';
  bool mark_is_sure_ = false;
  std::string doubtful_;
};

}  // namespace

double GridAxis::place(double k) const {
  const double fraction = count > 1 ? k / static_cast<double>(count - 1) : 0;
  return log ? std::exp(std::lerp(std::log(from), std::log(to), fraction)) : std::lerp(from, to, fraction);
}

double GridAxis::value(std::uint64_t k) const {
  if (k == 0 || k + 1 == count) return k == 0 ? from : to;
  const double exact = place(static_cast<double>(k));
  const double rounding = 5e-16 * (log ? exact * (2 + std::abs(std::log(from)) + std::abs(std::log(to)))
                                       : std::max(std::abs(from), std::abs(to)));
  if (1e6 * rounding > std::abs(place(static_cast<double>(k + 1)) - exact)) return exact;
  const double tidy =
      std::abs(exact) <= rounding ? 0 : to_number(fmt::format("{:.10g}", exact)).value_or(exact);
  return std::abs(tidy - exact) <= rounding ? tidy : exact;
}

void Cases::values(std::uint64_t run, std::span<double> values) const {
  if (axes.empty()) std::copy_n(&table[run * names.size()], names.size(), values.begin());
  for (std::size_t k = axes.size(); k-- > 0; run /= axes[k].count)
    values[k] = axes[k].value(run % axes[k].count);
}

Cases grid_cases(const std::vector<std::string>& ranges) {
  Cases cases;
  for (const std::string& range : ranges) {
    const std::string compact = plain(boost::erase_all_copy(range, " "));
    const std::size_t sign = compact.find('=');
    cases.axes.push_back(read_axis(range, sign == std::string::npos ? "" : compact.substr(sign + 1)));
    cases.names.push_back(compact.substr(0, sign));
    cases.count *= cases.axes.back().count;
    if (cases.count > most_runs)
      throw UsageError(
          fmt::format("the grid is past the limit of {} runs; lower the counts of --vary", most_runs));
  }
  return cases;
}

Cases table_cases(const std::string& path, const TextModel& model) { return TableReader(path, model).read(); }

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

std::vector<std::string> cells_of_record(std::string_view record, char delimiter) {
  // With a cell before it and none after, the record is not taken for a comment or for a row of MATLAB's.
  const std::string padded = fmt::format("x{0}{1}{0}", delimiter, record);
  const matrix_files::Cells cells = matrix_files::split_cells(padded, delimiter);
  Names texts;
  texts.reserve(cells.size());
  for (std::size_t k = 1; k < cells.size(); ++k) {
    texts.emplace_back(cells[k].text);
    if (cells[k].quoted) boost::replace_all(texts.back(), "\"\"", "\"");
  }
  return texts;
}

}  // namespace homework::sweeping
