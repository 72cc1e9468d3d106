#include <cmath>

#include <fmt/format.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/assignment/solution.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/io/reading/formats.hpp"
#include "homework/tools/grade/protocol.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::lu {
namespace {

ExitCode execute_solve(const Arguments& arguments) {
  Inputs inputs(arguments, {"A", "B"});
  Matrix A = inputs.matrix("A", {"A"});
  if (arguments.given("--transpose")) A = matrix_files::transposed(A);
  const Matrix b = arguments.given("B") ? inputs.columns("B", {"b"})
                                        : grading::product(A, grading::column(std::vector(A.cols(), 1.0)));
  if (!arguments.given("B")) {
    print_note(inputs.came_with("b")
                   ? "B is not given, so b = A * ones; for the file's own b, name the file twice"
                   : "B is not given, so b = A * ones");
  }
  const bool pivoting = !arguments.given("--no-pivot");
  const Solution s = solve(A, b, pivoting, pivoting && !arguments.given("--no-refine"));
  const std::vector<std::string> warnings = warnings_about(s);

  Report report = report_columns(s.flag, "x", s.x);
  if (s.flag.iflag() == 1)
    report.message += size_remark("A", A) + (arguments.given("B") ? size_remark("B", b) : "");
  if (s.needs_swap) report.message = needs_a_swap(s.flag);
  report.text += diagnostics_text(s);
  // Warnings go to standard output with x, so that redirecting it cannot lose them.
  for (const std::string& warning : warnings) report.text += fmt::format("warning: {}\n", warning);
  report.json.insert(report.json.end(),
                     {{"backward_error", s.backward_error},
                      {"rcond", s.rcond},
                      {"growth", s.growth},
                      {"log_abs_det", s.log_abs_det},
                      {"det_sign", std::isnan(s.det_sign) ? Value() : Value(static_cast<int>(s.det_sign))},
                      {"refinement_steps", s.refinement_steps},
                      {"warnings", warnings}});
  return deliver(report, arguments);
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::solve_command() {
  return {"solve", "Solve Ax = b, and say how far to trust x", "pendula solve \"[2 1; 1 3]\" \"[3 4]\"",
          lu::with_common_options(
              {lu::matrix_argument("A", "The matrix"),
               lu::matrix_argument("B", "A vector, or a right-hand side in each column (default A * ones)",
                                   false),
               {"--no-refine", "", "Leave out iterative refinement"},
               {"--transpose", "", "Solve with the transpose of A"},
               {"--no-pivot", "", "Never swap rows, and do not refine, to see what that costs"}}),
          lu::execute_solve};
}
