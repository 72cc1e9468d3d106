#include "homework/tools/grade/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

constexpr int shown_digits = 6;

std::string shown(const Signature& signature, const std::vector<Array>& results, double iflag) {
  std::vector<std::string> items = signature.arrays();
  for (std::size_t k = 0; k < items.size(); ++k)
    items[k] += " = " + literal(results[k].entries, shown_digits);
  if (signature.has_flag()) items.push_back(fmt::format("iflag = {}", iflag));
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string expectation(const Examinee& student, const Case& test) {
  const std::string flag = student.signature.has_flag() ? "a nonzero iflag" : "an error";
  if (test.iflag != 0)
    return student.strict && student.signature.has_flag() ? fmt::format("iflag = {}", test.iflag) : flag;
  return shown(student.signature, student.expected(test), 0) +
         (test.topic == Topic::zero && !student.strict ? ", or " + flag : "");
}

bool agree(const std::vector<double>& got, const std::vector<double>& right) {
  return std::ranges::equal(got, right,
                            [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); });
}

bool agree(const Matrix& got, const Matrix& right) {
  return agree(Array{got}.values(), Array{right}.values());
}

bool has_tiny_pivot(const Case& test) {
  const Matrix U = test.routine == Routine::LUfac ? factored(test.input.LU).LU : test.input.LU;
  for (std::size_t k = 0; k < U.rows() && test.topic == Topic::tiny; ++k) {
    if (std::abs(U(k, k)) < 1e-6) return true;
  }
  return false;
}

constexpr const char* tolerance_cause =
    "a tiny pivot is taken for zero, as by a tolerance, but only an exact zero is singular";

constexpr const char* other_call_cause = "its arguments or results are not those of the assignment";

std::string why_not_returned(const Examinee& student, const Case& test, const Reply& reply) {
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
  if (says("parse error") || says("SyntaxError") || says("IndentationError") || says("TabError"))
    return "a syntax error";
  if (says("out of memory") || says("MemoryError")) return "it asks for too much memory";
  if (says("keyboard input") || says("EOFError")) return "it asks for keyboard input";
  if (says("too many outputs") || says("too many inputs") || says("must return") || says("must take"))
    return other_call_cause;
  if (!student.signature.has_flag() && has_tiny_pivot(test)) return tolerance_cause;
  if (says("' undefined") || says("undefined in return list") || says("UnboundLocalError") ||
      says("NameError"))
    return "a name has no value: it is misspelt, or a result is not set before the return";
  if (test.iflag != 0) return "it raises an error in place of setting the flag";
  if (test.topic == Topic::zero)
    return "it raises an error at a zero column, in place of skipping it or setting the flag";
  return test.input.LU.rows() == 1 ? "it raises an error when n = 1" : "it raises an error on valid input";
}

/// Tries a zero at each place of the diagonal.
std::string which_zeros_pass(const Examinee& student) {
  std::string flagged;
  for (std::size_t k = 0; k < 4; ++k) {
    Case test = solve_case(Routine::Usolve, {{2, 1, 1, 1}, {0, 3, 1, 1}, {0, 0, 4, 1}, {0, 0, 0, 5}});
    test.input.LU(k, k) = 0;
    flagged += student.flags(student.ask(test)) ? '+' : '-';
  }
  if (flagged == "----") return "no zero on U's diagonal is flagged";
  if (flagged == "-+++") return "a zero at U(1,1) is not flagged, though those in the other rows are";
  if (flagged == "+++-") return "a zero in the last row, at U(n,n), is not flagged, though the others are";
  if (flagged == "---+") return "a zero on the diagonal is flagged only in the last row, at U(n,n)";
  if (flagged == "+---") return "a zero on the diagonal is flagged only in the first row, at U(1,1)";
  return "some zeros on U's diagonal are not flagged";
}

