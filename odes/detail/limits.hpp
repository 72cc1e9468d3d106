#pragma once

#include <cstdint>

#include <odes/options.hpp>

namespace odes::detail {

/// Where nothing shows how long a step can be, the span takes so many. No method leaves more than half a step
/// between its looks at f, so a pulse a twentieth of the span wide is seen.
inline constexpr int blind_steps = 11;

/// The most numbers that a run may plan to keep as rows: 8 GB of doubles.
inline constexpr double most_saved_numbers = 1e9;

template <Real T>
std::uint64_t step_limit(const Options<T>& options) {
  return options.max_steps.value_or(options.fixed_step ? 10'000'000'000 : 10'000'000);
}

}  // namespace odes::detail
