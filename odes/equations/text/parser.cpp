#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <unordered_set>
#include <utility>

#include <odes/equations/error.hpp>
#include <odes/equations/limits.hpp>
#include <odes/equations/system/builtins.hpp>
#include <odes/equations/text/lexer.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {
namespace {

using Kind = Token::Kind;

/// Recursive descent, with MATLAB's precedence.
class Parser {
 public:
  Parser(const Source& source, Place from, Place to, Script& script)
      : source_(source), tokens_(tokenize(source, from, to)), script_(script) {}

  void run() && {
    const std::size_t first = script_.statements.size();
    for (; at_ < tokens_.size(); ++at_) {
      if (peek().kind == Kind::end) continue;
      const std::size_t count = script_.statements.size();
      statement();
      if (accept_word("for")) repeat(std::span(script_.statements).subspan(count));
      if (peek().kind != Kind::end && !(peek().is(",") && peek(1).kind == Kind::name)) refuse_rest();
    }
    tell_starts_from_functions(std::span(script_.statements).subspan(first));
  }

 private:
  using Role = Statement::Kind;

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
             "output "
             "and "
             "conserved. For a product, write " +
             first + "*" + second;
    }
    if (arity(first) > 0) return "a function needs parentheses; write " + first + "(" + second + ")";
    if (at_ > 2 && tokens_[at_ - 2].is("^") && arity(tokens_[at_ - 3].text) > 0)
      return "a power follows the argument; write " + std::string(tokens_[at_ - 3].text) + "(x)^" + first;
    return "an operator is missing here; for a product, write " + (first == ")" ? "(...)" : first) + "*" +
           (second == "(" ? "(...)" : second);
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

  /// The same for the name at hand with its indices.
  [[nodiscard]] std::size_t after_name() const { return peek(1).is("[") ? after_group(1) : 1; }

  /// What a statement is that begins `name(...) =`, perhaps with indices and primes. Else it is an equation.
  [[nodiscard]] Role role_of_head() const {
    std::size_t open = after_name();
    while (peek(open).is("'")) ++open;
    if (peek().kind != Kind::name || !peek(open).is("(") || !peek(after_group(open)).is("="))
      return Role::equation;
    const std::span<const Token> inside(&peek(open + 1), &peek(after_group(open) - 1));
    if (inside.size() == 1 && inside[0].kind == Kind::number &&
        is_zero(std::array{Item{Item::Kind::number, inside[0].text, 0}}))
      return Role::start;
    if (inside.empty() || (open == 1 && (arity(peek().text) > 0 || peek().text == "interp1") &&
                           !(inside.size() == 1 && peek().text == "interp1")))
      return Role::equation;
    const bool has_time = std::ranges::count(inside, "t", &Token::text) > 0;
    if (has_time && inside.size() == 1) return open == after_name() ? Role::definition : Role::equation;
    bool is_names = open == 1 && inside.size() % 2 == 1;
    for (std::size_t k = 0; k < inside.size(); ++k)
      is_names = is_names && (k % 2 == 0 ? inside[k].kind == Kind::name : inside[k].is(","));
    if (is_names) return Role::function;
    std::size_t end = open + 1;  // of the first argument
    while (!peek(end).is(",") && !peek(end).is(")")) end = after_group(end);
    const bool has_loop = std::ranges::count(inside, ":", &Token::text) > 0;
    return has_time || has_loop || peek(end).is(",") ? Role::equation : Role::start;
  }

  Statement& add(Role role, Subject subject, Expression value = {}) {
    return script_.statements.emplace_back(Statement{role, std::move(subject), std::move(value)});
  }

  void add(Role role, Statement::Change change) {
    add(role, std::move(change.subject), std::move(change.value));
  }

  void statement() {
    const std::string_view word = peek().kind == Kind::name ? peek().text : "";
    const bool name_follows = peek(1).kind == Kind::name;
    const Role role = role_of_head();
    statement_start_ = at_;
    if (role == Role::start && (word != "lagrangian" || peek(2).kind == Kind::number)) return headed(role);
    if (word == "lagrangian") return lagrangian();
    if (word == "when" && !peek(1).is("=")) return when();
    if (word == "guess" && name_follows) return guess();
    if (word == "force" && name_follows) {
      ++at_;
      return add(Role::force, assignment("write force x = ..."));
    }
    if (word == "data" && peek(1).kind == Kind::text) {
      add(Role::data, Subject{{peek(1).text, 0, peek().place}});
      at_ += 2;
      return;
    }
    if ((word == "output" || word == "conserved") && (name_follows || peek(1).kind == Kind::number))
      return columns(word == "conserved");
    if (!word.empty() && peek(after_name()).is("=")) return add(Role::definition, assignment(""));
    if (role != Role::equation) return headed(role);
    const Place place = peek().place;
    Expression left = expression();
    if (left.back().text == "==") source_.fail(left.back().place, "an equation has one =");
    expect("=", "an equation has two sides, and a long line goes on after ...");
    Expression right = expression();
    add(Role::equation, {{.place = place}}, std::move(right)).head = std::move(left);
  }

