#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <odes/real.hpp>

namespace homework {

/// A number as the user wrote it, so that a run in higher precision never sees it through a double.
class Decimal {
 public:
  /// Throws a UsageError that names `option` unless the text is a finite number.
  Decimal(std::string_view option, std::string_view text);
  /// The shortest decimal that reads as `value`.
  Decimal(double value);

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  template <odes::Real T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_same_v<T, double>) {
      return value_;
    } else {
      return T(text_.c_str());
    }
  }

 private:
  std::string text_;
  double value_;
};

}  // namespace homework
