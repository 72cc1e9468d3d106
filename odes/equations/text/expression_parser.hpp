// Expressions, and the loops and lists inside them, by recursive descent with MATLAB's precedence.
#pragma once

#include <utility>

#include <odes/equations/limits.hpp>
#include <odes/equations/text/cursor.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {

class ExpressionParser : protected Cursor {
 protected:
  ExpressionParser(const Source& source, Place from, Place to, Script& script)
      : Cursor(source, from, to), script_(script) {}

  Expression expression() {
    const std::size_t first = items_.size();
    either();
    return items_from(first);
  }

  /// The expressions up to and with the closing parenthesis, one after another.
  Expression argument_list() {
    arguments(")");
    return std::exchange(items_, {});
  }

  Subject subject() {
    Subject result{{peek().text, 0, peek().place}};
    Item name = indexed_name();
    if (name.indices > 0) {
      items_.push_back(name);
      result.indexed = std::exchange(items_, {});
    }
    result.target.primes = primes();
    return result;
  }

  Loop loop() {
    const std::string cure = "write, for example, for i = 1:N";
    Loop ranges;
    do {
      if (peek().kind != Kind::name) fail("expected the name of an index here; " + cure);
      if (peek().text == "t" || peek().text == "pi")
        fail(std::string(peek().text) + " has a fixed meaning; choose another name");
      for (const Range& outer : ranges) {
        if (outer.index.name == peek().text) fail("two indices are named " + outer.index.spelt());
      }
      Range range{{peek().text, 0, peek().place}};
      ++at_;
      if (!accept("=")) fail("expected = here; " + cure);
      range.first = expression();
      if (!accept(":")) fail("expected : here; " + cure);
      range.last = expression();
      if (accept(":")) range.step = std::exchange(range.last, expression());
      if (accept_word("if")) range.condition = expression();
      if (peek().is("=")) fail("a comparison is written ==, and a statement ends at ; or a new line");
      ranges.push_back(std::move(range));
    } while ((sees_another_range() && accept(",")) || accept_word("for"));
    return ranges;
  }

  Script& script_;

 private:
  /// After a comma there may also be another statement.
  [[nodiscard]] bool sees_another_range() const {
    if (!peek().is(",") || peek(1).kind != Kind::name || !peek(2).is("=")) return false;
    std::size_t k = 3;
    while (peek(k).kind != Kind::end && !peek(k).is(",") && !peek(k).is(":") && !peek(k).is(")") &&
           peek(k).text != "for")
      k = after_group(k);
    return peek(k).is(":");
  }

  std::uint16_t primes() {
    std::uint16_t count = 0;
    for (; peek().is("'"); ++at_) {
      if (count++ == highest_order)
        fail("the limit on the order of a derivative is " + std::to_string(highest_order));
    }
    return count;
  }

  /// Moves out the items from that one on.
  Expression items_from(std::size_t first) {
    Expression taken(items_.begin() + static_cast<std::ptrdiff_t>(first), items_.end());
    items_.resize(first);
    return taken;
  }

  void emit(const Token& token, std::size_t operands) {
    items_.push_back({Item::Kind::operation, token.text, token.place, operands});
  }

  void chain(std::initializer_list<std::string_view> signs, void (ExpressionParser::*part)()) {
    (this->*part)();
    while (sees_any(signs)) {
      const Token& sign = tokens_[at_++];
      (this->*part)();
      emit(sign, 2);
    }
  }

  void either() { chain({"||"}, &ExpressionParser::both); }
  void both() { chain({"&&"}, &ExpressionParser::comparison); }
  void sum() { chain({"+", "-"}, &ExpressionParser::product); }
  void product() { chain({"*", "/"}, &ExpressionParser::signed_power); }
  void signed_power() { with_signs(&ExpressionParser::power); }

  [[nodiscard]] bool sees_comparison() const { return sees_any({"<", ">", "<=", ">=", "==", "~="}); }

  void comparison() {
    sum();
    if (!sees_comparison()) return;
    const Token& sign = tokens_[at_++];
    sum();
    emit(sign, 2);
    if (sees_comparison()) fail("comparisons cannot be chained; write a < b && b < c");
  }

  void with_signs(void (ExpressionParser::*part)()) {
    const std::size_t first = at_;
    while (sees_any({"+", "-", "~"})) ++at_;
    const std::size_t end = at_;
    (this->*part)();
    for (std::size_t k = end; k-- > first;) emit(tokens_[k], 1);
  }

  void power() {
    primed();
    if (!peek().is("^")) return;
    const Token& sign = tokens_[at_++];
    with_signs(&ExpressionParser::primed);
    emit(sign, 2);
    if (peek().is("^")) fail("a^b^c is ambiguous; write (a^b)^c or a^(b^c)");
  }