  void guess() {
    const std::string cure = "write guess k = 3, or guess y'(0) = 1";
    ++at_;
    const Role role = role_of_head();
    if (role == Role::start || role == Role::function) {
      headed(Role::start);
      if (script_.statements.back().head.size() > 1 && role == Role::function) fail(cure);
    } else {
      if (!peek(after_name()).is("=")) fail("only a parameter or a start can be guessed; " + cure);
      add(Role::definition, assignment(cure));
    }
    script_.statements.back().is_guess = true;
  }

  /// A start, a function, or a definition with (t).
  void headed(Role role) {
    Statement result{role, subject()};
    const std::size_t open = at_++;
    arguments(")");
    result.head = std::exchange(items_, {});
    for (std::size_t k = open + 1; k + 1 < at_; ++k) result.time += tokens_[k].text;
    for (const Item& item : result.head) {
      if (role == Role::function && std::ranges::count(result.head, item.text, &Item::text) > 1)
        source_.fail(item.place, "two arguments are named " + std::string(item.text));
    }
    if (role == Role::definition && !result.subject.indexed.empty()) result.head.clear();
    ++at_;
    result.value = expression();
    script_.statements.push_back(std::move(result));
  }

  /// y(t0) = 1 is a start if t0 is a parameter and y is used as no function can be.
  void tell_starts_from_functions(std::span<Statement> statements) const {
    if (std::ranges::count(statements, Role::function, &Statement::kind) == 0) return;
    std::unordered_set<std::string_view> defined{"pi"}, uncalled;
    for (const Statement& statement : statements) {
      if (statement.kind == Role::definition) defined.insert(statement.subject.target.name);
    }
    for (std::size_t k = 0; k + 1 < tokens_.size(); ++k) {
      if (tokens_[k].kind == Kind::name && !tokens_[k + 1].is("(")) uncalled.insert(tokens_[k].text);
    }
    for (Statement& statement : statements) {
      if (statement.kind != Role::function) continue;
      const Target& name = statement.subject.target;
      if (statement.head.size() == 1 && defined.contains(statement.time) && uncalled.contains(name.name)) {
        statement.kind = Role::start;
      } else if (!statement.loop.empty()) {
        source_.fail(name.place, "a function is defined once; make the index one of its arguments");
      }
    }
  }

  void repeat(std::span<Statement> statements) {
    if (statements.back().kind == Role::lagrangian || statements.back().kind == Role::data)
      source_.fail(tokens_[at_ - 1].place,
                   "this statement cannot be repeated; to add terms, write sum(... for ...)");
    const Loop ranges = loop();
    for (Statement& statement : statements) statement.loop = ranges;
  }

