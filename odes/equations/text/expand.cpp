#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include <odes/equations/text/expand.hpp>
#include <odes/equations/text/settings.hpp>
#include <odes/equations/text/term_expander.hpp>

namespace odes::equations {
namespace {

/// Takes the statements in their order, but a definition as soon as an index needs it.
class ScriptExpander final : Surroundings {
 public:
  ScriptExpander(Source& source, const Script& script, const Data& data)
      : source_(source),
        script_(script),
        terms_(source, script, data, *this),
        is_begun_(script.statements.size()) {
    for (const Statement& statement : script.statements) declare(statement);
  }

  Syntax run() && {
    choose_first_start();
    for (const Statement& statement : script_.statements) expand_once(statement);
    if (first_start_ != nullptr) {
      syntax_.start_time = {first_start_->subject.target, terms_.start_time()};
      syntax_.start_label = is_zero(first_start_->head) ? "0" : first_start_->time;
    }
    std::ranges::stable_sort(definitions_, {}, &Defined::statement);
    for (Defined& defined : definitions_) syntax_.definitions.push_back(std::move(defined.assignment));
    replace(syntax_.definitions, definition_settings_, "");
    if (!terms_.far_time().empty()) add_conditions();
    replace(syntax_.starts, start_settings_, "(" + syntax_.start_label + ")");
    for (const Statement& statement : script_.statements) {
      const Target& name = statement.subject.target;
      if (function(name.name) != &statement) continue;
      syntax_.functions.push_back(
          {name, statement.head[0].text, statement.kind == Kind::definition, terms_.was_called(name.name)});
    }
    syntax_.shaping = terms_.shaping_names();
    syntax_.terms = terms_.terms();
    return std::move(syntax_);
  }

 private:
  using Kind = Statement::Kind;

  /// What the statements say of a name, whatever its indices.
  struct Stem {
    std::vector<const Statement*> definitions;
    const Statement* function = nullptr;
    const Script::List* list = nullptr;
    bool has_start = false;
    bool has_plain_start = false;
  };
  struct Defined {
    std::size_t statement;
    Assignment assignment;
  };

  [[nodiscard]] bool is_setting(const Statement& statement) const {
    return statement.subject.target.place >= source_.model_end();
  }

  [[nodiscard]] const Script::List* list_of(const Statement& statement) const {
    const bool is_list = statement.value.size() == 1 && statement.value[0].kind == Item::Kind::list;
    return is_list && statement.subject.indexed.empty() ? &script_.lists[statement.value[0].count] : nullptr;
  }

  void declare(const Statement& statement) {
    if (statement.kind > Kind::function || (statement.kind == Kind::start && is_setting(statement))) return;
    const Target& target = statement.subject.target;
    Stem& stem = stems_[target.name];
    const bool is_function = statement.kind == Kind::function;
    const Statement* const rival = is_function && !stem.definitions.empty() ? stem.definitions[0]
                                   : stem.function != nullptr && stem.function->kind == Kind::function
                                       ? stem.function
                                       : nullptr;
    if (rival != nullptr || (is_function && stem.has_start)) {
      source_.fail(target.place,
                   std::string(target.name) +
                       (rival == nullptr ? " is a variable, so it cannot be a function too"
                                         : " is already given on line " +
                                               std::to_string(source_.line(rival->subject.target.place))) +
                       "; remove one");
    }
    if (statement.kind == Kind::start) {
      stem.has_start = true;
      stem.has_plain_start |= statement.subject.indexed.empty();
      if (first_start_ == nullptr) first_start_ = &statement;
      return;
    }
    if (!statement.head.empty()) stem.function = &statement;
    if (list_of(statement) != nullptr) stem.list = list_of(statement);
    if (!is_function) stem.definitions.push_back(&statement);
  }

  /// Of two times, the run starts at that of the guessed starts, or else at the earlier.
  void choose_first_start() {
    std::unordered_set<std::string_view> times;
    const Statement* earliest = first_start_;
    for (const Statement& start : script_.statements) {
      if (start.kind != Kind::start || !start.is_guess || is_setting(start)) continue;
      first_start_ = &start;
      return;
    }
    for (const Statement& start : script_.statements) {
      if (start.kind != Kind::start || is_setting(start) || !times.insert(start.time).second) continue;
      if (&start != earliest && terms_.time_of(start) < terms_.time_of(*earliest)) earliest = &start;
    }
    first_start_ = earliest;
  }

  static bool has_kind(const Expression& items, Item::Kind kind) {
    return std::ranges::count(items, kind, &Item::kind) > 0;
  }

