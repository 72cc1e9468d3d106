#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <lufac/lufac.hpp>

#include "homework/assignment/sections.hpp"

namespace homework::report {
namespace {

using Matrix = lufac::Matrix<double>;
using Swaps = std::vector<std::size_t>;
using Vector = std::vector<double>;

std::string from_one(Swaps p) {
  for (std::size_t& row : p) ++row;
  return fmt::format("({})", fmt::join(p, ", "));
}

void worked_example(Page& page) {
  const Matrix A{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
  Matrix LU = A;
  Swaps p;
  const Vector b{6, 15, 25};
  const int factor_flag = lufac::LUfac(LU, p).iflag();
  Vector c = b;
  const int lower_flag = lufac::Lsolve(LU, p, c).iflag();
  Vector x = c;
  const int upper_flag = lufac::Usolve(LU, x).iflag();

  const std::size_t n = A.rows();
  Matrix P(n, n);
  Matrix L(n, n);
  Matrix U(n, n);
  Swaps order(n);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; i < n; ++i) {
    std::swap(order[i], order[p[i]]);
    P(i, order[i]) = L(i, i) = 1;
    for (std::size_t j = 0; j < n; ++j) (j < i ? L : U)(i, j) = LU(i, j);
  }

  page.subsection("A worked example");
  page.display({"A =" + numbers(A), "b =" + column(b)});
  page.paragraph(fmt::format(
      "<code>LUfac</code> returns iflag {}, the swap record p = {} and the factors of PA = LU:", factor_flag,
      from_one(p)));
  page.display({"P =" + numbers(P), "L =" + numbers(L), "U =" + numbers(U)});
  page.paragraph(fmt::format(
      "<code>Lsolve</code> (iflag {}) solves L c = P b, and <code>Usolve</code> (iflag {}) solves U x = c:",
      lower_flag, upper_flag));
  page.display({"c =" + column(c), "x =" + column(x)});
}

void flag_table(Page& page) {
  Page::Rows rows;
  const auto add = [&](const char* routine, const std::string& input, lufac::Flag flag) {
    rows.push_back({fmt::format("<code>{}</code>", routine),
                    "<span style=\"white-space: nowrap\">" + input + "</span>", Page::number(flag.iflag()),
                    Page::escape(flag.message())});
  };
  const Matrix singular{{1, 2}, {3, 6}};
  Swaps swaps;
  for (const Matrix& A : {singular, Matrix{{1, 2, 3}, {4, 5, 6}}, Matrix{{1, NAN}, {3, 4}}}) {
    add("LUfac", "A =" + numbers(A), lufac::LUfac(Matrix(A), swaps));
  }

  const Matrix LU{{4, 2}, {0.5, 1}};
  const std::vector<std::pair<Swaps, Vector>> lower_cases{
      {{0, 1}, {1, 2, 3}}, {{0}, {1, 2}}, {{1, 0}, {1, 2}}, {{0, 1}, {1, INFINITY}}};
  for (const auto& [p, b] : lower_cases) {
    add("Lsolve", fmt::format("LU ={} p = {}, b ={}", numbers(LU), from_one(p), column(b)),
        lufac::Lsolve(LU, p, Vector(b)));
  }

  Matrix factored = singular;
  if (!lufac::LUfac(factored, swaps).ok()) throw NumericalFailure("LUfac failed on a finite square matrix");
  const std::vector<std::pair<Matrix, Vector>> upper_cases{
      {LU, {1, 2, 3}}, {Matrix{{0, 1}, {0, 1}}, {1, 2}}, {factored, {1, 2}}, {LU, {NAN, 2}}};
  for (const auto& [U, c] : upper_cases) {
    add("Usolve", fmt::format("LU ={} c ={}", numbers(U), column(c)), lufac::Usolve(U, Vector(c)));
  }

  page.subsection("The flags");
  page.paragraph(
      "Each line is a call made for this report. <code>LUfac</code> finishes on a singular matrix, as in the "
      "first "
      "line; it is <code>Usolve</code> that meets the zero in those factors, and returns j + 1 for a zero at "
      "U(j, j). "
      "A positive flag leaves the arguments unchanged. <code>pendula check</code> runs many more cases.");
  page.table({"Routine", "Input", "iflag", "Meaning"}, rows);
}

}  // namespace

void lu(Page& page) {
  page.section("Problem 2: LU factorization");
  page.paragraph(
      "<code>LUfac</code> is Gaussian elimination with partial pivoting. Step k finds the largest entry of "
      "column k on "
      "or below the diagonal, records its row in p(k), swaps it up, and subtracts multiples of it from the "
      "rows below; "
      "the multipliers, none larger than 1, take the place of the zeros. <code>Lsolve</code> applies the "
      "swaps to b "
      "and substitutes forwards, and <code>Usolve</code> substitutes backwards. The code is in "
      "<code>lufac/textbook.hpp</code>, and the flags in <code>lufac/lu.hpp</code>.");
  worked_example(page);
  flag_table(page);
}

}  // namespace homework::report
