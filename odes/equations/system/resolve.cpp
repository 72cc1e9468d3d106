#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/system/builtins.hpp>
#include <odes/equations/system/condition.hpp>
#include <odes/equations/system/interpolation.hpp>
#include <odes/equations/system/model.hpp>
#include <odes/equations/system/unknown_names.hpp>
#include <odes/equations/system/uses.hpp>

namespace odes::equations {
namespace {

class Resolver {
 public:
  Resolver(const Source& source, const Syntax& syntax, Graph& graph)
      : source_(source), syntax_(syntax), g_(graph), rate_(Rewriter::time_derivative(graph)) {}

  Model run() && {
    for (const Assignment& start : syntax_.starts) declare_start(start);
    for (const Assignment& definition : syntax_.definitions) {
      if (!variables_.contains(definition.target.name))
        define(std::string(definition.target.name), definition, false);
    }
    for (std::size_t k = 0; k < definitions_.size(); ++k) evaluate_with_its_parts(k);
    const std::size_t equations = user_ = definitions_.size();
    add_equations();
    const std::size_t others = ++user_;
    for (const When& when : syntax_.whens) add_event(when);
    add_columns();
    add_conditions();
    if (const Definition* const t_end = find("t_end")) {
      if (!g_.is_constant(t_end->value))
        source_.fail(t_end->syntax->target.place, "t_end must be a constant");
      model_.t_end = t_end->value;
    }
    find_start_time();
    sort_out(equations, others);
    return std::move(model_);
  }

 private:
  struct Definition {
    std::string name;
    const Assignment* syntax;
    bool is_start;
    Id value = none;
    bool is_open = false;  // waiting for its parts
  };

  [[nodiscard]] std::string start_name(std::string_view name, std::size_t primes = 0) const {
    return Target{name, primes}.spelt() + "(" + syntax_.start_label + ")";
  }

  void find_start_time() {
    const auto& [target, value] = syntax_.start_time;
    if (value.empty()) return;
    model_.t0 = evaluate(value);
    if (!g_.is_constant(model_.t0)) source_.fail(target.place, std::string(varying_start_time));
    if (!std::isfinite(g_.value(model_.t0)))
      source_.fail(target.place, "the time of the start is not a finite number");
  }

  /// In these a variable stands for its value at the far time.
  void add_conditions() {
    if (syntax_.far_time.empty()) return;
    model_.far_time = evaluate(syntax_.far_time);
    if (!std::isfinite(g_.value(model_.far_time)))
      source_.fail(syntax_.far_time.back().place, "this time is not a finite number");
    for (const auto& [place, left, right] : syntax_.conditions) {
      Expression both = left;
      both.insert(both.end(), right.begin(), right.end());
      const auto varies = [&](const Item& item) {
        const Id value = item.kind == Item::Kind::name ? look_up(item.text) : none;
        return value != none && !g_.is_constant(value);
      };
      is_in_condition_ = std::ranges::none_of(both, varies);
      const std::vector<Id> sides = evaluate_all(both);
      model_.conditions.push_back({place, g_.subtract(sides[0], sides[1])});
    }
    is_in_condition_ = false;
  }

  Id far_value(const Item& item) {
    const Target target{item.text, static_cast<std::size_t>(item.count), item.place};
    if (is_in_condition_) return variable(target, "a condition holds the values of variables");
    source_.fail(item.place,
                 "only the start of " + target.spelt() + " is known, as " +
                     start_name(item.text, item.count) +
                     ", but in a condition, which holds no t and no plain variable; for a product, write " +
                     target.spelt() + "*(...)");
  }

  /// Keeps the derivatives that the equations need, and lists the definitions that nothing needs.
  void sort_out(std::size_t equations, std::size_t others) {
    const std::vector<bool> is_in_equations = uses_.reached_from({equations}, others + 1);
    for (const auto& [user, expression] : derivatives_) {
      if (is_in_equations[user]) model_.differentiated.push_back(expression);
    }
    std::vector<std::size_t> roots{equations, others};
    for (std::size_t k = 0; k < definitions_.size(); ++k) {
      if (definitions_[k].is_start || definitions_[k].name == "t_end") roots.push_back(k);
    }
    for (const std::string_view name : syntax_.shaping) {
      if (find(std::string(name)) != nullptr) roots.push_back(numbers_[std::string(name)]);
    }
    const std::vector<bool> is_used = uses_.reached_from(roots, others + 1);
    // A list is used if any of its entries is, and is named once.
    std::unordered_set<std::string_view> settled;
    for (const auto& [name, argument, is_definition, is_called] : syntax_.functions) {
      if (is_called) settled.insert(name.name);
      if (!is_called && !is_definition) model_.unused.push_back(name);
    }
    for (std::size_t k = 0; k < definitions_.size(); ++k) {
      if (is_used[k]) settled.insert(stem_of(definitions_[k].syntax->target.name));
    }
    for (const Definition& definition : definitions_) {
      const Target& target = definition.syntax->target;
      if (!target.name.ends_with(whole_list) && settled.insert(stem_of(target.name)).second)
        model_.unused.push_back({stem_of(target.name), 0, target.place});
    }
  }

