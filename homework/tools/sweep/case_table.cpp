// Gives the cells of a table their meaning for a model.
#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <odes/equations/limits.hpp>
#include <odes/simulation/number.hpp>

#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/table_dialect.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/sweep/case_header.hpp"
#include "homework/tools/sweep/cases.hpp"

namespace homework::sweeping {
namespace {

using matrix_files::excerpt;
using matrix_files::to_number;
using odes::equations::most_bytes;
using odes::simulation::Number;
using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

bool holds_number(const std::string& cell) {
  return matrix_files::looks_numeric({plain(cell)}) || Number::parse(cell);
}

class CaseColumns {
 public:
  CaseColumns(matrix_files::Text& text, const TextModel& model) : text_(text) {
    for (const auto& parameter : model.equations.parameters()) known_.push_back(parameter.name);
    for (const std::string& name : model.equations.names())
      known_.push_back(model.equations.start_name(name));
    start_ = model.equations.start_name("");
    known_.emplace_back("t_end");
    header_ = read_case_header(text, known_);
  }

  Cases read() {
    Names cells;
    if (!next_row(cells)) text_.fail("there is no row below the header");
    Cases cases{.names = {}, .count = 0};
    std::vector<bool> varies;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const std::optional<std::string> name = varied_by(header_.names[k], cells[k]);
      varies.push_back(name.has_value());
      name ? cases.names.push_back(*name) : cases.text_names.push_back(header_.names[k]);
    }
    if (cases.names.empty()) text_.fail(line_.start, "no column of numbers names a parameter or a start");
    do {
      for (std::size_t k = 0; k < cells.size(); ++k) {
        varies[k] ? cases.table.push_back(number(plain(cells[k]), header_.names[k]))
                  : cases.texts.push_back(cells[k]);
      }
      ++cases.count;
    } while (next_row(cells));
    if (!doubtful_.empty() && !mark_is_sure_) text_.fail(doubtful_);
    note_unused_numbers(cases);
    return cases;
  }

 private:
  /// The parameter or start that a column varies, if any. A column of text may have any name in another case.
  std::optional<std::string> varied_by(const std::string& column, const std::string& first_cell) {
    if (has(known_, plain(column) + start_))
      text_.fail(header_.start, "{0} is a variable; to give its start, name the column {0}{1}", column,
                 start_);
    if (auto exact = name_meant(column, known_, false)) return exact;
    std::optional<std::string> name = name_meant(column, known_, holds_number(first_cell));
    const auto gives_it = [&](const std::string& other) { return name_meant(other, known_, false) == name; };
    if (!name || std::ranges::any_of(header_.names, gives_it)) return std::nullopt;
    text_.note(fmt::format("took the column {} as {}", excerpt(column), *name));
    return name;
  }

  /// The next case, with a cell for each name of the header.
  bool next_row(Names& cells) {
    const std::size_t width = header_.names.size();
    while (text_.next_record(line_, header_.delimiter)) {
      if ((bytes_ += line_.text.size()) > most_bytes)
        text_.fail(fmt::format("the table is past the limit of {} MiB", most_bytes >> 20));
      cells = matrix_files::split_texts(line_.text, header_.delimiter);
      if (cells.empty() || (matrix_files::is_remark(line_.text) && (cells.size() < width || width == 1)))
        continue;
      if (is_rule() || is_total(cells)) continue;
      if (width == 1 && cells.size() == 2 && to_number(plain(line_.text), ',')) {
        text_.note("the header names one column, so took its commas as decimal marks");
        cells = {line_.text};
      }
      if (cells.size() > width) {
        text_.fail(line_.start,
                   "{} cells, but the header names {}; name each column, and quote a cell that holds a '{}'",
                   cells.size(), width, header_.delimiter);
      }
      cells.resize(width);
      return true;
    }
    return false;
  }

  /// As Markdown has below a header.
  [[nodiscard]] bool is_rule() const {
    return header_.delimiter == '|' && line_.text.find_first_not_of("|-+: ") == std::string::npos;
  }

  /// A total is no case. "Average" may be the name of one, and "Sum" that of a student.
  bool is_total(const Names& cells) {
    const std::string& label = *std::ranges::find_if_not(cells, [](auto& cell) { return cell.empty(); });
    if (!matrix_files::names_a_summary(label)) return false;
    const bool total = matrix_files::lowercase(label).find("total") != std::string::npos;
    text_.note(total ? fmt::format("left out the row {}; rename it if it is a case", excerpt(label))
                     : fmt::format("took the row {} as a case; delete it if it only sums up the others",
                                   excerpt(label)));
    return total;
  }

  void note_unused_numbers(const Cases& cases) {
    for (std::size_t k = 0; k < cases.text_names.size(); ++k) {
      bool has_number = false;
      for (std::size_t at = k; at < cases.texts.size() && !has_number; at += cases.text_names.size())
        has_number = holds_number(cases.texts[at]);
      if (!has_number || cases.text_names[k].empty()) continue;
      text_.note(fmt::format("the column {} names no parameter or start, so it only passes through",
                             excerpt(cases.text_names[k])));
    }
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
    if (mark == (header_.delimiter == ';' ? ',' : '.') || !matrix_files::has_thousands(cell, mark)) {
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
  std::string start_;  // what follows a variable's name in that of its start
  CaseHeader header_;
  std::size_t bytes_ = 0;
  char mark_ = '\0';
  bool mark_is_sure_ = false;
  std::string doubtful_;
};

}  // namespace

Cases table_cases(const std::string& path, const TextModel& model) {
  // With room for this many columns, one line may be as long as the whole table.
  const matrix_files::ReadOptions options{.max_size = most_bytes / matrix_files::bytes_per_column,
                                          .verbatim = true};
  matrix_files::Text text(matrix_files::file_source(path), matrix_files::name_of_file(path), options);
  Cases cases = CaseColumns(text, model).read();
  for (const std::string& note : text.notes()) print_note(note);
  return cases;
}

}  // namespace homework::sweeping
