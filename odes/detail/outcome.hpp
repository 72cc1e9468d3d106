// How a run ends, in words.
#pragma once

#include <string>

#include <odes/real.hpp>
#include <odes/status.hpp>

namespace odes::detail {

struct Outcome {
  Status status = Status::success;
  std::string message{};

  [[nodiscard]] bool ok() const { return status == Status::success || status == Status::stopped; }
};

/// A number for a message.
[[nodiscard]] std::string show(double x);

template <Real T>
std::string show(const T& x) {
  return show(static_cast<double>(x));
}

/// Explains why the run could not get past time t: the cause, and what to try.
[[nodiscard]] Outcome stepping_failure(Status status, double t, bool fixed_step);

}  // namespace odes::detail
