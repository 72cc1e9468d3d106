#include <lufac/lu.hpp>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"

namespace homework::lu {
namespace {

ExitCode execute_usolve(const Arguments& arguments) {
  Inputs inputs(arguments, {"LU", "C"});
  const Matrix LU = inputs.matrix("LU", {"LU", "U"});
  Matrix c = inputs.columns("C", {"c"});
  Report report = report_columns(lufac::Usolve(LU, c), "x", c);
  if (report.flag.iflag() == 1) report.message += size_remark("LU", LU) + size_remark("C", c);
  return deliver(report, arguments);
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::usolve_command() {
  return {"usolve", "Solve Ux = c by back substitution", "pendula usolve lu.txt c.txt",
          lu::with_common_options({lu::matrix_argument("LU", "The factors from lufac, or U alone"),
                                   lu::matrix_argument("C", "The result of lsolve")}),
          lu::execute_usolve};
}
