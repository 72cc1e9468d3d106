#include <fmt/format.h>

#include <lufac/lu.hpp>

#include "homework/cli/lu_report.hpp"
#include "homework/cli/matrix_arguments.hpp"
#include "homework/commands/commands.hpp"

namespace homework::lu {
namespace {

ExitCode run(const Arguments& arguments) {
  Inputs inputs(arguments, {"LU", "P", "B"});
  const Matrix LU = inputs.matrix("LU", {"LU", "L"});
  const std::vector<std::size_t> p = inputs.swap_record("P");
  Matrix b = inputs.columns("B", {"b"});
  Report report = report_columns(lufac::Lsolve(LU, p, b), "c", b);
  if (report.flag.iflag() == 1 && report.flag.kind() != lufac::Flag::Kind::bad_pivots) {
    report.message +=
        fmt::format("{}; P has length {}{}", size_remark("LU", LU), p.size(), size_remark("B", b));
  }
  return deliver(report, arguments);
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::lsolve_command() {
  return {
      "lsolve", "Solve Lc = Pb by forward substitution",
      "pendula lsolve lu.txt lu.txt \"[6 15 25]\" --save c.txt",
      lu::with_common_options({lu::matrix_argument("LU", "The factors from lufac"),
                               lu::matrix_argument("P", "The swap record from lufac, counted from 1"),
                               lu::matrix_argument("B", "A vector, or a right-hand side in each column")}),
      lu::run};
}
