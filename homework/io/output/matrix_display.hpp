#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <lufac/matrix.hpp>

namespace homework::lu {

/// "name =" and the entries in aligned columns. Of a large matrix only the corners, and then `advice`.
[[nodiscard]] std::string display(std::string_view name, const lufac::Matrix<double>& A, int digits = 12,
                                  std::string_view advice = "");

}  // namespace homework::lu
