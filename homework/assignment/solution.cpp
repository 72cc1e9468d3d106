#include "homework/assignment/solution.hpp"

#include <limits>

#include <fmt/format.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"

namespace homework::lu {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Below this, fewer than four digits of x are assured.
constexpr double small_rcond = 1e-12;
/// Above this, half the digits of the factors may be lost.
constexpr double large_growth = 1e8;
/// A stable elimination stays below this, and a refined solution far below.
constexpr double large_backward_error = 100 * epsilon;

}  // namespace

Solution solve(const lufac::Matrix<double>& A, const lufac::Matrix<double>& b, bool pivoting, bool refining) {
  if (A.rows() == A.cols() && b.rows() != A.rows()) return {lufac::Flag(lufac::Flag::Kind::size_mismatch)};
  lufac::Matrix<double> LU = A;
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

}  // namespace homework::lu
