// The three algorithms as the book has them (Golub and Van Loan, Matrix Computations, 3.1 and 3.4).
// They check nothing: lu.hpp adds the flags. Every tuned kernel is tested against them.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <lufac/scalar.hpp>

namespace lufac::textbook {

using detail::magnitude;
using detail::rounded_product;

/// Any n x n matrix with entries A(i, j).
template <class M>
concept Square = Scalar<typename M::value_type> && requires(const M& A) {
  A(A.rows(), A.rows());
};

/// Gaussian elimination with partial pivoting: A <- L and U with PA = LU. Step k swaps rows k and p[k].
template <Square M>
void LUfac(M& A, std::span<std::size_t> p) {
  const std::size_t n = A.rows();
  for (std::size_t k = 0; k < n; ++k) {
    p[k] = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      if (magnitude(A(i, k)) > magnitude(A(p[k], k))) p[k] = i;
    }
    if (magnitude(A(p[k], k)) == 0) continue;  // nothing to eliminate; Usolve reports the zero

    for (std::size_t j = 0; j < n; ++j) std::swap(A(k, j), A(p[k], j));
    for (std::size_t i = k + 1; i < n; ++i) A(i, k) /= A(k, k);
    for (std::size_t j = k + 1; j < n; ++j) {
      for (std::size_t i = k + 1; i < n; ++i) A(i, j) -= rounded_product(A(i, k), A(k, j));
    }
  }
}

/// Forward substitution: b <- inv(L) P b, where L has a unit diagonal.
template <Square M>
void Lsolve(const M& L, std::span<const std::size_t> p, std::span<typename M::value_type> b) {
  const std::size_t n = L.rows();
  for (std::size_t k = 0; k < n; ++k) std::swap(b[k], b[p[k]]);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j + 1; i < n; ++i) b[i] -= rounded_product(L(i, j), b[j]);
  }
}

/// Back substitution: c <- inv(U) c.
template <Square M>
void Usolve(const M& U, std::span<typename M::value_type> c) {
  for (std::size_t j = U.rows(); j-- > 0;) {
    c[j] /= U(j, j);
    for (std::size_t i = 0; i < j; ++i) c[i] -= rounded_product(U(i, j), c[j]);
  }
}

}  // namespace lufac::textbook
