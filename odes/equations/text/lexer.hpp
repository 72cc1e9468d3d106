#pragma once

#include <string_view>
#include <vector>

#include <odes/equations/text/source.hpp>

namespace odes::equations {

struct Token {
  /// `end` is that of a statement, and `text` is what stands in quotes. The sign ; ends a row of a matrix.
  enum class Kind { name, number, sign, text, end };
  Kind kind;
  /// A sign has its plainest spelling, whatever was typed: "^" for **, "'" for a typographic prime.
  std::string_view text;
  Place place;

  [[nodiscard]] bool is(std::string_view sign) const { return kind == Kind::sign && text == sign; }
};

/// The tokens of the whole lines from `from` up to `to`. The last is an `end`.
[[nodiscard]] std::vector<Token> tokenize(const Source& source, Place from, Place to);

}  // namespace odes::equations
