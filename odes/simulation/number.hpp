#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <odes/detail/decimal.hpp>

namespace odes::simulation {

/// A number as the user wrote it: a decimal, or arithmetic on decimals and pi such as -3*pi/4. It is worked
/// out in the precision that uses it, and never passes through a double on the way.
class Number {
 public:
  /// Nothing if the text is no such thing. Its value may be infinite.
  static std::optional<Number> parse(std::string_view text);
  /// The shortest decimal that reads as `value`.
  Number(double value) : value_(value) {}

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] std::string text() const;

  template <Real T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_same_v<T, double>) {
      return value_;
    } else {
      return std::isfinite(value_) ? evaluate<T>(postfix(text())) : T(value_);
    }
  }

 private:
  /// Decimals, "pi" and operators, in the order of evaluation. Empty if the text is malformed.
  static std::vector<std::string> postfix(std::string_view text);

  template <Real T>
  static T evaluate(const std::vector<std::string>& words) {
    std::vector<T> stack;
    for (const std::string& word : words) {
      if (word.find_first_of("+-*/") != 0) {
        stack.push_back(word == "pi" ? detail::pi<T>() : detail::from_decimal<T>(word));
        continue;
      }
      const T b = stack.back();
      stack.pop_back();
      T& a = stack.back();
      a = word == "+" ? T(a + b) : word == "-" ? T(a - b) : word == "*" ? T(a * b) : T(a / b);
    }
    return stack.back();
  }

  std::string text_;  // empty if it came as a double
  double value_;
};

}  // namespace odes::simulation
