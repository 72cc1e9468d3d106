// A place among a model's tokens, and the cure for a token that cannot stand there.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include <odes/equations/system/builtins.hpp>
#include <odes/equations/text/lexer.hpp>

namespace odes::equations {

class Cursor {
 protected:
  using Kind = Token::Kind;

  Cursor(const Source& source, Place from, Place to) : source_(source), tokens_(tokenize(source, from, to)) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }

  bool accept(std::string_view sign) {
    const bool found = peek().is(sign);
    at_ += found ? 1 : 0;
    return found;
  }

  bool accept_word(std::string_view word) {
    const bool found = peek().kind == Kind::name && peek().text == word;
    at_ += found ? 1 : 0;
    return found;
  }

  [[nodiscard]] bool sees_any(std::initializer_list<std::string_view> signs) const {
    return peek().kind == Kind::sign && std::find(signs.begin(), signs.end(), peek().text) != signs.end();
  }

  [[noreturn]] void fail(const std::string& cause) const { source_.fail(peek().place, cause); }

  void expect(std::string_view sign, const std::string& cure) {
    if (accept(sign)) return;
    // What follows a condition with no colon is an assignment or stop, and no factor.
    const bool is_action = sign == ":" && (peek().text == "stop" || peek(1).is("=") || peek(1).is("'"));
    if (starts_operand() && !is_action) refuse_rest();
    if (sign == ":" && peek().is("="))
      fail("a comparison is written ==, or better < or >, as in when x < 0: stop");
    if (sign == "=" && peek().is(":")) fail("write = in place of :=");
    fail("expected " + std::string(sign) + " here; " + cure);
  }

  [[nodiscard]] bool starts_operand() const {
    return peek().kind == Kind::name || peek().kind == Kind::number || peek().is("(");
  }

  [[noreturn]] void refuse_rest() const {
    const std::string before(tokens_[at_ - 1].text);
    if (starts_operand()) fail(cure_for_neighbours(before, std::string(peek().text)));
    if (peek().is(",") && peek(1).kind == Kind::number) fail("write decimals with a point, as in 9.81");
    if (peek().is(":")) fail("a range follows for, as in m[i] = i for i = 1:N, and a condition follows when");
    if (peek().is("=")) fail("a statement has one =; separate statements by ; or a new line");
    fail("unexpected " + std::string(peek().text) + "; the statement should end before it");
  }

  /// How far ahead the token after the group that opens there is.
  [[nodiscard]] std::size_t after_group(std::size_t ahead) const {
    for (int depth = 0;;) {
      const Token& token = peek(ahead++);
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
      if (depth == 0) return ahead;
    }
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t statement_start_ = 0;

 private:
  /// For two operands with nothing between them.
  [[nodiscard]] std::string cure_for_neighbours(const std::string& first, const std::string& second) const {
    if (second == "and" || second == "or") return "write && for and, and || for or";
    if (first == "for") return "for follows what it repeats, as in u[i]' = -u[i] for i = 1:N";
    if (second == "for") return "for follows a whole statement, or the term of a sum";
    if (first == "data" && at_ - 1 == statement_start_)
      return R"(write the file in quotes, as data "table.csv")";
    if (at_ - 1 == statement_start_ && tokens_[at_ - 1].kind == Kind::name &&
        (first.size() > 3 || first == "if")) {
      return first +
             " starts no statement; those that start with a word are lagrangian, force, when, data, guess, "
             "output and conserved. For a product, write " +
             first + "*" + second;
    }
    if (arity(first) > 0) return "a function needs parentheses; write " + first + "(" + second + ")";
    if (at_ > 2 && tokens_[at_ - 2].is("^") && arity(tokens_[at_ - 3].text) > 0)
      return "a power follows the argument; write " + std::string(tokens_[at_ - 3].text) + "(x)^" + first;
    return "an operator is missing here; for a product, write " + (first == ")" ? "(...)" : first) + "*" +
           (second == "(" ? "(...)" : second);
  }
};

}  // namespace odes::equations
