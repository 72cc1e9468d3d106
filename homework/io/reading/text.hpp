#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "homework/io/reading/read.hpp"

namespace homework::matrix_files {

/// Counted from 1.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

struct Line {
  std::string text;
  Position start;
  /// Whether this is only a piece of a very long line, cut between two words.
  bool cut = false;

  /// Where `part`, a view into `text`, begins.
  [[nodiscard]] Position at(std::string_view part) const {
    return {start.line, start.column + static_cast<std::size_t>(part.data() - text.data())};
  }
  [[nodiscard]] Position end() const { return {start.line, start.column + text.size()}; }
};

/// The input as lines, whatever ends them, with typographic signs and blanks made plain. It holds only a
/// bounded stretch at a time, and keeps the limits, the notes and the wording of errors for all parsers.
class Text {
 public:
  Text(ByteSource source, std::string name, const ReadOptions& options);

  /// The lines not yet taken, as far as they were read ahead: about the first megabyte.
  [[nodiscard]] const std::deque<Line>& sample() const { return ahead_; }
  /// These return false at the end. next_line refuses a line that is too long to be one row.
  bool next_piece(Line& line);
  bool next_line(Line& line);
  /// Passes over blank lines and comments.
  bool next_content(Line& line);
  [[nodiscard]] Position end() const { return next_; }

  /// Parsers report the numbers that they find, which is what allows the text to go on.
  void found_numbers(std::size_t count) { allowance_ += count * bytes_per_number; }
  /// `token`, a view into `line`, as a number.
  [[nodiscard]] double number(const Line& line, std::string_view token);
  /// Refuses more rows or columns than the limit.
  void check_size(Position where, std::size_t rows, std::size_t cols) const;

  [[noreturn]] void fail(Position where, std::string_view cause) const;
  [[noreturn]] void fail(std::string_view cause) const;
  void note(std::string_view remark);
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }

 private:
  static constexpr std::size_t bytes_per_number = 256;
  static constexpr std::size_t spare_bytes = std::size_t{8} << 20;

  bool fill();
  bool read(Line& line);

  ByteSource source_;
  std::string name_;
  const ReadOptions& options_;
  std::string buffer_;
  std::size_t taken_ = 0;  // of buffer_
  std::size_t bytes_read_ = 0;
  std::size_t allowance_;
  std::size_t longest_line_;
  bool after_return_ = false;
  Position next_;
  std::deque<Line> ahead_;
  std::vector<std::string> notes_;
};

}  // namespace homework::matrix_files
