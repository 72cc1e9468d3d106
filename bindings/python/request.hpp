#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <odes/options.hpp>

namespace bindings::python {

/// The options that Python can set, for a run in any precision.
struct Request {
  double rtol = 0;
  std::vector<double> atol;
  std::optional<double> first_step;
  std::optional<double> max_step;
  std::optional<std::uint64_t> max_steps;
  std::vector<double> breakpoints;

  template <odes::Real T>
  [[nodiscard]] odes::Options<T> options() const {
    return {.rtol = rtol,
            .atol = std::vector<T>(atol.begin(), atol.end()),
            .first_step = first_step,
            .max_step = max_step,
            .max_steps = max_steps,
            .breakpoints = {breakpoints.begin(), breakpoints.end()}};
  }
};

}  // namespace bindings::python
