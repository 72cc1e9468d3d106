#include "homework/assignment/elimination.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <lufac/detail/checks.hpp>

#include "homework/io/output/matrix_text.hpp"

namespace homework::lu {
namespace {

using Matrix = lufac::Matrix<double>;
using lufac::Flag;

constexpr int trace_digits = 8;

/// The matrix as on paper: zeros where the first `steps` columns now hold multipliers.
Matrix without_multipliers(Matrix A, std::size_t steps) {
  for (std::size_t j = 0; j < steps; ++j) {
    for (std::size_t i = j + 1; i < A.rows(); ++i) A(i, j) = 0;
  }
  return A;
}

std::size_t largest_in_column(const Matrix& A, std::size_t k) {
  std::size_t largest = k;
  for (std::size_t i = k + 1; i < A.rows(); ++i) {
    if (std::abs(A(i, k)) > std::abs(A(largest, k))) largest = i;
  }
  return largest;
}

std::string tell_pivot(const Matrix& A, std::size_t k, std::size_t row, bool pivoting) {
  if (!pivoting) return fmt::format("  pivot {:.8g}, taken from the diagonal as it stands\n", A(k, k));
  return fmt::format("  pivot {:.8g} in row {}, the largest in column {} from row {} down\n  {}\n", A(row, k),
                     row + 1, k + 1, k + 1,
                     row == k ? "no swap" : fmt::format("swap rows {} and {}", k + 1, row + 1));
}

std::string tell_elimination(const Matrix& A, std::size_t k) {
  std::string text;
  for (std::size_t i = k + 1; i < A.rows(); ++i) {
    text += fmt::format("  row {0} <- row {0} - ({1:.8g}) * row {2}\n", i + 1, A(i, k) + 0.0, k + 1);
  }
  return text + display("A", without_multipliers(A, k + 1), trace_digits);
}

}  // namespace

Flag eliminate(Matrix& A, std::vector<std::size_t>& p, const EliminationOptions& options) {
  const std::size_t n = A.rows();
  if (A.cols() != n) return Flag(Flag::Kind::not_square);
  p.resize(n);
  std::iota(p.begin(), p.end(), 0);
  if (!lufac::detail::all_finite(A)) return Flag(Flag::Kind::non_finite);
  const auto tell = [&](const auto& story) {
    if (options.trace != nullptr) *options.trace += story();
  };

  tell([&] { return display("A", A, trace_digits); });
  for (std::size_t k = 0; k + 1 < n; ++k) {
    tell([&] { return fmt::format("\nStep {}\n", k + 1); });
    const std::size_t largest = largest_in_column(A, k);
    if (A(largest, k) == 0) {
      tell([] { return "  the column is zero from the diagonal down: nothing to eliminate\n"; });
      if (options.after_step) options.after_step(A);
      continue;
    }
    if (options.pivot) p[k] = largest;
    tell([&] { return tell_pivot(A, k, p[k], options.pivot); });
    if (A(p[k], k) == 0) return Flag(Flag::Kind::zero_pivot, k);

    for (std::size_t j = 0; j < n; ++j) std::swap(A(k, j), A(p[k], j));
    for (std::size_t i = k + 1; i < n; ++i) A(i, k) /= A(k, k);
    for (std::size_t j = k + 1; j < n; ++j) {
      for (std::size_t i = k + 1; i < n; ++i) A(i, j) -= A(i, k) * A(k, j);
    }
    tell([&] { return tell_elimination(A, k); });
    if (options.after_step) options.after_step(A);
  }
  return lufac::detail::flag_unless_finite(lufac::detail::all_finite(A));
}

std::string needs_a_swap(Flag flag) {
  return fmt::format("without pivoting, step {} would divide by a zero pivot; a row swap avoids that",
                     flag.iflag() - 1);
}

std::vector<std::size_t> row_order(const std::vector<std::size_t>& p) {
  std::vector<std::size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k < p.size(); ++k) std::swap(order[k], order[p[k]]);
  return order;
}

Factors::Factors(const Matrix& LU, const std::vector<std::size_t>& p)
    : P(p.size(), p.size()), L(P), U(without_multipliers(LU, p.size())) {
  const std::vector<std::size_t> order = row_order(p);
  for (std::size_t i = 0; i < p.size(); ++i) {
    P(i, order[i]) = L(i, i) = 1;
    for (std::size_t j = 0; j < i; ++j) L(i, j) = LU(i, j);
  }
}

std::string display_factors(const Matrix& LU, const std::vector<std::size_t>& p) {
  const auto [P, L, U] = Factors(LU, p);
  return "\nPA = LU, with\n" + display("P", P) + display("L", L, trace_digits) +
         display("U", U, trace_digits) + '\n';
}

}  // namespace homework::lu
