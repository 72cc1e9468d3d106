#include <array>

#include <odes/status.hpp>

namespace odes {

std::string_view name(Status status) {
  static constexpr std::array<std::string_view, 11> names{
      "success",        "stopped",        "invalid_input",   "non_finite",         "step_too_small",
      "too_many_steps", "no_convergence", "singular_matrix", "inconsistent_start", "chattering",
      "outside_table"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name(Remedy remedy) {
  constexpr std::array names{
      "none",       "correct_input", "check_equations",  "shorter_step",  "looser_tolerance",
      "more_steps", "stiff_method",  "consistent_start", "declare_index", "model_the_contact"};
  return names.at(static_cast<std::size_t>(remedy));
}

}  // namespace odes
