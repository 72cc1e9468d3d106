#include <algorithm>
#include <cmath>

#include <odes/detail/outcome.hpp>
#include <odes/equations/limits.hpp>
#include <odes/equations/system/builtins.hpp>
#include <odes/equations/text/term_expander.hpp>

namespace odes::equations {
namespace {

Expression take_operand(Expression& items) {
  const std::span<const Item> operand = operand_before(items, items.size());
  Expression taken(operand.begin(), operand.end());
  items.resize(items.size() - taken.size());
  return taken;
}

bool is_lone(std::span<const Item> items, Item::Kind kind) {
  return items.size() == 1 && items[0].kind == kind;
}
bool is_time(std::span<const Item> items) { return is_lone(items, Item::Kind::name) && items[0].text == "t"; }

}  // namespace

/// One level of nesting, after which the names and the context are as they were.
class TermExpander::Level {
 public:
  Level(TermExpander& expander, Place place)
      : expander_(expander),
        bindings_(expander.bindings_.size()),
        first_visible_(expander.first_visible_),
        context_(expander.context_) {
    if (++expander.depth_ <= deepest_nesting) return;
    expander.source_.fail(place, "functions, loops and the definitions of indices are nested more than " +
                                     std::to_string(deepest_nesting) + " deep");
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() {
    --expander_.depth_;
    expander_.bindings_.resize(bindings_);
    expander_.first_visible_ = first_visible_;
    expander_.context_ = context_;
  }

  void hide_outer_names() { expander_.first_visible_ = bindings_; }

 private:
  TermExpander& expander_;
  std::size_t bindings_, first_visible_;
  Source::Context context_;
};

TermExpander::TermExpander(Source& source, const Script& script, const Data& data, Surroundings& surroundings)
    : source_(source),
      script_(script),
      surroundings_(surroundings),
      data_(source, script, data),
      constants_(source, [&surroundings](std::string_view name) { return surroundings.definition(name); }),
      glances_(constants_) {}

void TermExpander::for_each(const Statement& statement, const std::function<void()>& body) {
  const Place place = statement.subject.target.place;
  Level level(*this, place);
  level.hide_outer_names();
  context_ = 0;
  std::vector<const Statement*> callers = std::exchange(open_functions_, {});
  check_room(least_terms(statement.loop, statement.value), place);
  repeat(statement.loop, body);
  open_functions_ = std::move(callers);
}

Expression TermExpander::expanded(const Expression& typed) {
  Expression out;
  out.reserve(typed.size());
  append(typed, out);
  return out;
}

Target TermExpander::expanded(const Subject& subject) {
  Target target{subject.target.name, subject.target.primes, here(subject.target.place)};
  if (target.name.empty()) return target;
  if (bound(target.name) != nullptr || (!subject.indexed.empty() && data_.has(target.name))) {
    source_.fail(target.place, std::string(target.name) + " is already " +
                                   (bound(target.name) != nullptr ? "an index" : "a column of the data") +
                                   "; choose another name");
  }
  if (!subject.indexed.empty()) target.name = expanded(subject.indexed).back().text;
  return target;
}

void TermExpander::append(const Expression& typed, Expression& out) {
  if (!typed.empty()) spend(static_cast<double>(typed.size()), typed.back().place);
  for (Item item : typed) {
    item.place = here(item.place);
    if (item.kind == Item::Kind::name) {
      append_name(item, out);
    } else if (item.kind == Item::Kind::call) {
      append_call(item, out);
    } else if (item.kind == Item::Kind::sum) {
      append_sum(item, out);
    } else {
      out.push_back(item);
    }
  }
}

const Expression* TermExpander::bound(std::string_view name) const {
  for (std::size_t k = bindings_.size(); k-- > first_visible_;) {
    if (bindings_[k].name == name) return &bindings_[k].value;
  }
  return nullptr;
}

void TermExpander::append_name(Item item, Expression& out) {
  if (const Expression* const value = bound(item.text)) {
    if (item.indices == 0) {
      spend(static_cast<double>(value->size() - 1), item.place);
      out.insert(out.end(), value->begin(), value->end());
      if (out.back().kind == Item::Kind::integer) out.back().place = item.place;
      return;
    }
    if (!is_lone(*value, Item::Kind::name))
      source_.fail(item.place, std::string(item.text) + " is no list here, so it takes no index");
    item.text = value->front().text;
  }
  if (item.indices == 0) return out.push_back(item);
  std::vector<std::int64_t> indices(item.indices);
  for (std::size_t k = indices.size(); k-- > 0;) {
    const std::span<const Item> index = operand_before(out, out.size());
    indices[k] = whole(index, "an index");
    out.resize(out.size() - index.size());
  }
  if (data_.has(item.text) && indices.size() == 1) return data_.append_entry(item, indices[0], out);
  // A list is also a matrix of one row or column.
  if (const auto shape = indices.size() == 2 ? surroundings_.shape(item.text) : std::nullopt) {
    if (shape->first == 1 && indices[0] == 1) {
      indices = {indices[1]};
    } else if (shape->second == 1 && indices[1] == 1) {
      indices.pop_back();
    }
  }
  out.push_back({Item::Kind::name, indexed_name(item.text, indices), item.place});
}

std::string_view TermExpander::indexed_name(std::string_view stem, std::span<const std::int64_t> indices) {
  std::string name(stem);
  for (const std::int64_t& index : indices)
    (name += &index == indices.data() ? '[' : ',') += std::to_string(index);
  return source_.keep(name += ']');
}

void TermExpander::append_call(Item item, Expression& out) {
  std::vector<Expression> arguments(item.count);
  const bool is_plain = item.indices == 0 && item.primes == 0;
  const Statement* const function = item.indices == 0 ? surroundings_.function(item.text) : nullptr;
  if (is_plain && arity(item.text) > 0 && !surroundings_.has_start(item.text))
    return out.push_back({Item::Kind::operation, item.text, item.place, item.count});
  for (std::size_t k = arguments.size(); k-- > 0;) arguments[k] = take_operand(out);
  const bool is_now = item.count == 1 && is_time(arguments[0]);
  if (function != nullptr && !(is_now && function->kind == Statement::Kind::definition))
    return append_function(*function, item, std::move(arguments), out);
  if (is_plain && item.text == "interp1" && !is_now && !surroundings_.has_start(item.text))
    return append_interpolation(item, std::move(arguments), out);
  if (is_plain && item.text == "length" && item.count == 1 && !is_now &&
      !surroundings_.has_start(item.text) && surroundings_.definition(item.text) == nullptr)
    return out.push_back({Item::Kind::integer, item.text, item.place, length_of(arguments[0])});

  append_name({.kind = Item::Kind::name, .text = item.text, .place = item.place, .indices = item.indices},
              out);
  if (out.back().kind != Item::Kind::name) {
    source_.fail(item.place, std::string(item.text) + " is not a function; for a product, write " +
                                 std::string(item.text) + "*(...)");
  }
  const std::string_view name = out.back().text;
  if (is_now && (item.primes > 0 || function != nullptr)) {
    out.insert(out.end(), item.primes, {Item::Kind::operation, "'", item.place, 1});
    return;
  }
  out.pop_back();
  if (const auto kind = item.count == 1 && !is_now ? kind_of_value(item, name, arguments[0]) : std::nullopt)
    return out.push_back({*kind, name, item.place, item.primes});
  if (item.primes > 0) {
    const std::string primed = Target{name, item.primes}.spelt();
    source_.fail(item.place, primed + " is not a function; for a product, write " + primed + "*(...)");
  }
  for (const Expression& argument : arguments) out.insert(out.end(), argument.begin(), argument.end());
  out.push_back({Item::Kind::operation, name, item.place, item.count});
}

std::optional<Item::Kind> TermExpander::kind_of_value(const Item& call, std::string_view name,
                                                      const Expression& time) {
  const auto start_if = [](bool is_start) {
    return is_start ? std::optional(Item::Kind::start) : std::nullopt;
  };
  if (!surroundings_.has_start(name)) return start_if(is_zero(time) && is_zero(start_time()));
  const std::optional<bool> is_start = is_start_time(time);
  if (is_start != false || arity(name) > 0)
    return start_if(is_start == true && (arity(name) == 0 || is_zero(time)));
  use_far_time(time, call.place);
  return Item::Kind::far_value;
}

Expression TermExpander::expanded_time(const Statement& start) {
  Level level(*this, start.subject.target.place);
  level.hide_outer_names();
  context_ = 0;
  return expanded(start.head);
}

const Expression& TermExpander::start_time() {
  if (start_time_) return *start_time_;
  const Statement* const start = surroundings_.first_start();
  return start_time_.emplace(start != nullptr ? expanded_time(*start)
                                              : Expression{{Item::Kind::number, "0", 0}});
}

double TermExpander::time_of(const Statement& start) {
  const std::variant<double, Item> value = glances_.value(expanded_time(start));
  start_time_.reset();  // the caller may yet choose another start
  return std::holds_alternative<double>(value) ? std::get<double>(value) : std::nan("");
}

std::optional<bool> TermExpander::are_same_time(std::span<const Item> time, std::span<const Item> other) {
  // The same words need no value, and so leave their parameters free to vary. So do times that differ.
  const auto is_same = [](const Item& a, const Item& b) { return a.text == b.text && a.count == b.count; };
  if (std::ranges::equal(time, other, is_same)) return true;
  const std::variant<double, Item> value = glances_.value(time), known = glances_.value(other);
  if (!std::holds_alternative<double>(value)) return {};
  if (std::holds_alternative<double>(known) && std::get<double>(value) != std::get<double>(known))
    return false;
  return constant(time, "a time") == constant(other, "the time of a start");
}

std::optional<bool> TermExpander::is_start_time(std::span<const Item> time) {
  return are_same_time(time, start_time());
}

void TermExpander::use_far_time(const Expression& time, Place place) {
  if (far_time_.empty()) far_time_ = time;
  if (are_same_time(time, far_time_) == true) return;
  source_.fail(place, "values can be given at two times only, and this is a third; the second is on line " +
                          std::to_string(source_.line(far_time_.back().place)) + ". For a product, write *");
}

void TermExpander::append_function(const Statement& function, const Item& call,
                                   std::vector<Expression> arguments, Expression& out) {
  const std::string name(call.text);
  if (call.primes > 0) {
    source_.fail(call.place, "a prime is a derivative by time, so write (" + name +
                                 "(...))' for that, or define the derivative as a function of its own");
  }
  if (arguments.size() != function.head.size()) source_.fail(call.place, takes(name, function.head.size()));
  if (std::ranges::count(open_functions_, &function) > 0)
    source_.fail(call.place, name + " cannot call itself, directly or through other functions");
  called_.insert(call.text);
  Level level(*this, call.place);
  level.hide_outer_names();
  for (std::size_t k = 0; k < arguments.size(); ++k)
    bindings_.push_back({function.head[k].text, std::move(arguments[k])});
  context_ = source_.in_call(context_, call.text, call.place);
  open_functions_.push_back(&function);
  append(function.value, out);
  open_functions_.pop_back();
}

void TermExpander::append_sum(const Item& item, Expression& out) {
  const Script::Sum& sum = script_.sums[item.count];
  const std::size_t before = out.size();
  repeat(sum.loop, [&] {
    const bool is_first = out.size() == before;
    append(sum.term, out);
    if (!is_first) out.push_back({Item::Kind::operation, "+", item.place, 2});
  });
  if (out.size() == before) out.push_back({Item::Kind::integer, item.text, item.place, 0});
}

std::size_t TermExpander::length_of(const Expression& list) {
  const Item& item = list.back();
  if (is_lone(list, Item::Kind::list)) return script_.lists[item.count].entries.size();
  if (!is_lone(list, Item::Kind::name))
    source_.fail(item.place, "expected a list here, such as [1, 2, 3], or the name of one");
  const auto shape = surroundings_.shape(item.text);
  if (data_.has(item.text) && shape)
    source_.fail(item.place, std::string(item.text) + " is both a list and a column of the data; rename one");
  if (data_.has(item.text)) return data_.length(item);
  if (shape && std::min(shape->first, shape->second) > 1)
    source_.fail(item.place, std::string(item.text) + " is a matrix, but a list is needed here");
  if (shape) return shape->first * shape->second;
  std::int64_t next = 1;
  while (surroundings_.definition(indexed_name(item.text, {&next, 1})) != nullptr) ++next;
  if (next == 1) source_.fail(item.place, "there is no list " + std::string(item.text) + data_.listed());
  return static_cast<std::size_t>(next - 1);
}

std::string_view TermExpander::table_of(const Expression& list) {
  const Item& item = list.back();
  const std::string_view name = source_.keep(std::string(item.text) + std::string(whole_list));
  if (tables_.contains(name)) return name;
  const std::size_t length = length_of(list);
  spend(static_cast<double>(length), item.place);
  Expression entries;
  for (std::int64_t row = 1; row <= static_cast<std::int64_t>(length); ++row) {
    if (data_.has(item.text)) {
      data_.append_entry(item, row, entries);
    } else {
      entries.push_back({Item::Kind::name, indexed_name(item.text, {&row, 1}), item.place});
    }
  }
  entries.push_back({Item::Kind::table, item.text, item.place, length});
  surroundings_.define({{name, 0, item.place}, std::move(entries)});
  tables_.insert(name);
  return name;
}

void TermExpander::append_list(const Item& item, Expression& out) {
  const Script::List& list = script_.lists[item.count];
  if (list.columns > 1 && list.columns < list.entries.size())
    source_.fail(item.place, "this is a matrix, but a list is needed here");
  for (const Expression& entry : list.entries) append(entry, out);
  out.push_back({Item::Kind::table, "", item.place, list.entries.size()});
}

void TermExpander::append_interpolation(const Item& call, std::vector<Expression> arguments,
                                        Expression& out) {
  std::string_view method = "linear";
  if (arguments.size() == 4 && is_lone(arguments[3], Item::Kind::text)) {
    method = arguments[3][0].text;
    if (method != "linear" && method != "pchip")
      source_.fail(arguments[3][0].place, R"(the methods of interp1 are "linear" and "pchip")");
  } else if (arguments.size() != 3) {
    source_.fail(call.place, R"(write interp1(xs, ys, x), or interp1(xs, ys, x, "pchip"))");
  }
  for (const Expression& list : std::span(arguments).first(2)) {
    if (is_lone(list, Item::Kind::list)) {
      if (Source::context_of(list[0].place) != context_)
        source_.fail(list[0].place, "a function takes a list by its name; define it first");
      append_list(list[0], out);
    } else {
      if (!is_lone(list, Item::Kind::name)) static_cast<void>(length_of(list));  // which says what is wrong
      out.push_back({Item::Kind::name, table_of(list), list[0].place});
    }
  }
  out.insert(out.end(), arguments[2].begin(), arguments[2].end());
  out.push_back({Item::Kind::interpolation, method, call.place, 3});
}

void TermExpander::repeat(std::span<const Range> loop, const std::function<void()>& body) {
  if (loop.empty()) return body();
  const Range& range = loop.front();
  const Steps steps = steps_of(range);
  spend(static_cast<double>(steps.count), range.index.place);
  const Level level(*this, here(range.index.place));
  const Source::Context outer = context_;
  const std::size_t slot = bindings_.size();
  bindings_.push_back({range.index.name, {{Item::Kind::integer, range.index.name, range.index.place}}});
  for (std::int64_t k = 0; k < steps.count; ++k) {
    const std::int64_t value = steps.first + k * steps.step;
    bindings_[slot].value[0].count = static_cast<std::uint64_t>(value);
    context_ = source_.at_index(outer, range.index.name, value);
    if (range.condition.empty() || constant(expanded(range.condition), "a condition after for") != 0) {
      repeat(loop.subspan(1), body);
    } else {
      source_.forget(context_);
    }
  }
}

TermExpander::Steps TermExpander::steps_of(const Range& range) {
  const std::int64_t first = whole(expanded(range.first), "the start of a range");
  const std::int64_t step = range.step.empty() ? 1 : whole(expanded(range.step), "the step of a range");
  const std::int64_t last = whole(expanded(range.last), "the end of a range");
  if (step == 0) source_.fail(here(range.step.back().place), "the step of a range cannot be 0");
  return {first, step, (step > 0 ? last < first : last > first) ? 0 : (last - first) / step + 1};
}

double TermExpander::least_terms(std::span<const Range> loop, const Expression& body) {
  double terms = 0;
  if (loop.empty()) {
    for (const Item& item : body)
      terms += item.kind == Item::Kind::sum
                   ? least_terms(script_.sums[item.count].loop, script_.sums[item.count].term)
                   : 1;
    return terms;
  }
  const Range& range = loop.front();
  if (loop.size() == 1 && std::ranges::count(body, Item::Kind::sum, &Item::kind) == 0) {
    const std::size_t each = 1 + (range.condition.empty() ? body : range.condition).size();
    return static_cast<double>(steps_of(range).count) * static_cast<double>(each);
  }
  repeat(loop.first(1), [&] { check_room(terms += least_terms(loop.subspan(1), body), range.index.place); });
  return terms;
}

void TermExpander::check_room(double terms, Place place) const {
  if (static_cast<double>(terms_) + terms <= static_cast<double>(most_terms + source_.text().size())) return;
  source_.fail(Source::offset_of(place),
               "written out, the model would pass the limit of " + std::to_string(most_terms) +
                   " terms; shorten the ranges, or give a name to a sum or a call that is repeated");
}

void TermExpander::spend(double terms, Place place) {
  check_room(terms, place);
  terms_ += static_cast<std::size_t>(terms);
}

double TermExpander::constant(std::span<const Item> items, const char* role) {
  const std::variant<double, Item> value = constants_.value(items);
  if (const Item* const item = std::get_if<Item>(&value)) {
    source_.fail(item->place, std::string(role) + " must be made of numbers and parameters, and " +
                                  std::string(item->text) + " is none" +
                                  (item->kind == Item::Kind::name && item->text != "t"
                                       ? "; define it, or give it a range with for"
                                       : ""));
  }
  if (std::isnan(std::get<double>(value)))
    source_.fail(items.back().place, std::string(role) + " is not a number");
  return std::get<double>(value);
}

std::int64_t TermExpander::whole(std::span<const Item> items, const char* role) {
  constexpr double largest = 1e15, rounding = 1e-14;
  const double value = constant(items, role);
  if (!(std::abs(value) <= largest)) source_.fail(items.back().place, std::string(role) + " is too large");
  if (std::abs(value - std::round(value)) > rounding * std::max(1.0, std::abs(value))) {
    source_.fail(items.back().place, std::string(role) + " must be a whole number, not " +
                                         detail::show(value) + "; floor(...) rounds it down");
  }
  return std::llround(value);
}

}  // namespace odes::equations
