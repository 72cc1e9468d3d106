#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_set>
#include <utility>

#include <odes/equations/error.hpp>
#include <odes/equations/system/builtins.hpp>
#include <odes/equations/text/expression_parser.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {
namespace {

/// Tells the kinds of statement apart, and parses each.
class Parser : ExpressionParser {
 public:
  Parser(const Source& source, Place from, Place to, Script& script)
      : ExpressionParser(source, from, to, script) {}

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

  /// How far ahead the token after the name at hand and its indices is.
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
    result.head = argument_list();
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

  Statement::Change assignment(const std::string& cure) {
    if (peek().kind != Kind::name) fail("expected a name here; " + cure);
    Subject assigned = subject();
    expect("=", cure);
    return {std::move(assigned), expression()};
  }

  bool has_lagrangian_ = false;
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
                "x(0) = 1, dx/dt as x', aux as output and @ total=20 as t_end = 20, and drop done");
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
