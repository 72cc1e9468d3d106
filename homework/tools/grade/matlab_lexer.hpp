// MATLAB source as statements, without its comments and the contents of its strings.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace homework::grading {

struct MatlabCode {
  /// From `begin` up to `end`, without the blanks before it and the separator after it.
  struct Statement {
    std::size_t begin, end;
  };

  explicit MatlabCode(const std::string& text);
  [[nodiscard]] std::string_view of(Statement statement) const {
    return std::string_view(mask).substr(statement.begin, statement.end - statement.begin);
  }

  /// The text, byte for byte, with blanks for comments and continuations, and _ inside strings.
  std::string mask;
  /// At each byte, how many brackets are around it. A bracket itself is outside.
  std::vector<int> depth;
  std::vector<Statement> statements;
  bool brackets_match = true;
};

}  // namespace homework::grading
