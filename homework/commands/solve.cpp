#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/io/reading/formats.hpp"
#include "homework/tools/grade/protocol.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::lu {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Below this, fewer than four digits of x are assured.
constexpr double small_rcond = 1e-12;
/// Above this, half the digits of the factors may be lost.
constexpr double large_growth = 1e8;
/// A stable elimination stays below this, and a refined solution far below.
constexpr double large_backward_error = 100 * epsilon;

struct Solution {
  lufac::Flag flag;
  Matrix x{};
  double backward_error = unknown;
  std::size_t refinement_steps = 0;
  double rcond = unknown;
  double growth = unknown;
  double log_abs_det = unknown;
  double det_sign = unknown;
  bool needs_swap = false;
};

Solution solve(const Matrix& A, const Matrix& b, bool pivoting, bool refining) {
  if (A.rows() == A.cols() && b.rows() != A.rows()) return {lufac::Flag(lufac::Flag::Kind::size_mismatch)};
  Matrix LU = A;
  std::vector<std::size_t> p;
  Solution s{pivoting ? lufac::LUfac(LU, p) : eliminate(LU, p, {.pivot = false}), b};
  s.needs_swap = s.flag.kind() == lufac::Flag::Kind::zero_pivot;
  if (!s.flag.ok()) return s;
  const lufac::Determinant<double> det = lufac::determinant(LU, p);
  s.log_abs_det = det.log_abs;
  s.det_sign = det.sign;
  s.growth = lufac::growth_factor(A, LU);
  s.rcond = lufac::estimate_condition(A, LU, p).rcond;

  s.flag = lufac::Lsolve(LU, p, s.x);
  if (s.flag.ok()) s.flag = lufac::Usolve(LU, s.x);
  if (!s.flag.ok()) return s;
  // The tolerance leaves a sound small example with the bits that lsolve and usolve give.
  const lufac::Refinement<double> refinement =
      lufac::refine(A, LU, p, b, s.x, {.tolerance = 4 * epsilon, .max_steps = refining ? 10U : 0U});
  s.backward_error = refinement.backward_error;
  s.refinement_steps = refinement.steps;
  return s;
}

std::vector<std::string> warnings_about(const Solution& s) {
  std::vector<std::string> warnings;
  if (!s.flag.ok()) return warnings;
  if (!(s.rcond >= small_rcond)) {
    const int digits = s.rcond > epsilon ? static_cast<int>(std::log10(s.rcond / epsilon)) : 0;
    warnings.push_back(fmt::format(
        "A is nearly singular or badly scaled (rcond = {:.2g}): x may have {}", s.rcond,
        digits == 0 ? "no correct digits"
                    : fmt::format("as few as {} correct digit{}", digits, digits > 1 ? "s" : "")));
  }
  const double error = s.backward_error;
  if (!(error <= large_backward_error)) {
    warnings.push_back(
        fmt::format("the residual is large (backward error {:.2g}): x does not solve the system to "
                    "working precision",
                    error));
  }
  if (s.growth > large_growth) {
    warnings.push_back(
        fmt::format("the entries grew by a factor of {:.2g} in the elimination, so rcond and the "
                    "determinant may be inaccurate",
                    s.growth));
  }
  return warnings;
}

std::string diagnostics_text(const Solution& s) {
  std::string text;
  if (s.flag.ok()) text = fmt::format("backward error  {:.2g}", s.backward_error);
  if (s.refinement_steps > 0) text += fmt::format(" (steps of iterative refinement: {})", s.refinement_steps);
  if (s.flag.ok()) text += '\n';
  if (std::isnan(s.growth)) return text;
  text += fmt::format("rcond           {:.3g} (condition number about {:.3g} in the 1-norm)\n", s.rcond,
                      1 / s.rcond);
  text += fmt::format("growth factor   {:.4g}\nlog|det|        {:.13g}", s.growth, s.log_abs_det);
  const double det = s.det_sign * std::exp(s.log_abs_det);
  return text + (std::isnormal(det) || s.det_sign == 0 ? fmt::format(" (det = {:.12g})\n", det)
                                                       : fmt::format(" (sign {:+})\n", s.det_sign));
}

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