  static Equation condition_of(Item::Kind kind, Assignment given) {
    const Target& target = given.target;
    return {target.place, {{kind, target.name, target.place, target.primes}}, std::move(given.value)};
  }

  void add_value(const Statement& statement, Assignment given) {
    const Target target = given.target;
    const Expression time = terms_.expanded(statement.head);
    const std::optional<bool> is_start = first_start_ == nullptr ? true : terms_.is_start_time(time);
    if (!is_start) source_.fail(target.place, std::string(varying_start_time));
    if (statement.is_guess && (!*is_start || has_kind(given.value, Item::Kind::far_value)))
      source_.fail(target.place, "all guesses must be at one time, as " + target.spelt() + "(" +
                                     first_start_->time + ") is");
    if (!*is_start) {
      if (is_setting(statement) && terms_.far_time().empty()) refuse_time(target);
      terms_.use_far_time(time, target.place);
      if (is_setting(statement)) return far_settings_.push_back(std::move(given));
      return far_values_.push_back(std::move(given));
    }
    if (is_setting(statement)) return start_settings_.push_back(std::move(given));
    if (has_kind(given.value, Item::Kind::far_value))
      return syntax_.conditions.push_back(condition_of(Item::Kind::start, std::move(given)));
    if (statement.is_guess) syntax_.guesses.push_back({target, true});
    syntax_.starts.push_back(std::move(given));
  }

  /// A start that a condition or a setting needs, and that the model does not give, is an unknown.
  void add_conditions() {
    syntax_.far_time = terms_.far_time();
    replace(far_values_, far_settings_, " at that time");
    for (Assignment& given : far_values_)
      syntax_.conditions.push_back(condition_of(Item::Kind::far_value, std::move(given)));
    std::unordered_set<std::string> given;
    std::vector<Target> needed;
    const auto look_through = [&](const Expression& items) {
      for (const Item& item : items) {
        if (item.kind == Item::Kind::start)
          needed.push_back({item.text, static_cast<std::size_t>(item.count), item.place});
        if (item.kind == Item::Kind::far_value) needed.push_back({item.text, 0, item.place});
      }
    };
    for (const Assignment& start : syntax_.starts) {
      given.insert(start.target.spelt());
      look_through(start.value);
    }
    for (const std::vector<Equation>* const all : {&syntax_.conditions, &syntax_.equations}) {
      for (const Equation& equation : *all) {
        look_through(equation.left);
        look_through(equation.right);
      }
    }
    for (const Assignment& setting : start_settings_) needed.push_back(setting.target);
    for (const Target& target : needed) {
      if (!has_start(target.name) || !given.insert(target.spelt()).second) continue;
      syntax_.starts.push_back({target, {{Item::Kind::number, "0", target.place}}});
      syntax_.guesses.push_back({target, true});
    }
  }

  [[nodiscard]] const Stem& stem(std::string_view name) const {
    static const Stem unknown;
    const auto found = stems_.find(name);
    return found == stems_.end() ? unknown : found->second;
  }

  const Expression* definition(std::string_view name) override {
    const Stem& known = stem(stem_of(name));
    if (known.has_plain_start && stem_of(name) == name) return nullptr;
    // Settings are last, and must be seen first.
    for (std::size_t k = known.definitions.size(); k-- > 0;) {
      if (!is_setting(*known.definitions[k]) && values_.contains(name)) break;
      expand_once(*known.definitions[k]);
    }
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : found->second;
  }

  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> shape(
      std::string_view name) const override {
    const Script::List* const list = stem(name).list;
    if (list == nullptr) return {};
    return std::pair{list->entries.size() / list->columns, list->columns};
  }

  [[nodiscard]] const Statement* function(std::string_view name) const override {
    return stem(name).has_start ? nullptr : stem(name).function;
  }
  [[nodiscard]] bool has_start(std::string_view name) const override {
    return stem_of(name) == name ? stem(name).has_plain_start : stem(stem_of(name)).has_start;
  }
  [[nodiscard]] const Statement* first_start() const override { return first_start_; }

  void define(Assignment table) override { definitions_.push_back({is_begun_.size(), std::move(table)}); }

  void define(const Statement& statement, Assignment assignment) {
    const std::string_view name = assignment.target.name;
    if (statement.is_guess) syntax_.guesses.push_back({assignment.target, false});
    if (is_setting(statement) && !statement.subject.indexed.empty()) {
      const Expression*& value = values_[name];
      // Of two settings the later holds, in whichever order they are expanded.
      const bool is_later =
          value == nullptr || Source::offset_of(value->back().place) < statement.subject.target.place;
      const Expression& given = definition_settings_.emplace_back(std::move(assignment)).value;
      if (is_later) value = &given;
    } else {
      definitions_.push_back({number_of(statement), std::move(assignment)});
      values_.try_emplace(name, &definitions_.back().assignment.value);
    }
  }

