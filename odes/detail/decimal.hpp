#pragma once

#include <cstddef>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

#include <odes/real.hpp>

namespace odes::detail {

/// A decimal number such as -1.25e-3, in the working precision. The text must be well formed.
template <Real T>
T from_decimal(std::string_view text) {
  if constexpr (std::is_floating_point_v<T>) {
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    T value = 0;
    stream >> value;
    return stream.fail() && value != 0 ? value * infinity<T>() : value;
  } else {
    return T(std::string(text));
  }
}

}  // namespace odes::detail
