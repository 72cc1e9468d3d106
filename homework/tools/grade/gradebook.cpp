#include "homework/tools/grade/gradebook.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/csv_writer.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/text.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

using matrix_files::lowercase;

constexpr std::size_t largest_gradebook = 8'000'000;

/// The number in "Participant 12", or in the "12.0" of a program that took it for a real number.
std::string id_in(const std::string& cell) {
  const std::size_t first = std::min(cell.find_first_of("123456789"), cell.size());
  const std::size_t end = std::min(cell.find_first_not_of("0123456789", first), cell.size());
  const bool whole = end == cell.size() || cell.find_first_not_of('0', end + 1) == std::string::npos;
  return whole ? cell.substr(first, end - first) : "";
}

std::optional<double> either_number(const std::string& cell) {
  return matrix_files::to_number(cell, cell.find(',') == std::string::npos ? '.' : ',');
}

std::string whole_text(const std::filesystem::path& file) {
  std::string text = matrix_files::file_text(file, largest_gradebook);
  if (text.size() > largest_gradebook) refuse("it is past the limit of {} MB", largest_gradebook / 1'000'000);
  if (text.find('\0') != std::string::npos) refuse("it is not text; save it as CSV");
  return text;
}

}  // namespace

Gradebook::Gradebook(const std::filesystem::path& file, const std::string& column,
                     const std::string& column_option) {
  read(file);
  if (site_ == Site::canvas) {
    choose_assignment(column, column_option);
  } else {
    marks_ = column_named("Grade").value_or(0);
    if (marks_ == 0 || !column_named("Maximum Grade")) refuse("it needs the columns Grade and Maximum Grade");
    if (!column.empty() && lowercase(column) != "grade")
      refuse("Moodle's worksheet has the one column Grade, so leave out {}", column_option);
  }
  const std::optional<std::size_t> ids = column_named(site_ == Site::canvas ? "ID" : "Identifier");
  for (std::size_t row = header_ + 1; row < rows_.size(); ++row) {
    const std::string id = id_in(cell(row, ids));
    if (id.empty()) continue;
    if (rows_[row].size() > rows_[header_].size() && !cell(row, rows_[header_].size()).empty())
      refuse("the row of {} has more cells than the header", matrix_files::excerpt(cell(row, ids)));
    rows_by_id_.emplace(id, row);
  }
}

void Gradebook::read(const std::filesystem::path& file) {
  const std::string bytes = whole_text(file);
  byte_order_mark_ = bytes.starts_with("\uFEFF") ? "\uFEFF" : "";
  line_end_ = bytes.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const matrix_files::ReadOptions options{.verbatim = true};
  matrix_files::Text text(matrix_files::memory_source(bytes), file, options);
  matrix_files::Line line;
  while (site_ == Site::none && text.next_line(line)) {
    header_ = rows_.size();
    rows_.emplace_back();
    for (const char delimiter : {',', ';', '\t'}) {
      if (site_ != Site::none) break;
      delimiter_ = delimiter;
      rows_.back() = matrix_files::split_verbatim(line.text, delimiter);
      site_ = column_named("Identifier") ? Site::moodle : column_named("ID") ? Site::canvas : Site::none;
    }
    if (site_ == Site::none) rows_.back() = {line.text};
  }
  if (site_ == Site::none)
    refuse("it has neither Canvas's column ID nor Moodle's column Identifier; export it in English");
  while (text.next_record(line, delimiter_))
    rows_.push_back(matrix_files::split_verbatim(line.text, delimiter_));
}