  [[nodiscard]] const Definition* find(const std::string& name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? nullptr : &definitions_[found->second];
  }

  void define(const std::string& name, const Assignment& syntax, bool is_start) {
    const Target& target = syntax.target;
    if (target.name == "t" || target.name == "pi") {
      source_.fail(target.place, std::string(target.name) + " has a fixed meaning; choose another name");
    }
    if (const Definition* const first = find(name)) {
      source_.fail(target.place, name + " is already given on line " +
                                     std::to_string(source_.line(first->syntax->target.place)) +
                                     "; remove one");
    }
    numbers_[name] = definitions_.size();
    definitions_.push_back({name, &syntax, is_start});
  }

  void declare_start(const Assignment& start) {
    define(start_name(start.target.name, start.target.primes), start, true);
    if (variables_.try_emplace(start.target.name, model_.variables.size()).second) {
      model_.variables.push_back({std::string(start.target.name), start.target.place});
    }
  }

  /// Definitions may come in any order, and their chains may be too long for recursion.
  void evaluate_with_its_parts(std::size_t first) {
    std::vector<std::pair<std::size_t, std::size_t>> path{{first, 0}};  // a definition, and its next item
    while (!path.empty()) {
      Definition& definition = definitions_[path.back().first];
      definition.is_open = true;
      if (definition.value != none || path.back().second == definition.syntax->value.size()) {
        if (definition.value == none) evaluate(definition);
        path.pop_back();
        continue;
      }
      const Item& item = definition.syntax->value[path.back().second++];
      if (item.kind == Item::Kind::number || item.kind >= Item::Kind::integer) continue;
      const Definition* const part =
          find(item.kind == Item::Kind::start ? start_name(item.text, item.count) : std::string(item.text));
      if (part == nullptr || part->value != none ||
          (item.kind == Item::Kind::operation && arity(item.text) > 0))
        continue;
      if (part->is_open) refuse_circle(path, *part, item.place);
      path.emplace_back(numbers_[part->name], 0);
    }
  }

  [[noreturn]] void refuse_circle(const std::vector<std::pair<std::size_t, std::size_t>>& path,
                                  const Definition& again, Place place) const {
    constexpr std::size_t longest_shown = 200;
    std::string circle;
    for (const auto& step : path) {
      const Definition& definition = definitions_[step.first];
      if ((!circle.empty() || &definition == &again) && circle.size() < longest_shown)
        circle += definition.name + " -> ";
    }
    source_.fail(
        place, "the definition is circular: " + circle + again.name +
                   (again.is_start ? ""
                                   : "; to solve for " + again.name + ", make it a variable with a guess, " +
                                         start_name(again.name) + " = ..."));
  }

  void evaluate(Definition& definition) {
    const Target& target = definition.syntax->target;
    user_ = numbers_[definition.name];
    definition.value = evaluate(definition.syntax->value);
    if (!g_.is_constant(definition.value)) {
      if (definition.is_start)
        source_.fail(target.place, "a start cannot depend on t or a variable; write " + start_name("x") +
                                       " for the start of x");
      return;
    }
    if (g_.op(definition.value) == Op::table) return;
    const double value = g_.value(definition.value);
    if (!std::isfinite(value))
      source_.fail(target.place, definition.name +
                                     " is not a finite number; check for a division by 0, or the root or "
                                     "logarithm of a negative number" +
                                     (tables_.empty() ? "" : ", or a point outside a table"));
    model_.symbols.push_back({definition.name, definition.value, definition.is_start});
    definition.value = g_.leaf(Op::symbol, static_cast<std::int32_t>(model_.symbols.size() - 1), value);
    if (!definition.is_start) return;
    Model::Variable& variable = model_.variables[variables_[target.name]];
    variable.starts.resize(std::max(variable.starts.size(), target.primes + 1), none);
    variable.start_places.resize(variable.starts.size());
    variable.starts[target.primes] = definition.value;
    variable.start_places[target.primes] = target.place;
  }

