// Tells which rule a submission follows for its pivots, by replaying the usual wrong ones beside it.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "homework/tools/grade/diagnosis.hpp"

namespace homework::grading {
namespace {

/// The pivot's row at step k. `A` is the given matrix with the swaps so far, and `W` is partly eliminated.
using PivotRule = std::size_t (*)(const Matrix& A, const Matrix& W, std::size_t k);

template <class Merit>
std::size_t best_row(std::size_t first, std::size_t end, Merit merit) {
  std::size_t best = first;
  for (std::size_t i = first + 1; i < end; ++i) best = merit(i) > merit(best) ? i : best;
  return best;
}

double row_size(const Matrix& A, std::size_t i) {
  double size = 0;
  for (std::size_t j = 0; j < A.cols(); ++j) size = std::max(size, std::abs(A(i, j)));
  return size;
}

using M = const Matrix&;
const std::array<std::pair<PivotRule, const char*>, 7> wrong_rules{
    {{[](M, M, std::size_t k) { return k; },
      "no pivoting: the largest entry of the column is not swapped up"},
     {[](M, M W, std::size_t k) { return best_row(k, W.rows(), [&](auto i) { return W(i, k) != 0; }); },
      "rows are swapped only when the pivot is zero, and not to bring the largest entry up"},
     {[](M, M W, std::size_t k) { return best_row(k, W.rows(), [&](auto i) { return W(i, k); }); },
      "the pivot search compares without abs"},
     {[](M, M W, std::size_t k) {
        return best_row(k, W.rows() - 1, [&](auto i) { return std::abs(W(i, k)); });
      },
      "the pivot search leaves out the last row"},
     {[](M, M W, std::size_t k) {
        return best_row(k, W.rows(), [&](auto i) { return std::abs(W(i, k)) > std::abs(W(k, k)) ? i : 0; });
      },
      "the pivot search compares each entry with the diagonal's, and not with the largest so far"},
     {[](M A, M, std::size_t k) { return best_row(k, A.rows(), [&](auto i) { return std::abs(A(i, k)); }); },
      "the pivot is sought in the given matrix, and not in the partly eliminated one"},
     {[](M A, M W, std::size_t k) {
        return best_row(k, W.rows(), [&](auto i) { return std::abs(W(i, k)) / row_size(A, i); });
      },
      "it uses scaled pivoting, so the pivot is not the largest entry of its column"}}};

/// Nothing if the rule leads to a zero pivot.
std::optional<Swaps> swaps_under(PivotRule rule, Matrix A) {
  Matrix W = A;
  Swaps p(A.rows());
  for (std::size_t k = 0; k < p.size(); ++k) {
    p[k] = rule(A, W, k);
    for (std::size_t j = 0; j < p.size(); ++j) {
      std::swap(A(k, j), A(p[k], j));
      std::swap(W(k, j), W(p[k], j));
    }
    if (W(k, k) == 0) return {};
    for (std::size_t i = k + 1; i < p.size(); ++i) {
      for (std::size_t j = k + 1; j < p.size(); ++j) W(i, j) -= W(i, k) / W(k, k) * W(k, j);
    }
  }
  return p;
}

}  // namespace

std::string wrong_pivot_rule(const Examinee& student) {
  std::vector<std::pair<Matrix, std::optional<Swaps>>> seen;
  for (const Matrix& A : {Matrix{{1, 3}, {4, 2}}, Matrix{{0, 1}, {1, 1}}, Matrix{{1, 3}, {-4, 2}},
                          Matrix{{-4, 2}, {1, 3}}, Matrix{{3, 100}, {2, 1}},
                          Matrix{{1, 2, 7}, {8, 3, 1}, {4, 9, 2}}, Matrix{{8, 9, 1}, {7, 8, 5}, {1, 4, 3}}}) {
    const Case test{Routine::LUfac, Topic::valid, {A, {}}};
    const Reply reply = student.ask(test);
    const std::optional<Factors> factors =
        student.fits(test, reply) ? student.factors(A, reply) : std::nullopt;
    seen.emplace_back(A, factors ? std::optional(factors->p) : std::nullopt);
  }
  for (const auto& wrong : wrong_rules) {
    if (std::ranges::all_of(seen,
                            [&](auto& one) { return swaps_under(wrong.first, one.first) == one.second; }))
      return wrong.second;
  }
  return {};
}

}  // namespace homework::grading
