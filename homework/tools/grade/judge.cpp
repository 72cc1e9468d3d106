#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <lufac/textbook.hpp>

#include "homework/tools/grade/exam.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

constexpr int shown_digits = 6;

/// L for Lsolve, and U for Usolve.
Matrix triangle(const Case& test) {
  Matrix T = test.input.LU;
  const bool lower = test.routine == Routine::Lsolve;
  for (std::size_t j = 0; j < T.cols(); ++j) {
    for (std::size_t i = 0; i < T.rows(); ++i) {
      if (lower && i <= j) T(i, j) = i == j ? 1 : 0;
      if (!lower && i > j) T(i, j) = 0;
    }
  }
  return T;
}

std::vector<double> solution(const Case& test) {
  std::vector<double> x = test.b;
  if (test.routine == Routine::Lsolve) lufac::textbook::Lsolve(test.input.LU, test.input.p, std::span(x));
  if (test.routine == Routine::Usolve) lufac::textbook::Usolve(test.input.LU, std::span(x));
  return x;
}

std::string shown(Routine routine, const std::vector<Array>& results, double iflag) {
  const std::string first = literal(results[0].entries, shown_digits);
  if (routine != Routine::LUfac)
    return fmt::format("{} = {}, iflag = {}", routine == Routine::Lsolve ? 'c' : 'x', first, iflag);
  return fmt::format("A = {}, p = {}, iflag = {}", first, literal(results[1].entries, shown_digits), iflag);
}

std::string expectation(const Case& test, const Convention& convention, bool strict) {
  if (test.iflag != 0) return strict ? fmt::format("iflag = {}", test.iflag) : "a nonzero iflag";
  if (test.routine != Routine::LUfac) return shown(test.routine, {{column(solution(test))}}, 0);
  return shown(test.routine, convention.encode(factored(test.input.LU)), 0) +
         (test.topic == Topic::zero && !strict ? ", or a nonzero iflag" : "");
}

std::string why_not_returned(const Case& test, const Reply& reply) {
  const auto says = [&](std::string_view words) { return reply.message.find(words) != std::string::npos; };
  switch (reply.kind) {
    case Reply::Kind::missing:
      return "the routine is missing";
    case Reply::Kind::not_started:
      return "the program does not compile or start";
    case Reply::Kind::ended:
      return "it ends the program, by exit() or a crash";
    case Reply::Kind::out_of_time:
      return "it does not finish: an endless loop, or a wait for input";
    case Reply::Kind::too_much_output:
      return "it prints without end";
    default:
      break;
  }
  if (says("parse error") || says("SyntaxError") || says("IndentationError")) return "a syntax error";
  if (says("out of memory") || says("MemoryError")) return "it asks for too much memory";
  if (says("keyboard input") || says("EOFError")) return "it asks for keyboard input";
  if (says("too many outputs") || says("too many inputs") || says("must return") ||
      says("positional argument"))
    return "its arguments or results are not those of the assignment";
  if (says("undefined") || says("UnboundLocalError") || says("NameError"))
    return "a name has no value: it is misspelt, or a result is not set before the return";
  if (test.iflag != 0) return "it raises an error in place of setting the flag";
  if (test.topic == Topic::zero)
    return "it raises an error at a zero column, in place of skipping it or setting the flag";
  return "it raises an error on valid input";
}

std::string why_no_flag(const Case& test) {
  if (test.topic == Topic::not_finite) return "NaN and infinity are not flagged";
  if (test.topic == Topic::sizes)
    return test.input.LU.rows() != test.input.LU.cols() ? "a matrix that is not square is not flagged"
                                                        : "sizes that differ are not flagged";
  const Matrix& U = test.input.LU;
  if (U(0, 0) == 0) return "a zero at U(1,1) is not flagged: is the first row tested?";
  if (U(U.rows() - 1, U.rows() - 1) == 0) return "a zero at U(n,n) is not flagged: is the last row tested?";
  return "a zero inside U's diagonal is not flagged";
}

std::string why_small_pivot(const Factors& factors, std::size_t k) {
  // Before the division, the entries below the pivot were multiplier * pivot.
  const double pivot = factors.LU(k, k);
  bool largest_with_sign = true;
  for (std::size_t i = k + 1; i < factors.LU.rows(); ++i)
    largest_with_sign &= factors.LU(i, k) * pivot <= pivot;
  if (largest_with_sign) return "the pivot search compares without abs";
  if (factors.p[k] == k) return "no pivoting: the largest entry of the column is not swapped up";
  return "the pivot is not the largest entry of its column";
}

constexpr std::string_view tolerance_cause = "a tolerance stands in place of the test for an exact zero";