  Id look_up(std::string_view name) {
    if (const auto variable = variables_.find(name); variable != variables_.end())
      return g_.variable(variable->second, 0);
    if (const auto number = numbers_.find(std::string(name)); number != numbers_.end()) {
      uses_.add(user_, number->second);
      return definitions_[number->second].value;
    }
    return name == "t" ? g_.leaf(Op::time) : name == "pi" ? g_.leaf(Op::pi) : none;
  }

  Id call(const Item& item, std::span<const Id> operands) {
    const std::string name(item.text);
    const std::size_t wanted = arity(name);
    if (wanted == operands.size()) return apply(g_, name, operands);
    if (wanted > 0) source_.fail(item.place, takes(name, wanted));
    const Id value = look_up(name);
    if (value == none) refuse_unknown_function(source_, syntax_, name, item.place);
    if (operands.size() == 1 && g_.op(operands[0]) == Op::time && !g_.is_constant(value))
      return value;  // x(t)
    source_.fail(item.place,
                 name + " is not a function; for a product, write " + name + "*(...)" +
                     (operands.size() == 1 && g_.has_time(operands[0]) && variables_.contains(item.text)
                          ? ". Delays are not supported"
                          : ""));
  }

  Id value_of(const Item& item, std::span<const Id> operands, bool is_primed) {
    if (item.kind == Item::Kind::integer) return g_.integer(item.integer());
    if (item.kind == Item::Kind::far_value) return far_value(item);
    if (item.kind == Item::Kind::table) return table(item, operands);
    if (item.kind == Item::Kind::interpolation) return interpolation(item, operands);
    if (item.kind == Item::Kind::text) source_.fail(item.place, "only data and interp1 take words in quotes");
    if (item.kind == Item::Kind::list) {
      source_.fail(item.place,
                   "only round parentheses group; a list has a name, as in m = [1, 2], and is used by its "
                   "entries, as m[1]");
    }
    if (item.kind == Item::Kind::number) {
      const Id number = g_.decimal(item.text);
      if (!std::isfinite(g_.value(number))) source_.fail(item.place, "this number is too large");
      return number;
    }
    if (item.kind == Item::Kind::name) {
      const Id value = look_up(item.text);
      if (value == none) refuse_unknown_name(source_, syntax_, item.text, item.place, is_primed);
      if (is_primed && g_.is_constant(value)) {
        const std::string name(item.text);
        source_.fail(item.place, name + " is a constant, so " + name +
                                     "' is 0; to make it a variable, give its start as " + start_name(name) +
                                     " = ...");
      }
      return value;
    }
    if (item.kind == Item::Kind::start) {
      if (const Definition* const start = find(start_name(item.text, item.count))) return start->value;
      if (item.count == 0 && arity(item.text) > 0) return call(item, {&Graph::zero, 1});
      source_.fail(item.place, start_name(item.text, item.count) + " is not given");
    }
    if (item.text == "'") {
      if (g_.op(operands[0]) != Op::variable) derivatives_.push_back({user_, {item.place, operands[0]}});
      return rate_(operands[0]);
    }
    return is_sign(item.text) ? apply(g_, item.text, operands) : call(item, operands);
  }

  Id table(const Item& item, std::span<const Id> entries) {
    for (std::size_t k = 0; k < entries.size(); ++k) {
      if (g_.is_constant(entries[k]) && std::isfinite(g_.value(entries[k]))) continue;
      source_.fail(item.place, "interp1 needs lists of finite constants, and entry " + std::to_string(k + 1) +
                                   " is none");
    }
    if (!item.text.empty()) model_.table_names.emplace_back(item.text);
    return g_.make(Op::table, entries,
                   item.text.empty() ? 0 : static_cast<std::int32_t>(model_.table_names.size() - 1));
  }

  Id interpolation(const Item& item, std::span<const Id> operands) {
    const auto [entry, is_new] = tables_.try_emplace({operands[0], operands[1]});
    if (is_new) entry->second = rising_table(source_, item.place, g_, {operands[0], operands[1]});
    return interpolate(g_, entry->second, operands[2], item.text == "pchip" ? Curve::pchip : Curve::linear,
                       source_.line(item.place));
  }

  Id evaluate(std::span<const Item> items) { return evaluate_all(items).back(); }