  /// After a comma there may also be another statement.
  [[nodiscard]] bool sees_another_range() const {
    if (!peek().is(",") || peek(1).kind != Kind::name || !peek(2).is("=")) return false;
    std::size_t k = 3;
    while (peek(k).kind != Kind::end && !peek(k).is(",") && !peek(k).is(":") && !peek(k).is(")") &&
           peek(k).text != "for")
      k = after_group(k);
    return peek(k).is(":");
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

  void lagrangian() {
    if (std::exchange(has_lagrangian_, true))
      fail("a model has one Lagrangian; add the two in one statement");
    const Place place = tokens_[at_++].place;
    if (!accept("=")) accept(":");
    Expression value;
    if (peek().kind == Kind::name && peek(1).is("=")) {  // lagrangian L = ...
      value = {{Item::Kind::name, peek().text, peek().place}};
      add(Role::definition, assignment(""));
    } else {
      value = expression();
    }
    add(Role::lagrangian, {{.place = place}}, std::move(value));
  }

  void when() {
    Statement event{Role::when, {{.place = tokens_[at_++].place}}};
    event.value = expression();
    const std::string cure = "write, for example, when x < 0: x' = -x', or : stop, or : mark";
    expect(":", cure);
    do {
      const bool is_word =
          peek().kind == Kind::name && !peek(1).is("=") && !peek(1).is("'") && !peek(1).is("[");
      if (is_word && (peek().text == "stop" || peek().text == "mark")) {
        event.stops = tokens_[at_++].text == "stop" || event.stops;
      } else {
        event.changes.push_back(assignment(cure));
      }
    } while (accept(","));
    script_.statements.push_back(std::move(event));
  }

  void columns(bool conserved) {
    ++at_;
    do {
      if (peek().kind != Kind::name) fail("a column needs a name, as in output r = sqrt(x^2 + y^2)");
      const Subject column = subject();
      if (column.target.primes == 0 && accept("="))
        add(Role::definition, {column, expression()});
      else if (peek().kind == Kind::sign && !peek().is(","))
        fail("a column needs a name, as in output r = sqrt(x^2 + y^2)");
      add(Role::column, column).conserved = conserved;
    } while (accept(","));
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

  std::uint16_t primes() {
    std::uint16_t count = 0;
    for (; peek().is("'"); ++at_) {
      if (count++ == highest_order)
        fail("the limit on the order of a derivative is " + std::to_string(highest_order));
    }
    return count;
  }

  Statement::Change assignment(const std::string& cure) {
    if (peek().kind != Kind::name) fail("expected a name here; " + cure);
    Subject assigned = subject();
    expect("=", cure);
    return {std::move(assigned), expression()};
  }

  /// Moves out the items from that one on.
  Expression items_from(std::size_t first) {
    Expression taken(items_.begin() + static_cast<std::ptrdiff_t>(first), items_.end());
    items_.resize(first);
    return taken;
  }

  Expression expression() {
    const std::size_t first = items_.size();
    either();
    return items_from(first);
  }

  void emit(const Token& token, std::size_t operands) {
    items_.push_back({Item::Kind::operation, token.text, token.place, operands});
  }

  void chain(std::initializer_list<std::string_view> signs, void (Parser::*part)()) {
    (this->*part)();
    while (sees_any(signs)) {
      const Token& sign = tokens_[at_++];
      (this->*part)();
      emit(sign, 2);
    }
  }

  void either() { chain({"||"}, &Parser::both); }
  void both() { chain({"&&"}, &Parser::comparison); }
  void sum() { chain({"+", "-"}, &Parser::product); }
  void product() { chain({"*", "/"}, &Parser::signed_power); }
  void signed_power() { with_signs(&Parser::power); }

  [[nodiscard]] bool sees_comparison() const { return sees_any({"<", ">", "<=", ">=", "==", "~="}); }

  void comparison() {
    sum();
    if (!sees_comparison()) return;
    const Token& sign = tokens_[at_++];
    sum();
    emit(sign, 2);
    if (sees_comparison()) fail("comparisons cannot be chained; write a < b && b < c");
  }

  void with_signs(void (Parser::*part)()) {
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
    with_signs(&Parser::primed);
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

  const Source& source_;
  std::vector<Token> tokens_;
  Script& script_;
  std::size_t at_ = 0;
  std::size_t statement_start_ = 0;
  bool has_lagrangian_ = false;
  Expression items_;
};

/// XPPAUT's files end in .ode too. Fails at the first line that only they have.
void refuse_xppaut(const Source& source, Place from, Place to) {
  const std::string_view text = source.text().substr(0, to);
  for (Place line = text.find_first_not_of(" \t\n", from); line < to;
       line = text.find_first_not_of(" \t\n", text.find('\n', line))) {
    std::string word(text.substr(line, text.find_first_of(" \t\n", line) - line));
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::size_t next = text.find_first_not_of(" \t", line + word.size());
    const bool name_follows = next < to && std::isalpha(static_cast<unsigned char>(text[next])) != 0;
    constexpr std::array starters{"par", "param", "params", "p", "init", "i", "aux", "number", "@"};
    if (word != "done" && !(name_follows && std::ranges::count(starters, word) > 0 &&
                            text.find('=', line) < text.find('\n', line)))
      continue;
    source.fail(line,
                "this looks like a file of XPPAUT, whose format differs; write par a=1 as a = 1, init x=1 as "
                "x(0) = 1, "
                "dx/dt as x', aux as output and @ total=20 as t_end = 20, and drop done");
  }
}

}  // namespace

void parse(const Source& source, Place from, Place to, Script& script) {
  try {
    Parser(source, from, to, script).run();
  } catch (const EquationError&) {
    refuse_xppaut(source, from, to);
    throw;
  }
}

}  // namespace odes::equations
