#pragma once

#include <cstddef>
#include <string_view>

#include "homework/io/reading/text.hpp"

namespace homework::matrix_files {

/// Cuts MATLAB or Python source into words and punctuation, and drops its comments.
class LiteralLexer {
 public:
  /// Any other kind is the punctuation mark itself: one of [ ] ( ) { } , ; = ' and the line end '\n'.
  static constexpr char word = 'w';
  static constexpr char end = '\0';

  explicit LiteralLexer(Text& text) : text_(text) { advance(); }

  void advance();
  /// Advances if the token is of this kind.
  bool accept(char kind);

  [[nodiscard]] char kind() const { return kind_; }
  /// Valid until advance().
  [[nodiscard]] std::string_view token() const { return token_; }
  [[nodiscard]] Position where() const { return line_.at(token_); }
  /// The line from this token on.
  [[nodiscard]] std::string_view rest() const {
    return {token_.data(), line_.text.data() + line_.text.size()};
  }

 private:
  bool next_line();
  void take(char kind, std::size_t size);

  Text& text_;
  Line line_;
  std::size_t next_ = 0;  // in line_
  bool line_open_ = false;
  bool in_comment_ = false;
  char kind_ = end;
  std::string_view token_;
};

}  // namespace homework::matrix_files
