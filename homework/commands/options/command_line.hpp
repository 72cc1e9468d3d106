#pragma once

#include <vector>

#include "homework/commands/options/command.hpp"

namespace homework {

/// Runs the command that the words name, or prints help. Throws UsageError if they name none.
ExitCode run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace homework
