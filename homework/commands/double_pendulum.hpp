#pragma once

#include "homework/cli/command.hpp"
#include "homework/double_pendulum/run.hpp"

namespace homework::double_pendulum {

[[nodiscard]] Command command();

/// What every command says of a run.
[[nodiscard]] Summary summary_of(const Setup& setup, const Result& result);

}  // namespace homework::double_pendulum
