#include "homework/tools/grade/examinee.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

/// Whether T is triangular, but for the rounding errors that subtracting whole rows leaves in a column of U.
bool is_triangular(const Matrix& T, bool lower) {
  for (std::size_t j = 0; j < T.cols(); ++j) {
    double size = 0;
    for (std::size_t i = 0; i <= j && !lower; ++i) size += std::abs(T(i, j));
    for (std::size_t i = 0; i < T.rows(); ++i) {
      if ((lower ? i < j : i > j) && std::abs(T(i, j)) > ratio_limit * 0x1p-52 * size) return false;
    }
  }
  return true;
}

bool has_unit_diagonal(const Matrix& T) {
  for (std::size_t k = 0; k < T.rows(); ++k) {
    if (std::abs(T(k, k) - 1) > 0x1p-50) return false;
  }
  return true;
}

Packed pack(const Matrix& L, const Matrix& U) {
  if (!is_triangular(L, true)) return {.flaw = "L is not lower triangular"};
  if (!is_triangular(U, false)) return {.flaw = "U is not upper triangular"};
  // Crout's factors have the ones in U, and the pivots in L.
  if (!has_unit_diagonal(L) && !has_unit_diagonal(U)) return {.flaw = "the diagonal of L does not hold ones"};
  Matrix LU = U;
  for (std::size_t j = 0; j < U.cols(); ++j) {
    for (std::size_t i = 0; i < U.rows(); ++i)
      LU(i, j) = i <= j ? L(i, i) * U(i, j) : L(i, j) == 0 ? 0 : L(i, j) / L(j, j);
  }
  return {LU};
}

/// A vector in the order of the pivots, from the order of A's rows, or back into it.
std::vector<double> reordered(std::vector<double> b, const Swaps& p, bool back) {
  for (std::size_t step = 0; step < p.size() && p.size() == b.size(); ++step) {
    const std::size_t k = back ? p.size() - 1 - step : step;
    std::swap(b[k], b[p[k]]);
  }
  return b;
}

}  // namespace

Matrix triangle(Routine routine, Matrix LU) {
  const bool lower = routine == Routine::Lsolve;
  for (std::size_t j = 0; j < LU.cols(); ++j) {
    for (std::size_t i = 0; i < LU.rows(); ++i) {
      if (lower ? i <= j : i > j) LU(i, j) = i == j ? 1 : 0;
    }
  }
  return LU;
}

std::optional<std::size_t> step_with_small_pivot(const Matrix& LU) {
  for (std::size_t j = 0; j < LU.cols(); ++j) {
    for (std::size_t i = j + 1; i < LU.rows(); ++i) {
      if (std::abs(LU(i, j)) > 1 + 0x1p-50) return j;  // a product with 1 / pivot may round above 1
    }
  }
  return {};
}

Call Examinee::call_for(const Case& test) const {
  const Matrix& LU = test.input.LU;
  Swaps p = test.input.p;
  std::vector<double> b = test.b;
  if (p.empty() || !signature.has_swaps()) {
    if (test.routine == Routine::Lsolve) b = reordered(b, p, false);
    p.resize(LU.rows());
    std::iota(p.begin(), p.end(), 0);
  }
  if (test.routine == Routine::Usolve && convention.c_stays) b = reordered(b, p, true);
  const bool encoded =
      LU.rows() == p.size() && LU.cols() == p.size() &&
      (test.routine == Routine::Lsolve || (test.routine == Routine::Usolve && signature.has_swaps()));
  const std::vector<Array> stored = convention.encode({encoded ? LU : Matrix(p.size(), p.size()), p});

  Call call{test.routine, {}};
  for (const std::string& name : signature.arguments) {
    call.arguments.push_back(name == "A" || name == "LU"  ? (encoded ? stored[0] : Array{LU})
                             : name == "L" || name == "U" ? Array{triangle(test.routine, LU)}
                             : name == "p" || name == "P" ? stored[1]
                             : name == "n" ? Array{column({static_cast<double>(LU.rows())}), true}
                                           : Array{column(b), true});
  }
  return call;
}