void Gradebook::choose_assignment(const std::string& column, const std::string& column_option) {
  const auto is_points_row = [&](std::size_t row) {
    return std::ranges::any_of(
        rows_[row], [](auto& one) { return lowercase(one).find("points possible") != std::string::npos; });
  };
  points_row_ = header_ + 1;
  while (points_row_ < rows_.size() && !is_points_row(points_row_)) ++points_row_;
  if (points_row_ == rows_.size()) refuse("it has no row Points Possible, by which to scale the marks");
  std::vector<std::string> names;
  std::vector<std::size_t> chosen;
  for (std::size_t k = 0; k < rows_[header_].size(); ++k) {
    if (!either_number(cell(points_row_, k))) continue;
    const std::string name = cell(header_, k);
    names.push_back('"' + name + '"');
    // Canvas ends each name with the assignment's number in brackets.
    if (column.empty() || lowercase(name) == lowercase(column) ||
        lowercase(name.substr(0, name.rfind(" ("))) == lowercase(column))
      chosen.push_back(k);
  }
  if (names.empty()) refuse("it has no assignment with a number of points");
  if (chosen.size() != 1)
    refuse("{} must name one of its assignments: {}", column_option, fmt::join(names, ", "));
  marks_ = chosen[0];
  if (!points_possible(0)) refuse("the assignment {} is worth no points", cell(header_, marks_));
}

std::string Gradebook::cell(std::size_t row, std::optional<std::size_t> column) const {
  if (!column || *column >= rows_[row].size()) return {};
  const std::vector<std::string> texts = matrix_files::split_texts(rows_[row][*column], '\0');
  return texts.empty() ? "" : texts[0];
}

std::optional<std::size_t> Gradebook::column_named(const std::string& name) const {
  for (std::size_t k = 0; k < rows_[header_].size(); ++k) {
    if (lowercase(cell(header_, k)) == lowercase(name)) return k;
  }
  return {};
}

std::optional<double> Gradebook::points_possible(std::size_t row) const {
  const std::optional<double> points = either_number(
      site_ == Site::canvas ? cell(points_row_, marks_) : cell(row, column_named("Maximum Grade")));
  return points && *points > 0 && std::isfinite(*points) ? points : std::nullopt;
}

std::string Gradebook::obstacle(const Submission& submission) const {
  const std::size_t rows = submission.site == site_ ? rows_by_id_.count(id_in(submission.id)) : 0;
  if (rows != 1) return fmt::format("it matches {} of the gradebook", rows == 0 ? "no row" : "several rows");
  const std::size_t row = rows_by_id_.find(id_in(submission.id))->second;
  if (lowercase(cell(row, marks_)) == "ex") return "the gradebook has the student as excused";
  if (lowercase(cell(row, column_named("Grade can be changed"))) == "no")
    return "the gradebook's grade is locked";
  return points_possible(row) ? "" : "its row of the gradebook has no Maximum Grade";
}

void Gradebook::set(std::size_t row, std::size_t column, const std::string& text) {
  rows_[row].resize(std::max(rows_[row].size(), column + 1));
  rows_[row][column] = csv_cell(text);
}

std::string Gradebook::enter(const Submission& submission, double share, const std::string& comment) {
  const std::size_t row = rows_by_id_.find(id_in(submission.id))->second;
  const double mark = std::round(100 * share * points_possible(row).value_or(0)) / 100;
  const std::string before = cell(row, marks_);
  const std::string points =
      site_ == Site::canvas ? cell(points_row_, marks_) : cell(row, column_named("Maximum Grade"));
  std::string number = fmt::format("{}", mark);
  if (points.find(',') != std::string::npos || (delimiter_ == ';' && points.find('.') == std::string::npos))
    std::ranges::replace(number, '.', ',');
  set(row, marks_, number);
  // What the teacher has written there stays.
  const std::optional<std::size_t> comments =
      site_ == Site::moodle ? column_named("Feedback comments") : std::nullopt;
  if (const std::string old = cell(row, comments); comments && old.find(comment) == std::string::npos)
    set(row, *comments, old.empty() ? comment : old + ' ' + comment);
  return either_number(before) == mark ? "" : before;
}

std::string Gradebook::text() const {
  std::string text = byte_order_mark_;
  for (const std::vector<std::string>& row : rows_)
    text += fmt::format("{}{}", fmt::join(row, std::string(1, delimiter_)), line_end_);
  return text;
}

}  // namespace homework::grading
