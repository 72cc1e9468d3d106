#include "homework/commands/options/lu_report.hpp"

#include <fmt/format.h>

namespace homework::lu {

std::string display_result(std::string_view name, const lufac::Matrix<double>& A, int digits) {
  return display(name, A, digits, "; --json and --save give all of it");
}

Report report_columns(lufac::Flag flag, std::string_view name, const lufac::Matrix<double>& columns) {
  if (!flag.ok()) return {.flag = flag, .message = flag.message(), .json = {{std::string(name), {}}}};
  return {.flag = flag,
          .text = display_result(name, columns),
          .json = {{std::string(name), MatrixValue{&columns}}},
          .variables = {{name, &columns}}};
}

std::string size_remark(std::string_view name, const lufac::Matrix<double>& A) {
  return fmt::format("; {} is {} x {}", name, A.rows(), A.cols());
}

ExitCode deliver(const Report& report, const Arguments& arguments) {
  if (arguments.given("--save")) {
    if (report.flag.ok()) {
      save_variables(arguments.text("--save"), report.variables);
    } else {
      print_note(fmt::format("{} was not written, as iflag is not 0", arguments.text("--save")));
    }
  }
  const std::string message = report.message.empty() ? report.flag.message() : report.message;
  Printout printout;
  printout.say(fmt::format("{}iflag = {}: {}\n", report.text, report.flag.iflag(), message));
  printout.set("iflag", report.flag.iflag());
  printout.set("message", message);
  for (const Field& field : report.json) printout.set(field.key, field.value);
  printout.print(arguments.given("--json"));
  return report.flag.ok() ? ExitCode::done : ExitCode::failed;
}

}  // namespace homework::lu
