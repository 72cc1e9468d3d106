#pragma once

#include "homework/cli/command.hpp"

namespace homework::assignment {

/// `pendula homework`.
[[nodiscard]] Command command();

}  // namespace homework::assignment
