// The matrix arguments of the LU commands, and the options that say how to read them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "homework/commands/options/command.hpp"
#include "homework/io/reading/read.hpp"

namespace homework::lu {

using matrix_files::Matrix;

/// A positional argument that takes a matrix.
[[nodiscard]] Option matrix_argument(const std::string& name, const std::string& what, bool required = true);
/// --decimal and --delimiter.
[[nodiscard]] std::vector<Option> dialect_options();
[[nodiscard]] matrix_files::ReadOptions read_dialect(const Arguments& arguments);
/// `options`, followed by those that every command with matrix arguments has.
[[nodiscard]] std::vector<Option> with_common_options(std::vector<Option> options);

/// Reads a command's arguments, the matrix first, and prints the reader's notes on standard error.
class Inputs {
 public:
  /// `names` are the command's positional arguments.
  Inputs(const Arguments& arguments, std::vector<std::string> names);

  /// `usual_names` choose among a file's variables.
  [[nodiscard]] Matrix matrix(const std::string& name, std::vector<std::string> usual_names);
  /// One column per right-hand side. A single row is a vector, unless the matrix has only one row too.
  [[nodiscard]] Matrix columns(const std::string& name, std::vector<std::string> usual_names);
  /// Whether the matrix's file has this variable as well.
  [[nodiscard]] bool came_with(const std::string& name) const {
    return std::ranges::count(others_, name) > 0;
  }

 private:
  [[nodiscard]] bool lists(const std::string& option, const std::string& name) const;
  [[nodiscard]] std::optional<bool> choice(const std::string& option, const std::string& name) const;
  [[nodiscard]] matrix_files::Reading read(const std::string& name,
                                           std::vector<std::string> usual_names) const;

  const Arguments& arguments_;
  std::vector<std::string> names_;
  matrix_files::ReadOptions options_;
  std::vector<std::string> others_;
};

}  // namespace homework::lu
