#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <lufac/matrix.hpp>

namespace homework {

/// A matrix as a list of rows, or as a flat list if `flat_if_column` and it has one column. It is not copied.
struct MatrixValue {
  const lufac::Matrix<double>* matrix;
  bool flat_if_column = true;
};

/// A template, so that Field can be named while Value, which holds Fields, is still incomplete.
template <class Content>
struct Keyed {
  std::string key;
  Content value;
};

struct Value;
using Field = Keyed<Value>;
using Fields = std::vector<Field>;

/// A result on its way to JSON or to a page. It spares its users the JSON library's header, which is slow to
/// compile. The default value is null.
struct Value {
  using List = std::vector<Value>;

  Value() = default;
  Value(bool truth) : content(truth) {}
  Value(double number) : content(number) {}
  template <std::integral Integer>
  Value(Integer number) : content(static_cast<std::int64_t>(number)) {}
  Value(std::string text) : content(std::move(text)) {}
  Value(std::string_view text) : content(std::string(text)) {}
  Value(const char* text) : content(std::string(text)) {}
  Value(MatrixValue matrix) : content(matrix) {}
  Value(Fields fields) : content(std::move(fields)) {}
  template <class Item>
  Value(const std::vector<Item>& items) : content(List(items.begin(), items.end())) {}

  std::variant<std::monostate, bool, std::int64_t, double, std::string, MatrixValue, List, Fields> content;
};

/// As JSON on one line. A number that is not finite is null, and bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string to_json(const Value& value);

}  // namespace homework
