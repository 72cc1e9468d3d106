#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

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
  Parser(const Source& source, Place from, Place to) : source_(source), tokens_(tokenize(source, from, to)) {}

  Syntax run() && {
    for (; at_ < tokens_.size(); ++at_) {
      if (peek().kind == Kind::end) continue;
      statement();
      if (peek().kind != Kind::end && !(peek().is(",") && peek(1).kind == Kind::name)) refuse_rest();
    }
    return std::move(syntax_);
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }

  bool accept(std::string_view sign) {
    const bool found = peek().is(sign);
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
    if (at_ - 1 == statement_start_ && tokens_[at_ - 1].kind == Kind::name &&
        (first.size() > 3 || first == "if")) {
      return first +
             " starts no statement; those that start with a word are lagrangian, force, when, output and "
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
    if (peek().is("=")) fail("a statement has one =; separate statements by ; or a new line");
    fail("unexpected " + std::string(peek().text) + "; the statement should end before it");
  }

  /// The number of primes after the name at hand, if "(number)" follows them; else -1.
  [[nodiscard]] int start_primes() const {
    std::size_t k = 1;
    while (peek(k).is("'")) ++k;
    const bool found = peek().kind == Kind::name && peek(k).is("(") && peek(k + 1).kind == Kind::number &&
                       peek(k + 2).is(")");
    return found ? static_cast<int>(k) - 1 : -1;
  }

  [[nodiscard]] bool is_zero(std::size_t ahead) const {
    return peek(ahead).text.find_first_not_of("0.") == std::string_view::npos;
  }

  void statement() {
    const std::string_view word = peek().kind == Kind::name ? peek().text : "";
    const bool name_follows = peek(1).kind == Kind::name;
    const int primes = start_primes();
    statement_start_ = at_;
    if (primes >= 0 && peek(primes + 4).is("=")) return start(primes);
    if (word == "lagrangian") return lagrangian();
    if (word == "when" && !peek(1).is("=")) return when();
    if (word == "force" && name_follows) {
      ++at_;
      return syntax_.forces.push_back(assignment("write force x = ..."));
    }
    if ((word == "output" || word == "conserved") && (name_follows || peek(1).kind == Kind::number))
      return columns(word == "conserved");
    if (!word.empty() && peek(1).is("=")) return syntax_.definitions.push_back(assignment(""));
    if (!word.empty() && arity(word) == 0 && peek(1).is("(") && peek(2).kind == Kind::name &&
        peek(3).is(")") && peek(4).is("="))
      return function_of_time();
    Equation equation{peek().place, expression(), {}};
    if (equation.left.back().text == "==") source_.fail(equation.left.back().place, "an equation has one =");
    expect("=", "an equation has two sides, and a long line goes on after ...");
    equation.right = expression();
    syntax_.equations.push_back(std::move(equation));
  }

  void function_of_time() {
    const Target name = target();
    if (peek(1).text != "t") {
      source_.fail(name.place, "only a function of t can be defined; name the value itself, as " +
                                   name.spelt() + " = ..., or write " + name.spelt() +
                                   "*(...) for a product");
    }
    at_ += 4;
    syntax_.definitions.push_back({name, expression()});
  }

  void start(int primes) {
    if (!is_zero(primes + 2)) {
      source_.fail(peek(primes + 2).place,
                   "a model starts at t = 0; write " + target().spelt() + "(0) = ...");
    }
    const Target variable = target();
    at_ += 4;
    syntax_.starts.push_back({variable, expression()});
  }

  void lagrangian() {
    if (!syntax_.lagrangian.empty()) fail("a model has one Lagrangian; add the two in one statement");
    const Place place = tokens_[at_++].place;
    if (!accept("=")) accept(":");
    if (peek().kind == Kind::name && peek(1).is("=")) {  // lagrangian L = ...
      syntax_.definitions.push_back(assignment(""));
      const Target& name = syntax_.definitions.back().target;
      return syntax_.lagrangian.push_back({{.place = place}, {{Item::Kind::name, name.name, name.place}}});
    }
    syntax_.lagrangian.push_back({{.place = place}, expression()});
  }

  void when() {
    When event{tokens_[at_++].place};
    event.condition = expression();
    const std::string cure = "write, for example, when x < 0: x' = -x', or : stop, or : mark";
    expect(":", cure);
    do {
      const bool is_word = peek().kind == Kind::name && !peek(1).is("=") && !peek(1).is("'");
      if (is_word && (peek().text == "stop" || peek().text == "mark")) {
        event.stops = tokens_[at_++].text == "stop" || event.stops;
      } else {
        event.assignments.push_back(assignment(cure));
      }
    } while (accept(","));
    syntax_.whens.push_back(std::move(event));
  }

  void columns(bool conserved) {
    ++at_;
    do {
      if (peek().kind != Kind::name) fail("a column needs a name, as in output r = sqrt(x^2 + y^2)");
      const Target column = target();
      if (column.primes == 0 && accept("="))
        syntax_.definitions.push_back({column, expression()});
      else if (peek().kind == Kind::sign && !peek().is(","))
        fail("a column needs a name, as in output r = sqrt(x^2 + y^2)");
      syntax_.columns.push_back({column, conserved});
    } while (accept(","));
  }

  Target target() {
    Target result{peek().text, 0, peek().place};
    for (++at_; accept("'");) ++result.primes;
    if (result.primes > highest_order)
      source_.fail(result.place,
                   "the limit on the order of a derivative is " + std::to_string(highest_order));
    return result;
  }

  Assignment assignment(const std::string& cure) {
    if (peek().kind != Kind::name) fail("expected a name here; " + cure);
    const Target assigned = target();
    expect("=", cure);
    return {assigned, expression()};
  }

  Expression expression() {
    items_.clear();
    either();
    return items_;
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
    const int primes = start_primes();
    if (primes >= 0 && is_zero(primes + 2)) {  // or a function of 0, which the names will tell
      const Target variable = target();
      at_ += 3;
      return items_.push_back({Item::Kind::start, variable.name, variable.place, variable.primes});
    }
    const bool is_number = peek().kind == Kind::number;
    const bool is_name = peek().kind == Kind::name;
    operand();
    if (is_number && peek().is("'")) fail("a prime after a number is ambiguous; write x'^2 or (x^2)'");
    const std::size_t first = at_;
    while (peek().is("'")) {
      if (at_ - first == highest_order)
        fail("the limit on the order of a derivative is " + std::to_string(highest_order));
      emit(tokens_[at_++], 1);
    }
    if (is_name && at_ > first && peek().is("(") && peek(1).text == "t" && peek(2).is(")"))
      at_ += 3;  // x'(t)
  }

  void operand() {
    const Token& token = peek();
    if (accept("(")) {
      either();
      return expect(")", "check the parentheses");
    }
    if (token.kind == Kind::end) fail("the expression is not complete; a long line goes on after ...");
    if (token.is("||")) fail("expected a number, a name or ( here; write |x| as abs(x)");
    if (token.kind == Kind::sign) fail("expected a number, a name or ( here, not " + std::string(token.text));
    ++at_;
    if (token.kind == Kind::number) return items_.push_back({Item::Kind::number, token.text, token.place});
    if (!accept("(")) return items_.push_back({Item::Kind::name, token.text, token.place});
    std::size_t arguments = 0;
    do {
      either();
      ++arguments;
    } while (accept(","));
    expect(")", "check the parentheses");
    emit(token, arguments);
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t statement_start_ = 0;
  Expression items_;
  Syntax syntax_;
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

Syntax parse(const Source& source, Place from, Place to) {
  try {
    return Parser(source, from, to).run();
  } catch (const EquationError&) {
    refuse_xppaut(source, from, to);
    throw;
  }
}

}  // namespace odes::equations
