#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <lufac/lu.hpp>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/tools/grade/convention.hpp"

namespace homework::lu {
namespace {

/// As the library stores them. A P that does not fit becomes rows out of range, for the library to flag.
grading::Factors library_factors(Matrix LU, const Matrix& P, const Arguments& arguments) {
  using Record = grading::Convention::Record;
  const bool permutation = arguments.given("--permutation");
  const std::vector<double> p = grading::Array{P}.values();
  grading::Convention convention{.base = arguments.given("--zero-based") ? 0U : 1U,
                                 .whole_rows = !arguments.given("--linpack")};
  for (const Record record : {Record::swaps, Record::short_swaps, Record::swaps_ending_in_zero}) {
    convention.record = permutation ? Record::permutation : record;
    if (!convention.swaps(p, LU.rows())) continue;
    if (std::optional<grading::Factors> factors = convention.decode(LU, {P})) return std::move(*factors);
  }
  convention.record = Record::permutation;
  if (P.cols() > 1) {
    print_note(fmt::format("P is {} x {}, but must be a vector", P.rows(), P.cols()));
  } else if (convention.base == 1 && std::count(p.begin(), p.end(), 0) > 0) {
    print_note("P holds a 0, but the program counts rows from 1; if P counts from 0, use --zero-based");
  } else if (!permutation && convention.swaps(p, LU.rows())) {
    print_note("if P is a permutation, as in A(P, :) = LU, use --permutation");
  }
  const bool is_short = !permutation && p.size() + 1 == LU.rows();
  return {std::move(LU),
          grading::Swaps(p.size() + (is_short ? 1 : 0), std::numeric_limits<std::size_t>::max())};
}

ExitCode execute_lsolve(const Arguments& arguments) {
  Inputs inputs(arguments, {"LU", "P", "B"});
  Matrix stored = inputs.matrix("LU", {"LU", "L"});
  const Matrix P = inputs.columns("P", {"p"});
  const auto [LU, p] = library_factors(std::move(stored), P, arguments);
  Matrix b = inputs.columns("B", {"b"});
  Report report = report_columns(lufac::Lsolve(LU, p, b), "c", b);
  if (report.flag.iflag() == 1 && report.flag.kind() != lufac::Flag::Kind::bad_pivots) {
    report.message +=
        fmt::format("{}; P has length {}{}", size_remark("LU", LU), P.rows() * P.cols(), size_remark("B", b));
  }
  return deliver(report, arguments);
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::lsolve_command() {
  return {"lsolve", "Solve Lc = Pb by forward substitution",
          "pendula lsolve lu.txt lu.txt \"[6 15 25]\" --save c.txt",
          lu::with_common_options(
              {lu::matrix_argument("LU", "The factors from lufac"),
               lu::matrix_argument("P", "The swap record from lufac, counted from 1, of n or n - 1 entries"),
               lu::matrix_argument("B", "A vector, or a right-hand side in each column"),
               {"--permutation", "", "P is a permutation: row k of PA is row P(k) of A"},
               {"--zero-based", "", "P counts rows from 0"},
               {"--linpack", "", "Step k swapped only the columns from k on"}}),
          lu::execute_lsolve};
}
