#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

constexpr std::size_t unwanted = std::numeric_limits<std::size_t>::max();
constexpr std::size_t most_variables = 1000;

std::uint32_t read_index(const Text& text, const Line& line, std::string_view word, std::size_t size) {
  const std::optional<std::size_t> index = to_count(word);
  if (index == 0U) text.fail(line.at(word), "index 0 suggests a zero-based file, but indices count from 1");
  if (!index || *index > size)
    text.fail(line.at(word), "the index {} is not a whole number from 1 to {}", excerpt(word), size);
  return static_cast<std::uint32_t>(*index - 1);
}

void need_line(Text& text, Line& line, std::size_t found, std::size_t count) {
  if (!text.next_line(line) || line.text.starts_with("# name:"))
    text.fail(line.start, "the data end after {} of the {} entries declared", found, count);
}

}  // namespace

void check_row_length(const Text& text, Position where, std::size_t row, std::size_t length,
                      std::size_t width) {
  if (row == 0 || length == width) return;
  text.fail(where, "ragged rows: row {} has {} {}, but the first has {}", row + 1, length,
            length == 1 ? "entry" : "entries", width);
}

void Rows::end_row(const Text& text, Position where) {
  const std::size_t length = values.size() - count * width;
  check_row_length(text, where, count, length, width);
  width = length;
  ++count;
}

void Rows::end_row_with_gaps() {
  constexpr double gap = std::numeric_limits<double>::quiet_NaN();
  if (const std::size_t length = values.size() - count * width; length > width) {
    std::vector<double> wider((count + 1) * length, gap);
    for (std::size_t i = 0; i <= count; ++i)
      std::copy_n(values.data() + i * width, i < count ? width : length, wider.data() + i * length);
    values = std::move(wider);
    width = length;
  }
  values.resize(++count * width, gap);
}

Matrix Rows::matrix(std::size_t skip_rows, std::size_t skip_cols) const {
  Matrix A(count - skip_rows, width - skip_cols);
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) A(i, j) = values[(i + skip_rows) * width + j + skip_cols];
  }
  return A;
}

Matrix dense(std::size_t rows, std::size_t cols, const std::vector<Entry>& entries) {
  Matrix A(rows, cols);
  for (const Entry& entry : entries) {
    double& sum = A(entry.row, entry.col);
    sum = sum == 0 ? entry.value : sum + entry.value;  // keeps the sign of a zero
  }
  return A;
}

Matrix transposed(const Matrix& A) {
  Matrix T(A.cols(), A.rows());
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < A.rows(); ++i) T(j, i) = A(i, j);
  }
  return T;
}

std::vector<Entry> read_entries(Text& text, std::size_t rows, std::size_t cols, std::size_t count,
                                bool pattern) {
  const std::size_t limit = text.options().max_size;
  if (count > limit * limit) {
    text.fail(fmt::format("too large: {0} entries exceed the limit of {1} x {1}{2}", count, limit,
                          text.size_advice()));
  }
  std::vector<Entry> entries;
  for (Line line; entries.size() < count;) {
    need_line(text, line, entries.size(), count);
    if (is_remark(line.text)) continue;
    const std::vector<std::string_view> words = words_of(line.text);
    if (words.size() != (pattern ? 2U : 3U))
      text.fail(line.start, "expected 'row column{}', not {}", pattern ? "" : " value", excerpt(line.text));
    entries.push_back({read_index(text, line, words[0], rows), read_index(text, line, words[1], cols),
                       pattern ? 1 : text.number(line, words[2])});
    if (pattern) text.found_numbers(1);
  }
  return entries;
}

std::vector<double> read_numbers(Text& text, std::size_t count) {
  std::vector<double> values;
  for (Line line; values.size() < count;) {
    need_line(text, line, values.size(), count);
    if (is_remark(line.text)) continue;
    for (const std::string_view word : words_of(line.text)) {
      if (values.size() == count) text.fail(line.at(word), "more than the {} entries declared", count);
      values.push_back(text.number(line, word));
    }
  }
  return values;
}

std::size_t Variables::rank(const std::string& name) const {
  const ReadOptions& options = text_.options();
  if (!options.variable.empty()) return name == options.variable ? 0 : unwanted;
  for (std::size_t k = 0; k < options.usual_names.size(); ++k) {
    if (name == options.usual_names[k]) return 2 * k;
    if (lowercase(name) == lowercase(options.usual_names[k])) return 2 * k + 1;
  }
  return unwanted;
}

void Variables::define(const std::string& name, Position where, const std::function<Matrix()>& build) {
  if (std::find(names_.begin(), names_.end(), name) != names_.end()) {
    spoil(name, where,
          name.empty() ? "a second matrix begins here; keep one, or give each a name"
                       : fmt::format("{} is defined a second time; keep one definition", name));
    return;
  }
  if (names_.size() == most_variables) text_.fail(where, "more variables than the limit of 1000");
  if (names_.empty() || rank(name) < rank(best_name_)) {
    best_ = build();
    best_name_ = name;
  }
  names_.push_back(name);
}

void Variables::spoil(const std::string& name, Position where, const std::string& reason) {
  if (name.empty() || rank(name) == 0) text_.fail(where, reason);
  if (faults_.size() == most_variables) text_.fail(where, "more variables than the limit of 1000");
  faults_.push_back({name.substr(0, 100), where, reason});
}

Reading Variables::chosen() {
  for (const Fault& fault : faults_) {
    if (names_.empty() || fault.name == best_name_ || rank(fault.name) < rank(best_name_))
      text_.fail(fault.where, fault.reason);
  }
  if (names_.empty()) text_.fail("no matrix found");
  const std::string& variable = text_.options().variable;
  if (rank(best_name_) == unwanted && (names_.size() > 1 || !variable.empty())) {
    std::replace(names_.begin(), names_.end(), std::string(), std::string("one without a name"));
    text_.fail(fmt::format("{}the variables are {}; choose one as FILE:NAME",
                           variable.empty() ? "" : fmt::format("there is no {}; ", variable),
                           fmt::join(names_, ", ")));
  }
  if (names_.size() > 1 && variable.empty()) {
    text_.note(fmt::format("took the variable {} as {}", best_name_, text_.options().argument));
  }
  std::erase(names_, best_name_);
  return {.matrix = std::move(best_), .other_variables = names_};
}

}  // namespace homework::matrix_files