std::string why_no_flag(const Examinee& student, const Case& test) {
  if (test.topic == Topic::not_finite) return "NaN and infinity are not flagged";
  if (test.topic != Topic::sizes) return which_zeros_pass(student);
  return test.input.LU.rows() != test.input.LU.cols() ? "a matrix that is not square is not flagged"
                                                      : "sizes that differ are not flagged";
}

/// Whether step 2, which needs no swap, takes row 1: the place of its pivot among the rows from 2 on.
bool counts_pivot_from_k(const Examinee& student) {
  const Matrix A = telling_matrices()[0];
  const Reply reply = student.ask({Routine::LUfac, Topic::valid, {A, {}}});
  const std::optional<Array> p = reply.returned() ? student.packed(A, reply).p : std::nullopt;
  if (!p) return false;
  const std::vector<double> entries = p->values();
  const std::optional<Swaps> swaps = student.convention.swaps(entries, A.rows());
  if (swaps) return (*swaps)[0] != 0 && (*swaps)[0] != 2;
  return p->is_vector() && entries.size() > 1 && entries[0] == entries[1];
}

/// For factors that can be read, but whose product is not PA.
std::string why_not_PA(const Examinee& student, const Case& test, const Reply& reply, const Factors& got) {
  const Matrix& A = test.input.LU;
  const Factors right = factored(A);
  const bool swaps = right.swaps_rows();
  if (test.topic == Topic::zero) return "the elimination does not go on correctly after a zero column";
  if (has_tiny_pivot(test)) return tolerance_cause;
  if (agree(student.packed(A, reply).LU, right.LU))
    return "the factors are right, but p does not record the swaps that were made";
  if (got.p == right.p && agree(triangle(Routine::Usolve, got.LU), triangle(Routine::Usolve, right.LU))) {
    Examinee other = student;
    other.convention.whole_rows = !other.convention.whole_rows;
    if (other.fits(test, reply)) return "a swap of rows leaves the earlier multipliers in L where they were";
    other.convention = student.convention;
    other.convention.negated = !other.convention.negated;
    return other.fits(test, reply) ? "the multipliers in L have the wrong sign"
                                   : "U is right, but the multipliers in L are not";
  }
  Case mirrored = test;
  for (double& entry : std::span(mirrored.input.LU.data(), A.rows() * A.cols())) entry = -entry;
  if (right.LU(0, 0) < 0 && student.fits(mirrored, student.ask(mirrored)))
    return "LU is not PA at a negative pivot, though it is for -A";
  if (swaps) return "LU is not PA when rows must be swapped";
  return got.p != right.p ? "it swaps rows that should stay" : "LU is not A, even where no swap is needed";
}

bool fits_in_another_order(Examinee student, const Case& test, const Reply& reply) {
  const std::vector<std::string> given = student.signature.arrays();
  std::vector<std::string>& order = student.signature.results = given;
  while (std::next_permutation(order.begin(), order.end()), order != given) {
    for (const Convention& convention : conventions(Convention::Shape::flat)) {
      student.convention = convention;
      if (student.fits(test, reply)) return true;
    }
  }
  return false;
}

std::string why_wrong_factors(const Examinee& student, const Case& test, const Reply& reply) {
  const Packed found = student.packed(test.input.LU, reply);
  const bool finite =
      std::ranges::all_of(reply.results, [](auto& one) { return lufac::detail::all_finite(one.entries); });
  if (!finite && test.topic == Topic::zero) return "it divides by the pivot of a zero column";
  const bool fits = student.fits(test, reply);
  if (fits || !finite) {
    std::string rule = student.signature.has_swaps() ? wrong_pivot_rule(student) : "";
    if (!rule.empty()) return rule;
    return fits ? "the pivot is not the largest entry of its column" : "the factors hold NaN or infinity";
  }
  if (!found.flaw.empty() && fits_in_another_order(student, test, reply)) return other_call_cause;
  if (test.topic == Topic::valid && counts_pivot_from_k(student))
    return "the pivot's row is an index counted from k, and not from the first row";
  if (!found.flaw.empty()) return has_tiny_pivot(test) ? tolerance_cause : found.flaw;
  const std::optional<Factors> factors = student.factors(test.input.LU, reply);
  return factors ? why_not_PA(student, test, reply, *factors)
                 : "p is not a swap record or a permutation of the rows";
}

