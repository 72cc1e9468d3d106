#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <odes/real.hpp>

namespace homework {

/// A number as the user wrote it: a decimal, or arithmetic on decimals and pi such as -3*pi/4. It is worked
/// out in the precision that uses it, and never passes through a double on the way.
class Number {
 public:
  /// Nothing if the text is no such thing.
  static std::optional<Number> parse(std::string_view text);
  /// Throws a UsageError that names `option` unless the text is a finite number.
  Number(std::string_view option, std::string_view text);
  /// The shortest decimal that reads as `value`.
  Number(double value);

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  template <odes::Real T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_same_v<T, double>) {
      return value_;
    } else {
      return evaluate<T>(postfix(text_), [](const std::string& decimal) { return T(decimal.c_str()); });
    }
  }

 private:
  /// Decimals, "pi" and operators, in the order of evaluation. Empty if the text is malformed.
  static std::vector<std::string> postfix(std::string_view text);

  template <odes::Real T, class Read>
  static T evaluate(const std::vector<std::string>& words, Read read_decimal) {
    std::vector<T> stack;
    for (const std::string& word : words) {
      if (word.find_first_of("+-*/") != 0) {
        stack.push_back(word == "pi" ? odes::detail::pi<T>() : read_decimal(word));
        continue;
      }
      const T b = stack.back();
      stack.pop_back();
      T& a = stack.back();
      a = word == "+" ? T(a + b) : word == "-" ? T(a - b) : word == "*" ? T(a * b) : T(a / b);
    }
    return stack.back();
  }

  std::string text_;
  double value_;
};

}  // namespace homework
