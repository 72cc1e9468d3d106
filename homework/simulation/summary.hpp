#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <odes/solution.hpp>

#include "homework/errors.hpp"

namespace homework {

/// How a run ended, whatever its number type.
struct Ending {
  /// Throws UsageError if the library refused the input.
  template <odes::Real T>
  static Ending of(const odes::Solution<T>& solution) {
    if (solution.status() == odes::Status::invalid_input) throw UsageError(solution.message());
    return {solution.status(), solution.message(), static_cast<double>(solution.t_final()), solution.stats()};
  }

  [[nodiscard]] bool complete() const { return status == odes::Status::success; }

  odes::Status status = odes::Status::success;
  std::string message{};
  double t_final = 0;
  odes::Stats stats{};
};

/// What a simulation prints: aligned lines for people, or one JSON object.
class Summary {
 public:
  using Value = std::variant<double, std::uint64_t, std::string>;

  Summary(std::string title, const Ending& ending);

  /// An entry without a key is for people only, and one without a label for JSON only.
  void add(std::string key, std::string label, Value value, std::string unit = "");

  /// Returns the exit code that goes with the ending. A failure is also named on standard error.
  ExitCode print(bool json) const;

 private:
  struct Entry {
    std::string key;
    std::string label;
    Value value;
    std::string unit;
  };

  std::string title_;
  Ending ending_;
  std::vector<Entry> entries_;
};

}  // namespace homework