  void primed() {
    const bool is_number = peek().kind == Kind::number;
    operand();
    if (is_number && peek().is("'")) fail("a prime after a number is ambiguous; write x'^2 or (x^2)'");
    const std::size_t first = at_;
    for (const Token& prime : std::span(tokens_).subspan(first, primes())) emit(prime, 1);
  }

  void operand() {
    const Token& token = peek();
    if (accept("(")) {
      either();
      return expect(")", "check the parentheses");
    }
    if (token.is("[")) return list();
    if (token.kind == Kind::end) fail("the expression is not complete; a long line goes on after ...");
    if (token.is("||")) fail("expected a number, a name or ( here; write |x| as abs(x)");
    if (token.kind == Kind::sign) fail("expected a number, a name or ( here, not " + std::string(token.text));
    if (token.kind == Kind::name) return name_or_call();
    ++at_;
    items_.push_back(
        {token.kind == Kind::number ? Item::Kind::number : Item::Kind::text, token.text, token.place});
  }

  /// Emits the indices, and returns the name.
  Item indexed_name() {
    constexpr std::size_t most_indices = 8;
    Item name{Item::Kind::name, peek().text, peek().place};
    ++at_;
    if (!accept("[")) return name;
    const std::size_t count = arguments("]");
    if (count > most_indices)
      source_.fail(name.place, "a name has " + std::to_string(most_indices) + " indices at most");
    if (peek().is("[")) fail("write all indices in one pair of brackets, as A[i, j]");
    name.indices = static_cast<std::uint16_t>(count);
    return name;
  }

  /// Emits them, and returns their number.
  std::size_t arguments(std::string_view closing, std::size_t count = 0) {
    for (; count == 0 || accept(","); ++count) either();
    if (closing == "]" && peek().is(":"))
      fail("an index is one number; repeat the statement with for i = 1:N");
    expect(closing, closing == ")" ? "check the parentheses" : "check the brackets");
    return count;
  }

  void name_or_call() {
    Item item = indexed_name();
    std::size_t open = 0;
    while (peek(open).is("'")) ++open;
    if (!peek(open).is("(")) return items_.push_back(item);
    item.kind = Item::Kind::call;
    item.primes = primes();
    ++at_;
    const std::size_t first = items_.size();
    either();
    if (item.text == "sum" && item.indices + item.primes == 0 && accept_word("for")) {
      Script::Sum terms{items_from(first), loop()};
      expect(")", "check the parentheses");
      items_.push_back({Item::Kind::sum, item.text, item.place, script_.sums.size()});
      return script_.sums.push_back(std::move(terms));
    }
    item.count = arguments(")", 1);
    items_.push_back(item);
  }

  /// MATLAB takes [1 -2] as two entries, so it may not pass as one.
  void check_commas() const {
    const std::string_view text = source_.text();
    const auto is_blank = [&](Place place) { return text[place] == ' ' || text[place] == '\t'; };
    for (std::size_t k = 1; !peek(k).is("]"); k = after_group(k)) {
      const Token& token = peek(k);
      const Token& before = peek(k - 1);
      if (before.kind == Kind::sign && !before.is(")") && !before.is("]") && !before.is("'")) continue;
      const bool is_sign_of_entry =
          (token.is("-") || token.is("+")) && is_blank(token.place - 1) && !is_blank(peek(k + 1).place - 1);
      if (token.text == "for")
        source_.fail(token.place,
                     "a list holds no for; give its entries a statement, as m[i] = ... for i = 1:N");
      if (token.kind != Kind::sign || is_sign_of_entry)
        source_.fail(token.place, "put commas between the entries of a list, as in [1, -2, 3]");
    }
  }

  void list() {
    const Place place = peek().place;
    check_commas();
    ++at_;
    Script::List result;
    while (!accept("]")) {
      if (accept(";")) continue;
      const Place row = peek().place;
      std::size_t count = 0;
      do {
        result.entries.push_back(expression());
        ++count;
      } while (accept(",") && !sees_any({";", "]"}));
      if (!sees_any({";", "]"})) fail("expected , or ] here; for a range, write m[i] = i for i = 1:N");
      if (result.columns > 0 && count != result.columns) {
        source_.fail(row, "the first row has " + std::to_string(result.columns) + " entries, but this one " +
                              std::to_string(count) + "; a row that goes on ends its line with a comma");
      }
      result.columns = count;
    }
    if (result.entries.empty()) source_.fail(place, "a list needs an entry");
    items_.push_back({Item::Kind::list, "a list", place, script_.lists.size()});
    script_.lists.push_back(std::move(result));
  }

  Expression items_;
};

}  // namespace odes::equations
