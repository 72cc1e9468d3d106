// Physical parameters on the command line.
#pragma once

#include <string_view>

#include "homework/cli/command.hpp"
#include "homework/reading/number.hpp"

namespace homework {

/// A mass, a length or the like: positive, and of a size whose powers stay within double's range.
[[nodiscard]] Number read_quantity(const Arguments& arguments, std::string_view name);

[[nodiscard]] Option gravity_option();
/// The same for --g, which may also be zero.
[[nodiscard]] Number read_gravity(const Arguments& arguments);

}  // namespace homework
