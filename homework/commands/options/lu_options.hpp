// What the LU commands share: their matrix arguments, the options that say how to read them, and the report.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lufac/flag.hpp>

#include "homework/commands/options/command.hpp"
#include "homework/io/output/matrix_text.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/read.hpp"

namespace homework::lu {

using matrix_files::Matrix;

/// A positional argument that takes a matrix.
[[nodiscard]] Option matrix_argument(const std::string& name, const std::string& what, bool required = true);
/// --max-size, --decimal and --delimiter, for a command whose argument TABLE has rows over time.
[[nodiscard]] std::vector<Option> table_options();
[[nodiscard]] matrix_files::ReadOptions read_table_options(const Arguments& arguments);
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

/// What a command has to say, in each of its forms.
struct Report {
  lufac::Flag flag;
  /// If not empty, it replaces the flag's own message.
  std::string message{};
  std::string text{};
  Fields json{};
  std::vector<NamedMatrix> variables{};
};

[[nodiscard]] std::string display_result(std::string_view name, const Matrix& A, int digits = 12);

/// The report of a routine whose result is one block of columns.
[[nodiscard]] Report report_columns(lufac::Flag flag, std::string_view name, const Matrix& columns);

/// "; A is 2 x 3", to follow a flag about sizes.
[[nodiscard]] std::string size_remark(std::string_view name, const Matrix& A);

/// Saves if --save asks for it and the flag is 0, prints the text or the JSON, and gives the exit code.
[[nodiscard]] ExitCode deliver(const Report& report, const Arguments& arguments);

}  // namespace homework::lu
