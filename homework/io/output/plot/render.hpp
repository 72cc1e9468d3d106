#pragma once

#include <string>
#include <string_view>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

/// The bytes of the figure as a "png", "svg" or "pdf" file. Throws EnvironmentError.
[[nodiscard]] std::string render(const Figure& figure, std::string_view format);

}  // namespace homework
