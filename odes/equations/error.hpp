#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace odes {

/// A mistake in a model's text. what() gives the place, the cause and a cure, and shows the line.
class EquationError : public std::runtime_error {
 public:
  EquationError(std::size_t line, std::size_t column, const std::string& cause, const std::string& excerpt);

  /// Both count from 1, and the column counts characters. The line is 0 for an error in a setting.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t column() const { return column_; }
  /// The parts of what(): the cause with its cure, and the line with a mark under the column.
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& excerpt() const { return excerpt_; }

 private:
  std::size_t line_;
  std::size_t column_;
  std::string cause_;
  std::string excerpt_;
};

}  // namespace odes