/// Most faults look alike when n = 2, so they are told apart on a larger system that needs no swap.
std::string why_wrong_substitution(const Examinee& student, Routine routine) {
  const Case test = solve_case(routine, {{9, 2, 1, 3}, {2, 8, 3, 1}, {1, 3, 7, 2}, {4, 1, 2, 10}});
  const Reply reply = student.ask(test);
  std::vector<double> got = reply.returned() ? student.solution(test, reply) : std::vector<double>();
  const Matrix& LU = test.input.LU;
  Matrix T = triangle(routine, LU);
  for (std::size_t k = 0; k < T.rows(); ++k) T(k, k) = routine == Routine::Lsolve ? LU(k, k) : 1;
  const bool other_diagonal =
      got.size() == T.rows() && solve_ratio(T, column(got), column(test.b)) < ratio_limit;
  if (routine == Routine::Lsolve)
    return other_diagonal ? "it divides by the diagonal, which is U's: that of L is 1"
                          : "the forward substitution is wrong";
  if (other_diagonal) return "it never divides by U's diagonal";
  const std::vector<double> right = test.solution();
  if (got.size() == right.size() && !agree(got, right)) {
    const double first = std::exchange(got[0], right[0]);
    if (agree(got, right))
      return agree(std::vector{first}, {right[0] * LU(0, 0)})
                 ? "x(1) alone is not divided by its pivot: is U(1,1) ever used?"
                 : "x(1) alone is wrong";
  }
  return "the back substitution is wrong";
}

std::string why_wrong_solution(const Examinee& student, const Case& test, const Reply& reply) {
  if (student.solution(test, reply).size() != test.b.size()) return "the result is not a vector of n entries";
  if (test.routine == Routine::Usolve && has_tiny_pivot(test)) return tolerance_cause;
  if (test.routine == Routine::Lsolve && !student.signature.has("L") && test.b.size() > 1) {
    // It may be a routine for the whole solve.
    const Case rest{Routine::Usolve, Topic::valid, test.input, test.solution()};
    if (agree(student.solution(test, reply), rest.solution())) return other_call_cause;
  }
  Case unswapped = test;
  std::iota(unswapped.input.p.begin(), unswapped.input.p.end(), 0);
  if (test.routine == Routine::Lsolve && student.signature.has_swaps() && unswapped.input.p != test.input.p) {
    if (student.fits(unswapped, reply)) return "the swaps in p are not applied to b";
    if (student.fits(unswapped, student.ask(unswapped)))
      return "the swaps are not applied to b as LUfac recorded them";
  }
  return why_wrong_substitution(student, test.routine);
}

std::string why_wrong(const Examinee& student, const Case& test, const Reply& reply) {
  if (!reply.returned()) return why_not_returned(student, test, reply);
  if (test.iflag != 0)
    return student.flags(reply) ? "the flag is set, but not to the value required"
                                : why_no_flag(student, test);
  if (student.flags(reply)) {
    if (test.topic == Topic::zero) return "a singular matrix is flagged, which is Usolve's to report";
    if (has_tiny_pivot(test)) return tolerance_cause;
    return student.signature.has_flag() ? "the flag is set on valid input"
                                        : "it returns nothing on valid input";
  }
  return test.routine == Routine::LUfac ? why_wrong_factors(student, test, reply)
                                        : why_wrong_solution(student, test, reply);
}

}  // namespace

Fault diagnose(const Examinee& student, const Case& test, const Reply& reply) {
  const std::string cause = why_wrong(student, test, reply);
  return {cause, expectation(student, test),
          reply.returned() ? shown(student.signature, reply.results, reply.iflag) : reply.message,
          test.iflag == 0, cause == other_call_cause && test.topic == Topic::valid};
}

}  // namespace homework::grading
