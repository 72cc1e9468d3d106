#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <lufac/matrix.hpp>
#include <odes/equations.hpp>

namespace odes {

/// For a result whose sensitivities are not exact.
inline constexpr const char* note_on_differences =
    "the sensitivities are from differences, and so have fewer digits, as the model has no exact ones here";

struct Sensitivities {
  [[nodiscard]] bool ok() const { return status == Status::success; }

  /// A run that an event stops before the last time is a failure here. Then all numbers are NaN.
  Status status = Status::success;
  std::string message{};
  /// The variables, and then the outputs.
  std::vector<std::string> columns{};
  /// values(k, c) is column c at the k-th time, and by[j](k, c) its derivative by the j-th name.
  lufac::Matrix<double> values{};
  std::vector<lufac::Matrix<double>> by{};
  /// Whether they come from the expressions, and not from differences.
  bool exact = true;
};

/// How a run changes with parameters and starts, at times in any order. Throws EquationError for a name that
/// the model lacks, and std::invalid_argument for other bad input. `poll` is called now and then, and may
/// throw.
[[nodiscard]] Sensitivities sensitivities(const Equations& model, const std::vector<std::string>& names,
                                          std::span<const double> times,
                                          const std::function<void()>& poll = {});

}  // namespace odes
