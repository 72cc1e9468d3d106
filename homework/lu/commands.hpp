#pragma once

#include <vector>

#include "homework/cli/command.hpp"

namespace homework {

/// lufac, lsolve, usolve, solve and check.
[[nodiscard]] inline std::vector<Command> lu_commands() { return {}; }

}  // namespace homework