  [[nodiscard]] std::size_t number_of(const Statement& statement) const {
    return static_cast<std::size_t>(&statement - script_.statements.data());
  }

  void expand_once(const Statement& statement) {
    if (is_begun_[number_of(statement)] || statement.kind == Kind::function || statement.kind == Kind::data)
      return;
    is_begun_[number_of(statement)] = true;
    terms_.for_each(statement, [&] { add(statement); });
  }

  void add(const Statement& statement) {
    const Target target = terms_.expanded(statement.subject);
    if (const Script::List* const list = statement.kind == Kind::definition ? list_of(statement) : nullptr)
      return add_entries(statement, *list);
    Assignment assignment{target, terms_.expanded(statement.value)};
    switch (statement.kind) {
      case Kind::start:
        return add_value(statement, std::move(assignment));
      case Kind::definition:
        return define(statement, std::move(assignment));
      case Kind::equation: {
        Equation equation{target.place, terms_.expanded(statement.head), std::move(assignment.value)};
        const bool is_condition =
            has_kind(equation.left, Item::Kind::far_value) || has_kind(equation.right, Item::Kind::far_value);
        return (is_condition ? syntax_.conditions : syntax_.equations).push_back(std::move(equation));
      }
      case Kind::lagrangian:
        return syntax_.lagrangian.push_back(std::move(assignment));
      case Kind::force:
        return syntax_.forces.push_back(std::move(assignment));
      case Kind::column:
        return syntax_.columns.push_back({target, statement.conserved});
      default:
        When event{target.place, std::move(assignment.value), {}, statement.stops};
        for (const auto& [subject, value] : statement.changes)
          event.assignments.push_back({terms_.expanded(subject), terms_.expanded(value)});
        syntax_.whens.push_back(std::move(event));
    }
  }

  void add_entries(const Statement& statement, const Script::List& list) {
    const Target& target = statement.subject.target;
    const auto columns = static_cast<std::int64_t>(list.columns);
    const bool is_matrix = columns > 1 && columns < std::ssize(list.entries);
    std::int64_t k = 0;
    for (const Expression& entry : list.entries) {
      const std::vector<std::int64_t> indices =
          is_matrix ? std::vector{k / columns + 1, k % columns + 1} : std::vector{k + 1};
      define(statement,
             {{terms_.indexed_name(target.name, indices), 0, target.place}, terms_.expanded(entry)});
      ++k;
    }
  }

  [[noreturn]] void refuse_time(const Target& target) const {
    source_.fail(target.place, "the model starts at t = " + first_start_->time + ", on line " +
                                   std::to_string(source_.line(first_start_->subject.target.place)) +
                                   ", and all values must be given there; write " + target.spelt() + "(" +
                                   first_start_->time + ") = ...");
  }

  void replace(std::vector<Assignment>& all, std::deque<Assignment>& settings,
               const std::string& suffix) const {
    if (settings.empty()) return;
    std::unordered_map<std::string, Assignment*> by_name;
    for (Assignment& one : all) by_name.try_emplace(one.target.spelt(), &one);
    std::ranges::stable_sort(settings, {},
                             [](const Assignment& one) { return Source::offset_of(one.target.place); });
    for (Assignment& setting : settings) {
      const auto found = by_name.find(setting.target.spelt());
      if (found == by_name.end()) {
        std::vector<std::string_view> known;
        known.reserve(all.size());
        for (const Assignment& one : all) known.push_back(one.target.name);
        refuse_setting(source_, setting.target, setting.target.spelt() + suffix, known);
      }
      *found->second = std::move(setting);
    }
  }

  Source& source_;
  const Script& script_;
  TermExpander terms_;
  std::vector<bool> is_begun_;  // of each statement
  std::unordered_map<std::string_view, Stem> stems_;
  const Statement* first_start_ = nullptr;
  // Deques, as `values_` points into them.
  std::deque<Defined> definitions_;
  std::deque<Assignment> definition_settings_, start_settings_, far_settings_;
  std::vector<Assignment> far_values_;
  std::unordered_map<std::string_view, const Expression*> values_;
  Syntax syntax_;
};

}  // namespace

Syntax expand(Source& source, const Script& script, const Data& data) {
  return ScriptExpander(source, script, data).run();
}

}  // namespace odes::equations
