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
#include <odes/simulation/number.hpp>

#include "homework/commands/options/command.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/table_dialect.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {
namespace {

using matrix_files::excerpt;
using matrix_files::to_number;
using odes::equations::most_bytes;
using odes::simulation::Number;
using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

/// A name or a number without blanks and typographic signs.
std::string plain(std::string text) {
  for (const char* const prime : {"′", "’"}) boost::replace_all(text, prime, "'");
  for (const char* const minus : {"−", "–"}) boost::replace_all(text, minus, "-");
  boost::replace_all(text, "\u00A0", " ");
  return std::string(matrix_files::trimmed(text));
}

std::string name_in(const std::string& cell) { return boost::replace_all_copy(plain(cell), " (", "("); }

GridAxis read_axis(std::string_view option, const std::string& range, const std::string& numbers) {
  Names parts;
  boost::split(parts, numbers, [](char c) { return c == ':'; });
  const bool log = parts.size() == 4 && parts[3] == "log";
  const std::string form = "NAME=FROM:TO:COUNT";
  if (parts.size() != 3 && !log)
    refuse("{} needs {}, perhaps with :log, as rho=20:30:101, not '{}'", option, form, range);
  const GridAxis axis{exact_number(option, parts[0]).value(), exact_number(option, parts[1]).value(),
                      parse_integer(fmt::format("the COUNT in {} {}", option, form), parts[2], 1, most_runs),
                      log};
  if (axis.count == 1 && axis.from != axis.to)
    refuse("{} {}: one value cannot hold both ends; the last number is a count", option, range);
  if (log && !(axis.from > 0 && axis.to > 0))
    refuse("{} {}: a range by logarithms needs positive ends", option, range);
  return axis;
}

/// Gives the cells of a table their meaning for a model.
class CaseColumns {
 public:
  CaseColumns(matrix_files::Text& text, const TextModel& model) : text_(text) {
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
        text_.fail(line_.start, "{0} is a variable; to give its start, name the column {0}(0)", name);
      varies.push_back(has(known_, name_in(name)));
      varies.back() ? cases.names.push_back(name_in(name)) : cases.text_names.push_back(name);
    }
    for (std::size_t bytes = 0; text_.next_record(line_, delimiter_);) {
      if ((bytes += line_.text.size()) > most_bytes)
        text_.fail(fmt::format("the table is past the limit of {} MiB", most_bytes >> 20));
      Names cells = matrix_files::split_texts(line_.text, delimiter_);
      if (cells.empty() || (matrix_files::is_remark(line_.text) && cells.size() < header.size())) continue;
      if (cells.size() > header.size()) {
        text_.fail(line_.start, "{} cells, but the header names {}; quote a cell that holds a '{}'",
                   cells.size(), header.size(), delimiter_);
      }
      cells.resize(header.size());
      for (std::size_t k = 0; k < header.size(); ++k) {
        varies[k] ? cases.table.push_back(number(plain(cells[k]), header[k]))
                  : cases.texts.push_back(cells[k]);
      }
      ++cases.count;
    }
    if (cases.count == 0) text_.fail("there is no row below the header");
    if (!doubtful_.empty() && !mark_is_sure_) text_.fail(doubtful_);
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
  /// The first line that names something of the model, with the delimiter under which it names the most.
  Names find_header() {
    constexpr std::size_t most_title_lines = 100;
    while (text_.next_line(line_) && line_.start.line <= most_title_lines) {
      if (line_.text.starts_with('#')) continue;
      Names header;
      std::ptrdiff_t most = 0;
      for (const char delimiter : {',', ';', '\t', ' '}) {
        const Names cells = matrix_files::split_texts(line_.text, delimiter);
        const auto count =
            std::ranges::count_if(cells, [&](auto& cell) { return has(known_, name_in(cell)); });
        // A title may well mention a name between blanks.
        if (count <= most || (delimiter == ' ' && count + 1 < std::ssize(cells))) continue;
        most = count;
        header = cells;
        delimiter_ = delimiter;
      }
      if (most > 0) return header;
    }
    known_.resize(std::min<std::size_t>(known_.size(), 12));
    text_.fail(fmt::format("no line names a parameter or a start of the model, such as {}",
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
      text_.fail(line_.start, "the column {} needs a number, not {}", column,
                 cell.empty() ? "an empty cell" : excerpt(cell));
    if (cell.find(mark) == std::string::npos) return *value;
    if (mark_ != '\0' && mark != mark_)
      text_.fail(line_.start, "{} has another decimal mark than the numbers before it", excerpt(cell));
    mark_ = mark;
    if (mark == (delimiter_ == ';' ? ',' : '.') || !matrix_files::has_thousands(cell, mark)) {
      mark_is_sure_ = true;
    } else if (doubtful_.empty()) {
      doubtful_ = fmt::format(
          "{} on line {} is ambiguous; drop the '{}' if it separates thousands, or else add a final 0",
          excerpt(cell), line_.start.line, mark);
    }
    return *value;
  }

  matrix_files::Text& text_;
  matrix_files::Line line_;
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

Cases grid_cases(const std::vector<std::string>& ranges, std::string_view option) {
  Cases cases;
  for (const std::string& range : ranges) {
    const std::string compact = plain(boost::erase_all_copy(range, " "));
    const std::size_t sign = compact.find('=');
    cases.axes.push_back(read_axis(option, range, sign == std::string::npos ? "" : compact.substr(sign + 1)));
    cases.names.push_back(compact.substr(0, sign));
    cases.count *= cases.axes.back().count;
    if (cases.count > most_runs)
      refuse("the grid is past the limit of {} runs; lower the counts of {}", most_runs, option);
  }
  return cases;
}

Cases table_cases(const std::string& path, const TextModel& model) {
  // With room for this many columns, one line may be as long as the whole table.
  const matrix_files::ReadOptions options{.max_size = most_bytes / matrix_files::bytes_per_column,
                                          .verbatim = true};
  matrix_files::Text text(matrix_files::file_source(path), matrix_files::name_of_file(path), options);
  return CaseColumns(text, model).read();
}

}  // namespace homework::sweeping