std::vector<Array> Examinee::expected(const Case& test) const {
  if (test.routine != Routine::LUfac) {
    const bool stays = test.routine == Routine::Lsolve && signature.has_swaps() && convention.c_stays;
    return {{column(stays ? reordered(test.solution(), test.input.p, true) : test.solution())}};
  }
  const Factors right = factored(test.input.LU);
  const std::vector<Array> stored = convention.encode(right);
  std::vector<Array> results;
  for (const std::string& name : signature.arrays()) {
    results.push_back(name == "L"   ? Array{triangle(Routine::Lsolve, right.LU)}
                      : name == "U" ? Array{triangle(Routine::Usolve, right.LU)}
                                    : stored[name == "p" || name == "P" ? 1 : 0]);
  }
  return results;
}

bool Examinee::flags(const Reply& reply) const {
  if (signature.has_flag()) return reply.returned() && reply.iflag != 0;
  if (!reply.returned()) return reply.kind == Reply::Kind::error;
  return std::ranges::all_of(reply.results, [](const Array& one) { return one.values().empty(); });
}

Packed Examinee::packed(const Matrix& A, const Reply& reply) const {
  const std::vector<std::string> names = signature.arrays();
  Matrix L;
  Matrix U;
  std::optional<Array> p;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const Matrix& M = reply.results[k].entries;
    if (names[k] == "p" || names[k] == "P") {
      p = reply.results[k];
    } else if (M.rows() != A.rows() || M.cols() != A.cols()) {
      return {.flaw = "the result " + names[k] + " does not have the size of A"};
    } else {
      (names[k] == "L" ? L : U) = M;
    }
  }
  Packed found = signature.has("L") ? pack(L, U) : Packed{U};
  found.p = p;
  return found;
}

std::vector<double> Examinee::solution(const Case& test, const Reply& reply) const {
  if (!reply.results[0].is_vector()) return {};
  const bool stays = test.routine == Routine::Lsolve && signature.has_swaps() && convention.c_stays;
  return stays ? reordered(reply.results[0].values(), test.input.p, false) : reply.results[0].values();
}

std::optional<Factors> Examinee::factors(const Matrix& A, const Reply& reply) const {
  if (!reply.returned()) return {};
  const Packed found = packed(A, reply);
  if (!found.flaw.empty()) return {};
  if (found.p) return convention.decode(found.LU, *found.p);
  Swaps none(A.rows());
  std::iota(none.begin(), none.end(), 0);
  return Factors{found.LU, none};
}

bool Examinee::fits(const Case& test, const Reply& reply) const {
  if (!reply.returned()) return false;
  if (test.routine == Routine::LUfac) {
    const std::optional<Factors> found = factors(test.input.LU, reply);
    return found && factor_ratio(test.input.LU, found->LU, found->p) < ratio_limit;
  }
  const std::vector<double> x = solution(test, reply);
  const std::vector<double> b =
      test.routine == Routine::Lsolve ? reordered(test.b, test.input.p, false) : test.b;
  return x.size() == b.size() &&
         solve_ratio(triangle(test.routine, test.input.LU), column(x), column(b)) < ratio_limit;
}

bool Examinee::is_right(const Case& test, const Reply& reply) const {
  const bool exactly = strict && signature.has_flag();
  if (test.iflag != 0) return flags(reply) && (!exactly || reply.iflag == test.iflag);
  if (flags(reply)) return test.topic == Topic::zero && !strict;
  if (!fits(test, reply)) return false;
  const std::optional<Factors> found =
      test.routine == Routine::LUfac ? factors(test.input.LU, reply) : std::nullopt;
  return !found || !step_with_small_pivot(found->LU);
}

}  // namespace homework::grading
