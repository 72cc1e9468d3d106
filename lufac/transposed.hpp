// Systems with the transpose of A, from the factors of A itself.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <lufac/concepts.hpp>
#include <lufac/detail/checks.hpp>
#include <lufac/flag.hpp>

namespace lufac {

/// For real numbers the two are the same.
enum class Transpose { plain, conjugate };

/// Solves A^T x = b, or A^H x = b. As PA = LU, that is U^T L^T P x = b.
///
///   LU, p (input) The dense factors and the swap record from LUfac.
///   b     (input/output) A vector, or a dense matrix of right-hand sides. On exit, x.
///
/// The flags are those of Lsolve and Usolve together, and a positive one leaves b unchanged.
template <DenseMatrix M, RightHandSide<ScalarOf<M>> B>
Flag solve_transposed(const M& LU, std::span<const std::size_t> p, B&& b, Transpose kind = Transpose::plain) {
  using T = ScalarOf<M>;
  const MatrixView<T> X = detail::as_columns<T>(b);
  const std::size_t n = LU.rows();
  if (LU.cols() != n) return Flag(Flag::Kind::not_square);
  if (p.size() != n || X.rows() != n) return Flag(Flag::Kind::size_mismatch);
  if (!detail::is_swap_record(LU, p)) return Flag(Flag::Kind::bad_pivots);
  if (!detail::all_finite(X)) return Flag(Flag::Kind::non_finite);
  if (const Flag diagonal = detail::check_diagonal(LU); !diagonal.ok()) return diagonal;

  const auto entry = [&](std::size_t i, std::size_t j) -> T {
    if constexpr (Complex<T>) {
      if (kind == Transpose::conjugate) return T(LU(i, j).real(), -LU(i, j).imag());
    }
    return LU(i, j);
  };
  for (std::size_t column = 0; column < X.cols() && n > 0; ++column) {
    T* const x = &X(0, column);
    for (std::size_t j = 0; j < n; ++j) {
      T sum = x[j];
      for (std::size_t i = 0; i < j; ++i) sum -= entry(i, j) * x[i];
      x[j] = sum / entry(j, j);
    }
    for (std::size_t j = n; j-- > 0;) {
      T sum = x[j];
      for (std::size_t i = j + 1; i < n; ++i) sum -= entry(i, j) * x[i];
      x[j] = sum;
    }
    for (std::size_t k = n; k-- > 0;) std::swap(x[k], x[p[k]]);
  }
  return detail::flag_unless_finite(detail::all_finite(X));
}

}  // namespace lufac
