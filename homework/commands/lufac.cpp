#include <cstdio>

#include <fmt/format.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::lu {
namespace {

Matrix as_row_from_1(const std::vector<std::size_t>& indices) {
  Matrix row(1, indices.size());
  for (std::size_t k = 0; k < indices.size(); ++k) row(0, k) = static_cast<double>(indices[k] + 1);
  return row;
}

/// What it cost to leave out the pivoting.
std::string compare_with_pivoting(const Matrix& A, const Matrix& LU, const std::vector<std::size_t>& p) {
  const auto describe = [&](const Matrix& factors, const std::vector<std::size_t>& swaps) {
    const double error = grading::factor_ratio(A, factors, swaps) * static_cast<double>(A.rows()) * 0x1p-53;
    return fmt::format("growth {:.3g}, |PA - LU| / |A| = {:.3g}", lufac::growth_factor(A, factors), error);
  };
  Matrix pivoted = A;
  std::vector<std::size_t> swaps;
  const lufac::Flag flag = lufac::LUfac(pivoted, swaps);
  std::string text = fmt::format("without pivoting: {}\nwith pivoting:    {}\n", describe(LU, p),
                                 flag.ok() ? describe(pivoted, swaps) : flag.message());
  if (!(grading::factor_ratio(A, LU, p) < grading::ratio_limit)) {
    text +=
        "warning: without pivoting, a small pivot has spoilt the factors: LU is not A to working precision\n";
  }
  return text;
}

ExitCode execute_lufac(const Arguments& arguments) {
  Matrix LU = Inputs(arguments, {"A"}).matrix("A", {"A"});
  const bool tracing = arguments.given("--trace");
  const bool pivoting = !arguments.given("--no-pivot");
  if (tracing && LU.rows() == LU.cols() && LU.rows() > 100)
    refuse("--trace is limited to 100 x 100{}", size_remark("A", LU));
  const Matrix A = pivoting ? Matrix() : LU;
  std::vector<std::size_t> p;
  std::string story;
  Report report{.flag = tracing || !pivoting ? eliminate(LU, p, {pivoting, tracing ? &story : nullptr})
                                             : lufac::LUfac(LU, p)};

  const Matrix swaps = as_row_from_1(p);
  std::vector<std::size_t> p_from_1 = p;
  for (std::size_t& row : p_from_1) ++row;
  report.json = {{"lu", MatrixValue{&LU, false}}, {"p", p_from_1}};
  if (report.flag.iflag() > 0) report.json = {{"lu", {}}, {"p", {}}};
  if (report.flag.ok()) {
    if (tracing) story += display_factors(LU, p);
    if (!pivoting) story += compare_with_pivoting(A, LU, p);
    report.text = display_result("LU", LU, 10) + display_result("p (step k swapped rows k and p(k))", swaps) +
                  display_result("row order of PA", as_row_from_1(row_order(p)));
    report.variables = {{"LU", &LU}, {"p", &swaps}};
    if (const lufac::Flag diagonal = lufac::detail::check_diagonal(LU); !diagonal.ok()) {
      print_note(fmt::format("{}; usolve will return iflag {}", diagonal.message(), diagonal.iflag()));
    }
  } else if (report.flag.kind() == lufac::Flag::Kind::zero_pivot) {
    report.message = needs_a_swap(report.flag);
  } else if (report.flag.kind() == lufac::Flag::Kind::not_square) {
    report.message = report.flag.message() + size_remark("A", LU);
  }
  std::fputs(story.c_str(), arguments.given("--json") ? stderr : stdout);
  return deliver(report, arguments);
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::lufac_command() {
  return {"lufac", "Factor PA = LU by Gaussian elimination with partial pivoting",
          "pendula lufac \"[1 2 3; 4 5 6; 7 8 10]\" --trace --save lu.txt",
          lu::with_common_options({lu::matrix_argument("A", "The matrix"),
                                   {"--trace", "", "Show each pivot, swap and elimination, then P, L and U"},
                                   {"--no-pivot", "", "Never swap rows, and show what that costs"}}),
          lu::execute_lufac};
}
