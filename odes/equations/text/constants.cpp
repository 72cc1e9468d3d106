#include <odes/equations/system/builtins.hpp>
#include <odes/equations/text/constants.hpp>

namespace odes::equations {

Constants::Constants(const Source& source, Definitions definitions)
    : source_(source), definitions_(std::move(definitions)) {}

std::variant<double, Item> Constants::value(std::span<const Item> items) {
  if (items.size() == 1 && items[0].kind == Item::Kind::integer)
    return static_cast<double>(items[0].integer());
  // A chain of definitions may be too long for recursion.
  std::vector<std::pair<std::string_view, std::span<const Item>>> path{{"", items}};
  std::vector<Id> stack;
  while (!path.empty()) {
    auto& [name, rest] = path.back();
    if (rest.empty()) {
      if (!name.empty()) values_[name] = stack.back();
      path.pop_back();
      continue;
    }
    const Item& item = rest.front();
    rest = rest.subspan(1);
    const bool is_name = item.kind == Item::Kind::name;
    if (item.kind == Item::Kind::number || item.kind == Item::Kind::integer) {
      stack.push_back(item.kind == Item::Kind::number ? g_.decimal(item.text) : g_.integer(item.integer()));
    } else if (item.kind == Item::Kind::operation && (is_sign(item.text) || arity(item.text) == item.count)) {
      const Id result = apply(g_, item.text, std::span(stack).last(item.count));
      stack.resize(stack.size() - item.count);
      stack.push_back(result);
    } else if (is_name && item.text == "pi") {
      stack.push_back(g_.leaf(Op::pi));
    } else if (const auto known = values_.find(item.text); is_name && known != values_.end()) {
      if (known->second == none)
        source_.fail(item.place, "the definition of " + std::string(item.text) + " is circular");
      stack.push_back(known->second);
    } else if (const Expression* const definition = is_name ? definitions_(item.text) : nullptr) {
      values_[item.text] = none;
      path.emplace_back(item.text, *definition);
    } else {
      for (const auto& step : path) values_.erase(step.first);
      return item;
    }
  }
  return g_.value(stack.back());
}

std::vector<std::string_view> Constants::names() const {
  std::vector<std::string_view> result;
  result.reserve(values_.size());
  for (const auto& entry : values_) result.push_back(entry.first);
  return result;
}

}  // namespace odes::equations