std::optional<std::string> why_wrong_factors(const Case& test, const Reply& reply,
                                             const Convention& convention) {
  const Matrix& A = test.input.LU;
  const Matrix& LU = reply.results[0].entries;
  if (LU.rows() != A.rows() || LU.cols() != A.cols())
    return "the factors are not returned in one matrix of A's size";
  if (!lufac::detail::all_finite(LU))
    return test.topic == Topic::zero ? "it divides by the pivot of a zero column"
                                     : "it divides by zero or overflows: is the pivot the largest entry?";
  const std::optional<Factors> factors = convention.decode(LU, reply.results[1]);
  if (!factors)
    return "p is not a swap record or a permutation of the rows: is the pivot's index counted from k?";
  if (!factors_fit(A, reply, convention)) {
    if (test.topic == Topic::tiny) return std::string(tolerance_cause);
    if (test.topic == Topic::zero) return "the elimination does not go on correctly after a zero column";
    if (test.needs_pivoting && factors->p == factored(A).p && factored(A).LU(0, 0) < 0)
      return "LU is not PA at a negative pivot: is it tested with > 0 in place of ~= 0?";
    if (test.needs_pivoting)
      return "LU is not PA once rows are swapped: p does not record the swaps that were made";
    if (factors->p != factored(A).p)
      return "it swaps rows that should stay: is the search in rows k to n, with its index counted from k?";
    return "LU is not A: the multipliers or the update of the rows are wrong";
  }
  if (const std::optional<std::size_t> k = step_with_small_pivot(factors->LU))
    return why_small_pivot(*factors, *k);
  return {};
}

std::optional<std::string> why_wrong_solution(const Case& test, const Reply& reply) {
  if (solution_fits(test, reply)) return {};
  const std::vector<double> got = reply.results[0].values();
  const std::vector<double> right = solution(test);
  if (got.size() != right.size() || !reply.results[0].is_vector())
    return "the result is not a vector of n entries";
  if (test.routine == Routine::Lsolve) {
    Case unswapped = test;
    for (std::size_t k = 0; k < got.size(); ++k) unswapped.input.p[k] = k;
    if (solution_fits(unswapped, reply)) return "the swaps in p are not applied to b";
    if (unswapped.input.p != test.input.p) return "the swaps are not applied to b as LUfac recorded them";
    if (got[0] == test.b[0] / test.input.LU(0, 0))
      return "it divides by the diagonal, which is U's: that of L is 1";
    return "the forward substitution is wrong";
  }
  if (test.topic == Topic::tiny) return std::string(tolerance_cause);
  const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-10 * std::abs(b); };
  if (std::equal(got.begin() + 1, got.end(), right.begin() + 1, close))
    return "x(1) alone is wrong: is U(1,1) ever used?";
  return "the back substitution is wrong";
}

std::optional<std::string> why_wrong(const Case& test, const Reply& reply, const Convention& convention,
                                     bool strict) {
  if (!reply.returned()) return why_not_returned(test, reply);
  if (test.iflag != 0) {
    if (reply.iflag == 0) return why_no_flag(test);
    if (strict && reply.iflag != test.iflag) return "the flag is set, but not to the value required";
    return {};
  }
  if (reply.iflag != 0) {
    if (test.topic == Topic::zero && !strict) return {};
    if (test.topic == Topic::zero) return "a singular matrix is flagged, which is Usolve's to report";
    return std::string(test.topic == Topic::tiny ? tolerance_cause : "the flag is set on valid input");
  }
  return test.routine == Routine::LUfac ? why_wrong_factors(test, reply, convention)
                                        : why_wrong_solution(test, reply);
}

}  // namespace

std::optional<std::size_t> step_with_small_pivot(const Matrix& LU) {
  for (std::size_t j = 0; j < LU.cols(); ++j) {
    for (std::size_t i = j + 1; i < LU.rows(); ++i) {
      if (std::abs(LU(i, j)) > 1 + 0x1p-50) return j;  // a product with 1 / pivot may round above 1
    }
  }
  return {};
}

bool factors_fit(const Matrix& A, const Reply& reply, const Convention& convention) {
  if (!reply.returned() || reply.results[0].entries.rows() != A.rows()) return false;
  const std::optional<Factors> factors = convention.decode(reply.results[0].entries, reply.results[1]);
  return factors && factor_ratio(A, factors->LU, factors->p) < ratio_limit;
}

bool solution_fits(const Case& test, const Reply& reply) {
  if (!reply.returned() || !reply.results[0].is_vector()) return false;
  const std::vector<double> x = reply.results[0].values();
  std::vector<double> b = test.b;
  if (x.size() != b.size()) return false;
  for (std::size_t k = 0; k < b.size() && test.routine == Routine::Lsolve; ++k)
    std::swap(b[k], b[test.input.p[k]]);
  return solve_ratio(triangle(test), column(x), column(b)) < ratio_limit;
}

std::optional<Fault> judge(const Case& test, const Reply& reply, const Convention& convention, bool strict) {
  const std::optional<std::string> cause = why_wrong(test, reply, convention, strict);
  if (!cause) return {};
  return Fault{*cause, expectation(test, convention, strict),
               reply.returned() ? shown(test.routine, reply.results, reply.iflag) : reply.message,
               test.iflag == 0};
}

}  // namespace homework::grading