  /// The values of expressions that follow each other.
  std::vector<Id> evaluate_all(std::span<const Item> items) {
    std::vector<Id> stack;
    for (const Item& item : items) {
      const std::size_t count = item.operands();
      const bool is_primed = &item != &items.back() && (&item)[1].text == "'";
      const Id value = value_of(item, std::span(stack).last(count), is_primed);
      stack.resize(stack.size() - count);
      stack.push_back(value);
    }
    return stack;
  }

  Id variable(const Target& target, const std::string& cure) {
    const auto found = variables_.find(target.name);
    if (found != variables_.end()) return g_.variable(found->second, target.primes);
    if (look_up(target.name) == none) refuse_unknown_name(source_, syntax_, target.name, target.place, false);
    source_.fail(target.place, std::string(target.name) + " is not a variable; " + cure);
  }

  void add_equations() {
    for (const Equation& equation : syntax_.equations) {
      const Id left = evaluate(equation.left);
      const Id residual = g_.subtract(left, evaluate(equation.right));
      const bool is_of_starts = !syntax_.far_time.empty() && g_.is_constant(residual);
      (is_of_starts ? model_.conditions : model_.equations).push_back({equation.place, residual});
    }
    for (const auto& [target, value] : syntax_.definitions) {
      if (variables_.contains(target.name))
        model_.equations.push_back({target.place, g_.subtract(look_up(target.name), evaluate(value))});
    }
    std::ranges::stable_sort(model_.equations, {},
                             [](const Model::Residual& one) { return Source::offset_of(one.place); });
    for (const auto& [target, value] : syntax_.lagrangian)
      model_.lagrangian.push_back({target.place, evaluate(value)});
    for (const auto& [target, value] : syntax_.forces) {
      const Id coordinate = variable(target, "a force acts on a variable of the Lagrangian");
      model_.forces.emplace_back(coordinate, Model::Residual{target.place, evaluate(value)});
    }
  }

  void add_event(const When& when) {
    const Evaluate values = [this](std::span<const Item> items) { return evaluate_all(items); };
    Model::Event event{when.place, condition_of(when, values, g_, source_), {}, when.stops};
    for (const auto& [target, value] : when.assignments) {
      const std::string name(target.name);
      const Id changed =
          variable(target, "to let it change, write " + start_name(name) + " = ... and " + name + "' = 0");
      if (std::ranges::count(event.changes, changed, &Model::Event::Change::variable) > 0)
        source_.fail(target.place, target.spelt() + " is assigned twice; remove one");
      event.changes.push_back({target, changed, evaluate(value)});
    }
    model_.events.push_back(std::move(event));
  }

  void add_columns() {
    for (const auto& [target, conserved] : syntax_.columns) {
      Id value = look_up(target.name);
      if (value == none) refuse_unknown_name(source_, syntax_, target.name, target.place, false);
      for (std::size_t k = 0; k < target.primes; ++k) value = rate_(value);
      model_.columns.push_back({target.spelt(), target.place, value, conserved});
    }
    for (const Definition& definition : definitions_) {
      const Target& target = definition.syntax->target;
      if (!target.name.starts_with('x') || target.primes > 0) continue;
      const std::string partner = "y" + std::string(target.name.substr(1));
      if (find(partner) == nullptr && !variables_.contains(partner)) continue;
      const Id x = look_up(target.name);
      const Id y = look_up(partner);
      if (g_.is_constant(x) && g_.is_constant(y)) continue;
      model_.points.push_back({std::string(target.name), target.place, x});
      model_.points.push_back({partner, target.place, y});
    }
  }

  const Source& source_;
  const Syntax& syntax_;
  Graph& g_;
  Rewriter rate_;
  std::unordered_map<std::string_view, std::size_t> variables_;
  std::unordered_map<std::string, std::size_t> numbers_;  // of the definitions
  std::vector<Definition> definitions_;
  Uses uses_;
  std::map<std::pair<Id, Id>, Table> tables_;  // by their lists as typed
  /// The definition that is being evaluated; or after them, the equations and then all else.
  std::size_t user_ = 0;
  std::vector<std::pair<std::size_t, Model::Differentiated>> derivatives_;  // with their users
  bool is_in_condition_ = false;
  Model model_;
};

}  // namespace

Model resolve(const Source& source, const Syntax& syntax, Graph& graph) {
  return Resolver(source, syntax, graph).run();
}

}  // namespace odes::equations
