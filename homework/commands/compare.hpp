#pragma once

#include "homework/cli/command.hpp"

namespace homework::compare {

[[nodiscard]] Command command();

}  // namespace homework::compare
