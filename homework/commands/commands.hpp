#pragma once

#include "homework/commands/options/command.hpp"

namespace homework {

[[nodiscard]] Command homework_command();
[[nodiscard]] Command double_pendulum_command();
[[nodiscard]] Command pendulum_command();
[[nodiscard]] Command chain_command();
[[nodiscard]] Command robertson_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command run_command();
[[nodiscard]] Command sweep_command();
[[nodiscard]] Command fit_command();
[[nodiscard]] Command sensitivities_command();
[[nodiscard]] Command equilibria_command();
[[nodiscard]] Command lufac_command();
[[nodiscard]] Command lsolve_command();
[[nodiscard]] Command usolve_command();
[[nodiscard]] Command solve_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command time_lu_command();
[[nodiscard]] Command grade_command();
[[nodiscard]] Command verify_command();

}  // namespace homework
