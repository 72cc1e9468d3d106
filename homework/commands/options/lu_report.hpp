#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <lufac/flag.hpp>
#include <lufac/matrix.hpp>

#include "homework/commands/options/command.hpp"
#include "homework/io/output/matrix_text.hpp"
#include "homework/io/output/printout.hpp"

namespace homework::lu {

/// What a command has to say, in each of its forms.
struct Report {
  lufac::Flag flag;
  /// If not empty, it replaces the flag's own message.
  std::string message{};
  std::string text{};
  Fields json{};
  std::vector<NamedMatrix> variables{};
};

[[nodiscard]] std::string display_result(std::string_view name, const lufac::Matrix<double>& A,
                                         int digits = 12);

/// The report of a routine whose result is one block of columns.
[[nodiscard]] Report report_columns(lufac::Flag flag, std::string_view name,
                                    const lufac::Matrix<double>& columns);

/// "; A is 2 x 3", to follow a flag about sizes.
[[nodiscard]] std::string size_remark(std::string_view name, const lufac::Matrix<double>& A);

/// Saves if --save asks for it and the flag is 0, prints the text or the JSON, and gives the exit code.
[[nodiscard]] ExitCode deliver(const Report& report, const Arguments& arguments);

}  // namespace homework::lu
