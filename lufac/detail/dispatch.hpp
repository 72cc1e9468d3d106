// Chooses the code that does the arithmetic once the arguments are known to fit. Each function returns
// whether its result is finite. A NaN or infinity in the input always survives into the result.
#pragma once

#include <cstddef>
#include <span>

#include <lufac/detail/checks.hpp>
#include <lufac/fixed_matrix.hpp>
#include <lufac/kernels/dense.hpp>
#include <lufac/kernels/small.hpp>
#include <lufac/kernels/table.hpp>
#include <lufac/kernels/unrolled.hpp>
#include <lufac/textbook.hpp>
#include <lufac/textbook_band.hpp>

namespace lufac::detail {

template <class M>
concept TunedDense = DenseMatrix<M> && kernels::Tuned<ScalarOf<M>>;

/// Up to this size a real matrix gives the textbook's bits, so a band matrix goes to the textbook itself.
inline constexpr std::size_t largest_unfused = 4;

/// The fixed sizes at which a call would cost as much as the arithmetic.
template <class M>
inline constexpr bool is_inlined = false;
template <kernels::Tuned T, std::size_t N>
inline constexpr bool is_inlined<FixedMatrix<T, N>> = Real<T>&& N >= 1 && N <= 4;

template <class M>
inline constexpr kernels::Heap heap_for = kernels::Heap::allowed;
template <class T, std::size_t N>
inline constexpr kernels::Heap heap_for<FixedMatrix<T, N>> = kernels::Heap::forbidden;

template <DenseMatrix M>
auto as_block(M& A) {
  return kernels::Block<std::remove_pointer_t<decltype(A.data())>>{A.data(), A.rows(), A.cols(), A.ld()};
}

template <BandedMatrix M>
auto as_block(M& A) {
  return kernels::Block<std::remove_pointer_t<decltype(A.column(0))>>{A.column(0), A.rows(), A.cols(),
                                                                      2 * A.band().lower + A.band().upper};
}

/// Calls solve(column) for each right-hand side, and returns whether all of the calls returned true.
template <Scalar T, class Solve>
[[gnu::always_inline]] inline bool each_column(MatrixView<T> B, Solve solve) {
  bool finite = true;
  for (std::size_t j = 0; j < B.cols(); ++j) finite &= solve(B.data() + j * B.ld());
  return finite;
}

template <AnyMatrix M>
[[gnu::always_inline]] inline bool factor(M& A, std::span<std::size_t> p) {
  using T = ScalarOf<M>;
  const std::size_t n = A.rows();
  if (n == 0) return true;
  if constexpr (is_inlined<M>) {
    return kernels::unrolled::factor<M::rows()>(A.data(), p.data());
  } else if constexpr (TunedDense<M>) {
    if (n > kernels::largest_small<T> || A.ld() != n) {
      return kernels::Dense<T>::factor(as_block(A), p.data(), heap_for<M>);
    }
    return kernels::small_kernels<T>(n).factor(A.data(), p.data());
  } else {
    if constexpr (kernels::Tuned<T>) {
      if (n > largest_unfused) {
        return kernels::active_kernels<T>().factor_band(as_block(A), A.band(), p.data());
      }
    }
    textbook::LUfac(A, p);
    return all_finite(A);
  }
}

template <AnyMatrix M>
[[gnu::always_inline]] inline bool solve_lower(const M& L, std::span<const std::size_t> p,
                                               MatrixView<ScalarOf<M>> B) {
  using T = ScalarOf<M>;
  const std::size_t n = L.rows();
  if (n == 0 || B.cols() == 0) return true;
  if constexpr (is_inlined<M>) {
    return each_column(
        B, [&](T* b) { return kernels::unrolled::solve_lower<M::rows()>(L.data(), L.ld(), p.data(), b); });
  } else if constexpr (TunedDense<M>) {
    if (n > kernels::largest_small<T>) {
      return kernels::Dense<T>::solve_lower(as_block(L), p.data(), as_block(B), heap_for<M>);
    }
    const auto solve = kernels::small_kernels<T>(n).solve_lower;
    return each_column(B, [&](T* b) { return solve(L.data(), L.ld(), p.data(), b); });
  } else {
    if constexpr (kernels::Tuned<T>) {
      const auto solve = kernels::active_kernels<T>().lower_band;
      if (n > largest_unfused)
        return each_column(B, [&](T* b) { return solve(as_block(L), L.band(), p.data(), b); });
    }
    for (std::size_t j = 0; j < B.cols(); ++j) textbook::Lsolve(L, p, std::span(&B(0, j), n));
    return all_finite(B);
  }
}

template <AnyMatrix M>
[[gnu::always_inline]] inline bool solve_upper(const M& U, MatrixView<ScalarOf<M>> C) {
  using T = ScalarOf<M>;
  const std::size_t n = U.rows();
  if (n == 0 || C.cols() == 0) return true;
  if constexpr (is_inlined<M>) {
    return each_column(C,
                       [&](T* c) { return kernels::unrolled::solve_upper<M::rows()>(U.data(), U.ld(), c); });
  } else if constexpr (TunedDense<M>) {
    if (n > kernels::largest_small<T>) {
      return kernels::Dense<T>::solve_upper(as_block(U), as_block(C), heap_for<M>);
    }
    const auto solve = kernels::small_kernels<T>(n).solve_upper;
    return each_column(C, [&](T* c) { return solve(U.data(), U.ld(), c); });
  } else {
    if constexpr (kernels::Tuned<T>) {
      const auto solve = kernels::active_kernels<T>().upper_band;
      if (n > largest_unfused) return each_column(C, [&](T* c) { return solve(as_block(U), U.band(), c); });
    }
    for (std::size_t j = 0; j < C.cols(); ++j) textbook::Usolve(U, std::span(&C(0, j), n));
    return all_finite(C);
  }
}

}  // namespace lufac::detail
