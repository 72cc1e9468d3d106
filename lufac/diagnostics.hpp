// What the dense factors from LUfac tell about A: its determinant, the growth, and its condition.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <lufac/detail/measures.hpp>
#include <lufac/lu.hpp>
#include <lufac/transposed.hpp>

namespace lufac {

/// det A = sign * exp(log_abs), a form that neither overflows nor underflows.
template <Scalar T>
struct Determinant {
  /// If not ok, the other members mean nothing. A singular matrix is ok.
  Flag flag;
  /// Minus infinity for a singular matrix.
  RealPart<T> log_abs = 0;
  /// 1 or -1, or a complex number of modulus 1; 0 for a singular matrix.
  T sign = T(1);
};

template <DenseMatrix M>
[[nodiscard]] Determinant<ScalarOf<M>> determinant(const M& LU, std::span<const std::size_t> p) {
  using std::log;
  using T = ScalarOf<M>;
  if (LU.rows() != LU.cols()) return {Flag(Flag::Kind::not_square)};
  if (p.size() != LU.rows()) return {Flag(Flag::Kind::size_mismatch)};
  if (!detail::is_swap_record(LU, p)) return {Flag(Flag::Kind::bad_pivots)};
  const Flag diagonal = detail::check_diagonal(LU);
  if (diagonal.kind() == Flag::Kind::non_finite) return {diagonal};
  if (!diagonal.ok()) return {Flag(), -std::numeric_limits<RealPart<T>>::infinity(), T(0)};

  Determinant<T> det;
  for (std::size_t k = 0; k < LU.rows(); ++k) {
    const RealPart<T> size = detail::modulus(LU(k, k));
    det.log_abs += log(size);
    det.sign *= LU(k, k) / size;
    if (p[k] != k) det.sign = -det.sign;
  }
  return det;
}

/// max|U| / max|A|, and 1 if A is zero or empty. NaN if the sizes differ.
template <DenseMatrix M, DenseMatrix F>
requires std::same_as<ScalarOf<M>, ScalarOf<F>>
[[nodiscard]] RealPart<ScalarOf<M>> growth_factor(const M& A, const F& LU) {
  using R = RealPart<ScalarOf<M>>;
  if (A.rows() != LU.rows() || A.cols() != LU.cols()) return std::numeric_limits<R>::quiet_NaN();
  R largest = 0;
  for (std::size_t j = 0; j < LU.cols(); ++j) {
    for (std::size_t i = 0; i <= j && i < LU.rows(); ++i) detail::keep_largest(largest, LU(i, j));
  }
  const R given = detail::largest_entry(A);
  return given == 0 ? R(1) : R(largest / given);
}

template <Scalar T>
struct Condition {
  /// If not ok, rcond is 0 and means nothing. A singular matrix is ok.
  Flag flag;
  /// 1 / (|A| |inv(A)|) in the 1-norm. 0 for a singular matrix, or if the condition number overflows.
  RealPart<T> rcond = 0;
};

namespace detail {

/// A lower bound of |scale * inv(A)| in the 1-norm, or infinity. Hager's method with Higham's safeguards
/// (Accuracy and Stability of Numerical Algorithms, 2nd edition, algorithm 15.4).
template <DenseMatrix F, class T = ScalarOf<F>, class R = RealPart<T>>
R estimate_inverse_norm(const F& LU, std::span<const std::size_t> p, const R& scale) {
  constexpr int most_steps = 5;
  const std::size_t n = LU.rows();
  std::vector<T> x(n, T(scale / R(n)));
  const auto norm_of_solution = [&]() -> R {
    if (!Lsolve(LU, p, x).ok() || !Usolve(LU, x).ok()) return std::numeric_limits<R>::infinity();
    R sum = 0;
    for (const T& entry : x) sum += modulus(entry);
    return sum;
  };

  R estimate = norm_of_solution();
  for (int step = 1; step < most_steps && n > 1 && is_finite(estimate); ++step) {
    // The gradient's largest entry names the column of the inverse to try next.
    for (T& entry : x) entry = entry == T(0) ? T(scale) : T(entry / modulus(entry) * scale);
    if (!solve_transposed(LU, p, x, Transpose::conjugate).ok()) return std::numeric_limits<R>::infinity();
    const auto column =
        std::max_element(x.begin(), x.end(), [](const T& a, const T& b) { return modulus(a) < modulus(b); });
    std::fill(x.begin(), x.end(), T(0));
    *column = T(scale);
    const R norm = norm_of_solution();
    if (norm <= estimate && step > 1) break;
    estimate = std::max(estimate, norm);
  }
  if (n == 1) return estimate;
  // Alternating signs catch the matrices on which the ascent stalls.
  for (std::size_t i = 0; i < n; ++i) x[i] = T(R(i % 2 == 0 ? 1 : -1) * scale * (1 + R(i) / R(n - 1)));
  return std::max(estimate, R(2 * norm_of_solution() / R(3 * n)));
}

}  // namespace detail

/// Estimates rcond in O(n^2) operations, from A and its factors. Rounding aside, the estimate is never below
/// the true value, and seldom more than three times it.
template <DenseMatrix M, DenseMatrix F>
requires std::same_as<ScalarOf<M>, ScalarOf<F>>
[[nodiscard]] Condition<ScalarOf<M>> estimate_condition(const M& A, const F& LU,
                                                        std::span<const std::size_t> p) {
  using std::sqrt;
  using R = RealPart<ScalarOf<M>>;
  if (A.rows() != LU.rows() || A.cols() != LU.cols()) return {Flag(Flag::Kind::size_mismatch)};
  const Determinant<ScalarOf<M>> det = determinant(LU, p);
  if (!det.flag.ok() || det.sign == ScalarOf<M>(0)) return {det.flag};
  if (A.rows() == 0) return {Flag(), 1};
  const R largest = detail::largest_entry(A);
  if (!detail::is_finite(largest) || !detail::all_finite(LU)) return {Flag(Flag::Kind::non_finite)};

  R relative_norm = 0;  // |A| / largest, which cannot overflow
  for (std::size_t j = 0; j < A.cols(); ++j) {
    R sum = 0;
    for (std::size_t i = 0; i < A.rows(); ++i) sum += detail::modulus(A(i, j)) / largest;
    detail::keep_largest(relative_norm, sum);
  }
  // Right-hand sides of this size keep both them and the solutions far from the ends of the range.
  const R scale = sqrt(largest);
  return {Flag(), R(1 / (relative_norm * (detail::estimate_inverse_norm(LU, p, scale) * scale)))};
}

}  // namespace lufac
