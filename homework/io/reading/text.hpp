#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "homework/io/reading/read.hpp"

namespace homework::matrix_files {

/// A line may be this long for each column that ReadOptions::max_size allows.
inline constexpr std::size_t bytes_per_column = 100;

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
  /// `source` may be gzipped, or in UTF-16.
  Text(ByteSource source, std::string name, const ReadOptions& options);

  /// The lines not yet taken, as far as they were read ahead: about the first megabyte.
  [[nodiscard]] const std::deque<Line>& sample() const { return ahead_; }
  /// These return false at the end. next_line refuses a line that is too long to be one row.
  bool next_piece(Line& line);
  bool next_line(Line& line);
  /// Passes over blank lines and comments.
  bool next_content(Line& line);
  /// A line, and those that a quoted cell in it goes on into.
  bool next_record(Line& record, char delimiter);
  [[nodiscard]] Position end() const { return next_; }

  /// Each number found allows more bytes to be read, so an endless text without numbers is refused.
  void found_numbers(std::size_t count) { allowance_ += count * bytes_per_number; }
  /// `token`, a view into `line`, as a number.
  [[nodiscard]] double number(const Line& line, std::string_view token);
  /// Refuses more rows or columns than the limit.
  void check_size(Position where, std::size_t rows, std::size_t cols) const;
  [[nodiscard]] std::string size_advice() const;

  [[noreturn]] void fail(Position where, std::string_view cause) const;
  [[noreturn]] void fail(std::string_view cause) const;
  void note(std::string_view remark);
  /// The same, with the message formatted from a pattern.
  template <class First, class... Rest>
  [[noreturn]] void fail(Position where, fmt::format_string<First, Rest...> cause, First&& first,
                         Rest&&... rest) const {
    fail(where, fmt::format(cause, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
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

/// For the end of a message: `pattern` with the OptionWords filled in, or nothing if the user has none.
[[nodiscard]] inline std::string advice(std::string_view pattern, std::string_view words,
                                        std::string_view other = "") {
  return words.empty() ? "" : fmt::format(fmt::runtime(pattern), words, other);
}

}  // namespace homework::matrix_files
