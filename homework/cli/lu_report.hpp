#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <lufac/flag.hpp>
#include <lufac/matrix.hpp>

#include "homework/cli/command.hpp"
#include "homework/output/matrix_file.hpp"

namespace homework::lu {

/// A matrix as JSON: a list of rows, or a flat list if `flat_if_column` and it has one column.
struct JsonMatrix {
  const lufac::Matrix<double>* matrix;
  bool flat_if_column = true;
};

/// The first alternative is null, and so is a number that is not finite.
using JsonValue = std::variant<std::monostate, std::int64_t, double, std::string, std::vector<std::string>,
                               std::vector<std::size_t>, JsonMatrix>;

struct JsonField {
  std::string key;
  JsonValue value;
};

void print_json(const std::vector<JsonField>& fields);
/// On standard error.
void print_note(std::string_view note);

/// What a command has to say, in each of its forms.
struct Report {
  lufac::Flag flag;
  /// If not empty, it replaces the flag's own message.
  std::string message{};
  std::string text{};
  std::vector<JsonField> json{};
  std::vector<matrix_files::NamedMatrix> variables{};
};

/// The report of a routine whose result is one block of columns.
[[nodiscard]] Report report_columns(lufac::Flag flag, std::string_view name,
                                    const lufac::Matrix<double>& columns);

/// "; A is 2 x 3", to follow a flag about sizes.
[[nodiscard]] std::string size_remark(std::string_view name, const lufac::Matrix<double>& A);

/// Saves if --save asks for it and the flag is 0, prints the text or the JSON, and gives the exit code.
[[nodiscard]] ExitCode deliver(const Report& report, const Arguments& arguments);

}  // namespace homework::lu
