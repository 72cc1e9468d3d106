// The ways in which a command ends.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace homework {

enum class ExitCode { done = 0, failed = 1, bad_usage = 2, environment = 3 };

/// A computation that failed: one line on standard error, an object if JSON was asked for, and exit 1.
class NumericalFailure : public std::runtime_error {
 public:
  explicit NumericalFailure(const std::string& message, std::string_view status_name = "failed")
      : std::runtime_error(message), status(status_name) {}

  std::string status;
};

/// Bad usage or unreadable input: one line on standard error, and exit 2.
class UsageError : public std::runtime_error {
 public:
  explicit UsageError(const std::string& message, std::string_view shown = "")
      : std::runtime_error(message), excerpt(shown) {}

  /// Lines that follow it and show the place in the input, if there is one.
  std::string excerpt;
};

/// Throws a UsageError.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw UsageError(fmt::format(message, std::forward<Args>(args)...));
}

/// A missing program, a full disk and the like: one line on standard error, and exit 3.
class EnvironmentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace homework
