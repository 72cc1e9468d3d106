#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/assignment/formulas.hpp"
#include "homework/assignment/report.hpp"
#include "homework/io/output/matrix_text.hpp"

namespace homework::assignment {
namespace {

using Matrix = lufac::Matrix<double>;
using Swaps = std::vector<std::size_t>;
using Vector = std::vector<double>;

std::string from_one(Swaps p) {
  for (std::size_t& row : p) ++row;
  return fmt::format("({})", fmt::join(p, ", "));
}

/// In MATLAB's notation, which keeps a table's rows low.
std::string literal(const Matrix& A) {
  return '[' + matrix_text(A, " ", ";", [](double x) { return typeset(x, 6); }) + ']';
}

std::vector<Fields> flag_calls() {
  std::vector<Fields> calls;
  const auto add = [&](std::string call, lufac::Flag flag) {
    calls.push_back(
        {{"call", std::move(call)}, {"iflag", typeset(flag.iflag())}, {"meaning", flag.message()}});
  };
  Swaps swaps;
  for (const Matrix& A : {Matrix{{1, 2}, {3, 6}}, Matrix{{1, 2, 3}, {4, 5, 6}}, Matrix{{1, NAN}, {3, 4}}}) {
    add(fmt::format("LUfac({})", literal(A)), lufac::LUfac(Matrix(A), swaps));
  }
  const Matrix LU{{4, 2}, {0.5, 1}};
  for (const auto& [p, b] :
       std::vector<std::pair<Swaps, Vector>>{{{0, 1}, {1, 2, 3}}, {{0}, {1, 2}}, {{1, 0}, {1, 2}}}) {
    add(fmt::format("Lsolve({}, {}, {})", literal(LU), from_one(p), column_formula(b)),
        lufac::Lsolve(LU, p, Vector(b)));
  }
  for (const auto& [U, c] : std::vector<std::pair<Matrix, Vector>>{
           {LU, {1, 2, 3}}, {Matrix{{0, 1}, {0, 1}}, {1, 2}}, {Matrix{{3, 6}, {0, 0}}, {1, 2}}}) {
    add(fmt::format("Usolve({}, {})", literal(U), column_formula(c)), lufac::Usolve(U, Vector(c)));
  }
  return calls;
}

}  // namespace

Fields lu_fields() {
  const Matrix A{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
  const Vector b{6, 15, 25};
  Matrix LU = A;
  Swaps p;
  const int factor_flag = lufac::LUfac(LU, p).iflag();
  Vector c = b;
  const int lower_flag = lufac::Lsolve(LU, p, c).iflag();
  Vector x = c;
  const int upper_flag = lufac::Usolve(LU, x).iflag();
  const lu::Factors factors(LU, p);
  return {
      {"A", matrix_formula(A)},         {"b", column_formula(b)},         {"p", from_one(p)},
      {"P", matrix_formula(factors.P)}, {"L", matrix_formula(factors.L)}, {"U", matrix_formula(factors.U)},
      {"c", column_formula(c)},         {"x", column_formula(x)},         {"factor_flag", factor_flag},
      {"lower_flag", lower_flag},       {"upper_flag", upper_flag},       {"calls", flag_calls()}};
}

}  // namespace homework::assignment
