#pragma once

#include <cstdint>
#include <string_view>

namespace odes {

enum class Status {
  success,
  stopped,  ///< by an event or the observer
  invalid_input,
  non_finite,
  step_too_small,
  too_many_steps,
  no_convergence,
  singular_matrix,
  inconsistent_start,
  chattering,     ///< events pile up, or the path slides along a jump of f
  outside_table,  ///< a model's interp1 is asked for a point that its table does not reach
};

/// The kind of change that may cure a failure, so that a program can give the advice in its own terms.
enum class Remedy {
  none,
  correct_input,
  check_equations,
  shorter_step,
  looser_tolerance,
  more_steps,
  stiff_method,
  consistent_start,
  declare_index,
  model_the_contact,  ///< end the run before the chatter, or give the resting or sliding its own equations
};

/// The enumerator as it is spelt above.
[[nodiscard]] std::string_view name(Status status);
[[nodiscard]] std::string_view name(Remedy remedy);

/// The work of a run.
struct Stats {
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  /// Points at which f was evaluated, singly or in batches.
  std::uint64_t f_calls = 0;
  std::uint64_t jacobians = 0;
  std::uint64_t factorizations = 0;
};

}  // namespace odes
