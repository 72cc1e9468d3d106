#pragma once

#include <optional>
#include <string>
#include <vector>

#include <odes/options.hpp>

#include "homework/cli/command.hpp"
#include "homework/reading/number.hpp"

namespace homework {

/// Limits that keep a slip of the finger from filling the disk or running for days.
inline constexpr double most_steps = 1e9;
inline constexpr double most_rows = 2e7;

/// What all simulations are told: how far, how accurately, and which rows to write.
struct Schedule {
  /// --t-end, --step, --rtol, --atol, --sample and --at, with a command's own defaults.
  static std::vector<Option> options(const std::string& t_end, const std::string& atol = "1e-10");
  /// Reads and checks the options. `longest_span` is the command's limit on --t-end.
  static Schedule from(const Arguments& arguments, double longest_span);

  /// Throws UsageError if steps of this size would be too many, or give too many rows.
  void check_step_count(double step_size) const;

  /// Library options with the step and the rows set, for streaming through on_row. Tolerances are left alone,
  /// as not every method has a use for them.
  template <odes::Real T>
  [[nodiscard]] odes::Options<T> streaming_options() const {
    odes::Options<T> result;
    result.save = false;
    result.max_steps = static_cast<std::uint64_t>(2 * most_steps);
    if (step) result.fixed_step = step->as<T>();
    if (sample) result.save_interval = sample->as<T>();
    for (const Number& t : at) result.save_at.push_back(t.as<T>());
    return result;
  }

  Number t_end;
  std::optional<Number> step{};
  double rtol = 1e-10;
  double atol = 1e-10;
  bool rtol_given = false;
  bool atol_given = false;
  /// With neither, there is a row after every step.
  std::optional<Number> sample{};
  std::vector<Number> at{};
};

}  // namespace homework
