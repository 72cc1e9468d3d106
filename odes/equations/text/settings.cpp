#include <algorithm>

#include <odes/equations/system/model.hpp>
#include <odes/equations/text/settings.hpp>

namespace odes::equations {

void apply_setting(const Source& source, Place place, Script& script) {
  std::vector<Statement>& statements = script.statements;
  const std::size_t count = statements.size();
  parse(source, place, source.text().find('\n', place) + 1, script);
  if (statements.size() != count + 1 || statements.back().kind > Statement::Kind::function)
    source.fail(place, "a setting gives one parameter or start, as rho=20 or x(0)=1");
  Statement& given = statements.back();
  const Target target = given.subject.target;
  const auto is_named = [&](const Statement& other, Statement::Kind kind) {
    return other.kind == kind && other.subject.target.name == target.name && &other != &given;
  };
  const bool is_variable = std::ranges::any_of(
      statements, [&](const Statement& other) { return is_named(other, Statement::Kind::start); });
  if (given.kind == Statement::Kind::function && is_variable && given.head.size() == 1)
    given.kind = Statement::Kind::start;
  if (given.kind == Statement::Kind::start || !given.subject.indexed.empty()) return;

  const std::string name(target.name);
  const auto start = std::ranges::find_if(statements, [&](const Statement& other) {
    return is_named(other, Statement::Kind::start) && other.subject.indexed.empty();
  });
  if (start != statements.end())
    source.fail(place, name + " is a variable; to set its start, write " + name + "(" + start->time + ")");
  std::vector<std::string_view> known;
  for (Statement& statement : std::span(statements).first(count)) {
    if (statement.kind == given.kind) known.push_back(statement.subject.target.name);
    if (!is_named(statement, given.kind) || !statement.subject.indexed.empty()) continue;
    if (given.head.empty()) given.head = statement.head;
    given.is_guess = statement.is_guess;
    statement = std::move(given);
    return statements.pop_back();
  }
  if (name != "t_end") refuse_setting(source, target, name, known);
}

void refuse_setting(const Source& source, const Target& given, const std::string& name,
                    const std::vector<std::string_view>& known) {
  const std::string stem(given.name);
  std::string cure = given.primes > 0 ? "" : suggestion(stem, known, "check the spelling");
  if (std::ranges::count(known, stem) > 0 && name == stem) cure = "; give an index, as in " + stem + "[1]";
  source.fail(given.place, "the model has no " + name + cure);
}

}  // namespace odes::equations
