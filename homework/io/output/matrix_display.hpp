#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <lufac/matrix.hpp>

namespace homework::lu {

/// The most rows and columns that are shown in full.
inline constexpr std::size_t most_shown = 12;

/// "name =" and the entries in aligned columns, to `digits` significant digits. Of a large matrix, the
/// corners.
[[nodiscard]] std::string display(std::string_view name, const lufac::Matrix<double>& A, int digits = 12);

}  // namespace homework::lu
