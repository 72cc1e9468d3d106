// The values that expansion needs before any name is resolved: those of indices, ranges and conditions.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include <odes/equations/algebra/graph.hpp>
#include <odes/equations/text/syntax.hpp>

namespace odes::equations {

class Constants {
 public:
  /// Gives a name's expanded expression, which must stay where it is, or null.
  using Definitions = std::function<const Expression*(std::string_view name)>;

  Constants(const Source& source, Definitions definitions);

  /// The value; or the first item that is neither a number, a parameter nor a function of those.
  [[nodiscard]] std::variant<double, Item> value(std::span<const Item> items);
  /// The parameters that have been read.
  [[nodiscard]] std::vector<std::string_view> names() const;

 private:
  const Source& source_;
  Definitions definitions_;
  /// Its own, so that the model's graph is spared these numbers.
  Graph g_{none / 4};
  /// `none` while a name's value is being found.
  std::unordered_map<std::string_view, Id> values_;
};

}  // namespace odes::equations
