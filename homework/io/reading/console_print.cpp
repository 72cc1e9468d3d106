// A console wraps a wide matrix into blocks of columns, each under a heading such as "[,7] [,8]" or
// "Columns 7 through 12". R wraps a vector into lines that start with "[7]".
#include <algorithm>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

using Words = std::vector<std::string_view>;

/// The 7 in "[7]", "[7,]" or "[,7]", given what stands before and after it.
std::optional<std::size_t> r_index(std::string_view word, std::string_view before, std::string_view after) {
  if (!word.starts_with(before) || !word.substr(before.size()).ends_with(after)) return std::nullopt;
  return to_count(word.substr(before.size(), word.size() - before.size() - after.size()));
}

/// The number of the first column under a heading.
std::optional<std::size_t> heading_column(const Words& words) {
  if (words.size() >= 2 && (words[0] == "Columns" || words[0] == "Column")) {
    const bool range = words.size() == 4 && (words[2] == "through" || words[2] == "and");
    if (range || words.size() == 2) return to_count(words[1].substr(0, words[1].find(':')));
  }
  return r_index(words[0], "[,", "]");
}

bool is_assignment(const Words& words) {
  return words.size() >= 2 && words[1] == "=" && leading_name(words[0]) == words[0];
}

bool is_scale_factor(const Words& words) { return words.size() == 2 && words[1] == "*"; }

bool is_prompt(std::string_view word) { return word == ">" || word == ">>" || word.starts_with("octave:"); }

/// One printed variable.
class Print {
 public:
  explicit Print(Text& text) : text_(text) {}

  void add(const Line& line, Words words) {
    if (const std::optional<std::size_t> column = heading_column(words)) {
      end_block(line.start);
      column_names_ = 0;
      expect(line, *column, cols_ + 1, "column");
    } else if (is_scale_factor(words)) {
      scale_ = text_.number(line, words[0]);
    } else if (const std::optional<std::size_t> entry = r_index(words[0], "[", "]")) {
      expect(line, *entry, block_.count + 1, "entry");
      for (std::size_t k = 1; k < words.size(); ++k) add_row(line, {words[k]});
    } else if (words.size() > 1 && words.back() == "Matrix") {
      return;  // "Diagonal Matrix" and "Permutation Matrix" are printed in full
    } else if (is_letter(words[0][0]) && !to_number(words[0]) && !is_missing_value(words[0])) {
      add_named(line, words);
    } else {
      if (const std::optional<std::size_t> row = r_index(words[0], "[", ",]")) {
        expect(line, *row, block_.count + 1, "row");
        words.erase(words.begin());
      } else if (column_names_ > 0 && words.size() == column_names_ + 1) {
        text_.note("took the first column as row names");
        words.erase(words.begin());
      }
      add_row(line, words);
    }
  }

  /// Hands over what was read, if anything, and starts afresh.
  void finish(Variables& variables, const std::string& name, Position where) {
    end_block(where);
    if (cols_ > 0) variables.define(name, where, [&] { return joined(); });
    blocks_.clear();
    cols_ = column_names_ = 0;
    scale_ = 1;
  }

 private:
  void expect(const Line& line, std::size_t found, std::size_t due, std::string_view what) const {
    if (found != due) text_.fail(line.start, "the print goes on at {0} {1}, not {0} {2}", what, found, due);
  }

  /// R shows names in place of the indices where a matrix has them.
  void add_named(const Line& line, const Words& words) {
    if (words.size() > 1 && to_number(words[1])) {
      text_.note("took the first column as row names");
      add_row(line, Words(words.begin() + 1, words.end()));
    } else {
      text_.note("took the lines of words as column names");
      end_block(line.start);
      column_names_ = words.size();
    }
  }

  void add_row(const Line& line, const Words& words) {
    if (!words.empty() && words[0] == "[") text_.fail(line.start, why_not_a_number("..."));
    text_.check_size(line.start, block_.count + 1, cols_ + words.size());
    for (const std::string_view word : words) block_.values.push_back(text_.number(line, word) * scale_);
    block_.end_row(text_, line.start);
  }

  void end_block(Position where) {
    if (block_.count == 0) return;
    if (!blocks_.empty() && block_.count != blocks_[0].count) {
      text_.fail(where, "the block of columns above has {} rows, but the first has {}", block_.count,
                 blocks_[0].count);
    }
    cols_ += block_.width;
    if (block_.width > 0) blocks_.push_back(std::move(block_));
    block_ = {};
  }

  [[nodiscard]] Matrix joined() const {
    Matrix A(blocks_[0].count, cols_);
    double* column = A.data();
    for (const Rows& block : blocks_)
      column = std::copy_n(block.matrix().data(), block.values.size(), column);
    return A;
  }

  Text& text_;
  std::vector<Rows> blocks_;
  Rows block_;
  std::size_t cols_ = 0;
  std::size_t column_names_ = 0;  // above this block
  double scale_ = 1;
};

}  // namespace

bool announces_console_print(std::string_view line) {
  const Words words = words_of(line.substr(0, 200));
  if (words.empty()) return false;
  const bool r_label = r_index(words[0], "[,", "]") || r_index(words[0], "[", ",]") ||
                       (words.size() > 1 && r_index(words[0], "[", "]"));
  return r_label || is_scale_factor(words) || (words.size() == 2 && is_assignment(words)) ||
         (words.size() == 4 && heading_column(words));
}

bool has_named_blocks(const Text& text) {
  std::string_view first_names;
  bool after_numbers = false;
  for (const Line& line : text.sample()) {
    if (is_remark(line.text)) continue;
    const std::string_view content = trimmed(line.text);
    const bool names =
        line.text[0] == ' ' && is_letter(content[0]) && !to_number(content.substr(content.rfind(' ') + 1));
    if (names && after_numbers) return content != first_names;
    if (!names && first_names.empty()) return false;
    if (names) first_names = content;
    after_numbers = !names;
  }
  return false;
}

Reading read_console_print(Text& text) {
  Variables variables(text);
  Print print(text);
  std::string name;
  for (Line line; text.next_content(line);) {
    Words words = words_of(line.text);
    if (is_prompt(words[0])) continue;
    if (words[0] == "Compressed")
      text.fail(line.start, "a sparse matrix's print is not read; save it with 'save'");
    if (is_assignment(words)) {
      print.finish(variables, name, line.start);
      name = words[0];
      words.erase(words.begin(), words.begin() + 2);
    }
    if (!words.empty()) print.add(line, words);
  }
  print.finish(variables, name, text.end());
  text.note("a console print holds only the digits that were shown");
  return variables.chosen();
}

}  // namespace homework::matrix_files
