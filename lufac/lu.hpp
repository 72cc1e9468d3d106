// LUfac, Lsolve and Usolve: the contracts and the flags. The algorithms are in textbook.hpp.
// They are always inlined, so that for a FixedMatrix the checks fold away.
#pragma once

#include <cstddef>
#include <span>

#include <lufac/concepts.hpp>
#include <lufac/detail/checks.hpp>
#include <lufac/detail/dispatch.hpp>
#include <lufac/flag.hpp>

namespace lufac {

/// LUfac computes the factorization PA = LU by Gaussian elimination with partial pivoting.
///
/// Arguments
///   A  (input/output) A Matrix, FixedMatrix, MatrixView or BandMatrix.
///      On entry, the n x n matrix. On exit, U on and above the diagonal and the multipliers of L below
///      it; L's unit diagonal is not stored. In a dense matrix whole rows are swapped.
///   p  (output) A std::vector, which is resized, or an array or span of n entries.
///      The swap record: step k swapped rows k and p[k], with k <= p[k] < n. The pivot is the first entry
///      of largest magnitude; for complex numbers that is |re| + |im|.
///
/// iflag
///    0  Done, even if A is singular or 0 x 0. It is Usolve that reports a zero pivot.
///    1  A is not square, or p has a fixed length other than n. A and p are unchanged.
///   -1  A holds NaN or infinity, or the elimination overflowed. p is still a swap record.
template <AnyMatrix M, SwapRecord P>
[[gnu::always_inline]] inline Flag LUfac(M&& A, P&& p) {
  if (A.rows() != A.cols()) return Flag(Flag::Kind::not_square);
  if constexpr (requires { p.resize(A.rows()); }) p.resize(A.rows());
  const std::span<std::size_t> swaps = p;
  if (swaps.size() != A.rows()) return Flag(Flag::Kind::size_mismatch);
  return detail::flag_unless_finite(detail::factor(A, swaps));
}

/// Lsolve solves L c = P b by forward substitution.
///
/// Arguments
///   LU (input) The n x n factors from LUfac. Only the part below the diagonal is read.
///   p  (input) The swap record from LUfac.
///   b  (input/output) A vector of n entries, or a dense matrix with a right-hand side in each column.
///      On entry, b. On exit, c = inv(L) P b.
///
/// iflag
///    0  Done.
///    1  LU is not square, p or b does not have n rows, or p is no swap record. b is unchanged.
///   -1  b holds NaN or infinity, as given or as computed.
template <AnyMatrix M, RightHandSide<ScalarOf<M>> B>
[[gnu::always_inline]] inline Flag Lsolve(const M& LU, std::span<const std::size_t> p, B&& b) {
  const MatrixView<ScalarOf<M>> columns = detail::as_columns<ScalarOf<M>>(b);
  if (LU.rows() != LU.cols()) return Flag(Flag::Kind::not_square);
  if (p.size() != LU.rows() || columns.rows() != LU.rows()) return Flag(Flag::Kind::size_mismatch);
  if (!detail::is_swap_record(LU, p)) return Flag(Flag::Kind::bad_pivots);
  return detail::flag_unless_finite(detail::solve_lower(LU, p, columns));
}

/// Usolve solves U x = c by back substitution.
///
/// Arguments
///   LU (input) The n x n factors from LUfac. Only the diagonal and the part above it are read.
///   c  (input/output) A vector of n entries, or a dense matrix with a right-hand side in each column.
///      On entry, c from Lsolve. On exit, x = inv(U) c.
///
/// iflag, in the order of testing
///      1  LU is not square, or c does not have n rows. c is unchanged.
///     -1  c or U's diagonal holds NaN or infinity, or x overflowed.
///  j + 1  U(j, j), with j counted from 1, is exactly zero. Of several, the largest j is reported, which
///         back substitution meets first. c is unchanged.
///      0  Done.
template <AnyMatrix M, RightHandSide<ScalarOf<M>> B>
[[gnu::always_inline]] inline Flag Usolve(const M& LU, B&& c) {
  const MatrixView<ScalarOf<M>> columns = detail::as_columns<ScalarOf<M>>(c);
  if (LU.rows() != LU.cols()) return Flag(Flag::Kind::not_square);
  if (columns.rows() != LU.rows()) return Flag(Flag::Kind::size_mismatch);
  if (const Flag diagonal = detail::check_diagonal(LU); !diagonal.ok()) {
    return detail::all_finite(columns) ? diagonal : Flag(Flag::Kind::non_finite);
  }
  return detail::flag_unless_finite(detail::solve_upper(LU, columns));
}

}  // namespace lufac
