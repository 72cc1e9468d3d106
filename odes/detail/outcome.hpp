// How a run ends, in words.
#pragma once

#include <string>

#include <odes/real.hpp>
#include <odes/status.hpp>

namespace odes::detail {

struct Outcome {
  Status status = Status::success;
  /// What happened, and when.
  std::string cause{};
  Remedy remedy = Remedy::none;
  /// What to try, in the library's terms.
  std::string advice{};
  /// What else the caller should know, such as a repair of the start.
  std::string note{};

  [[nodiscard]] bool ok() const { return status == Status::success || status == Status::stopped; }
  [[nodiscard]] std::string message() const;
};

/// A number for a message.
[[nodiscard]] std::string show(double x);

template <Real T>
std::string show(const T& x) {
  return show(static_cast<double>(x));
}

/// Explains why the run could not get past time t.
[[nodiscard]] Outcome stepping_failure(Status status, double t, bool fixed_step);

/// Refuses the input. The complaint has its advice, if any, after a semicolon.
[[nodiscard]] Outcome refusal(const std::string& complaint);

/// The run ends because `what` happens again and again near time t.
[[nodiscard]] Outcome chattering(const std::string& what, double t);

}  // namespace odes::detail
