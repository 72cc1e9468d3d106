#pragma once

#include <cstddef>
#include <string_view>

#include "homework/io/reading/text.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {

/// Cuts MATLAB or Python source into words and punctuation, and drops its comments.
class LiteralLexer {
 public:
  /// Any other kind is the punctuation mark itself: one of [ ] ( ) { } , ; = ' and the line end '\n'.
  static constexpr char word = 'w';
  static constexpr char end = '\0';

  explicit LiteralLexer(Text& text) : text_(text) { advance(); }

  void advance() {
    for (;;) {
      if (!line_open_ && !next_line()) return take(end, 0);
      line_open_ = true;
      while (next_ < line_.text.size() && is_blank(line_.text[next_])) ++next_;
      const std::string_view rest = std::string_view(line_.text).substr(next_);
      in_comment_ |= rest.starts_with('%') || rest.starts_with('#') || rest.starts_with("```");
      if (rest.empty() || in_comment_) {
        line_open_ = false;
        if (line_.cut) continue;
        in_comment_ = false;
        return take('\n', 0);
      }
      if (is_punctuation(rest[0])) return take(rest[0], 1);

      std::size_t size = 1;
      while (size < rest.size() && !ends_word(rest[size])) ++size;
      // MATLAB continues a line after "...". Anywhere else it marks entries that NumPy left out.
      if (!rest.substr(0, size).ends_with("...") || line_.cut || !is_remark(rest.substr(size)))
        return take(word, size);
      if (size > 3) return take(word, size - 3);
      if (trimmed(line_.text) == "...") return take(word, size);
      line_open_ = false;
    }
  }

  /// Advances if the token is of this kind.
  bool accept(char kind) {
    if (kind_ != kind) return false;
    advance();
    return true;
  }

  [[nodiscard]] char kind() const { return kind_; }
  /// Valid until advance().
  [[nodiscard]] std::string_view token() const { return token_; }
  [[nodiscard]] Position where() const { return line_.at(token_); }
  /// The line from this token on.
  [[nodiscard]] std::string_view rest() const {
    return {token_.data(), line_.text.data() + line_.text.size()};
  }

 private:
  static constexpr bool is_punctuation(char c) {
    return c == ',' || c == ';' || c == '[' || c == ']' || c == '(' || c == ')' || c == '{' || c == '}' ||
           c == '=' || c == '\'';
  }
  static constexpr bool ends_word(char c) { return is_blank(c) || is_punctuation(c) || c == '%' || c == '#'; }

  /// Passes over MATLAB's block comments, which may hold an old version of the matrix.
  bool next_line() {
    next_ = 0;
    for (std::size_t depth = 0; text_.next_piece(line_);) {
      const std::string_view line = trimmed(line_.text);
      if (line == "%{" || line == "#{") ++depth;
      if (depth == 0) return true;
      if (line == "%}" || line == "#}") --depth;
    }
    return false;
  }

  void take(char kind, std::size_t size) {
    kind_ = kind;
    token_ = std::string_view(line_.text).substr(next_, size);
    next_ += size;
  }

  Text& text_;
  Line line_;
  std::size_t next_ = 0;  // in line_
  bool line_open_ = false;
  bool in_comment_ = false;
  char kind_ = end;
  std::string_view token_;
};

}  // namespace homework::matrix_files
