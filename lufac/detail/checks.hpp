// The tests behind the flags.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <lufac/concepts.hpp>
#include <lufac/flag.hpp>
#include <lufac/matrix_view.hpp>

namespace lufac::detail {

/// One or many right-hand sides as the columns of a matrix. T is const if they are only read.
template <class T, class B>
MatrixView<T> as_columns(B& b) {
  if constexpr (DenseMatrix<B>) {
    return {b.data(), b.rows(), b.cols(), b.ld()};
  } else {
    const std::span<T> entries = b;
    return {entries.data(), entries.size(), 1};
  }
}

template <DenseMatrix M>
bool all_finite(const M& A) {
  bool finite = true;
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < A.rows(); ++i) finite &= is_finite(A(i, j));
  }
  return finite;
}

template <Scalar T>
bool all_finite(const BandMatrix<T>& A) {
  const auto [lower, upper] = A.band();
  bool finite = true;
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = j - std::min(j, lower + upper); i < std::min(A.rows(), j + lower + 1); ++i) {
      finite &= is_finite(A.column(j)[i]);
    }
  }
  return finite;
}

inline Flag flag_unless_finite(bool finite) { return finite ? Flag() : Flag(Flag::Kind::non_finite); }

/// Step k can only have swapped row k with a later one, and in a band only with one inside the band.
template <AnyMatrix M>
inline bool is_swap_record(const M& A, std::span<const std::size_t> p) {
  bool valid = true;
  for (std::size_t k = 0; k < A.rows(); ++k) {
    valid &= k <= p[k] && p[k] < A.rows();
    if constexpr (BandedMatrix<M>) valid &= p[k] <= k + A.band().lower;
  }
  return valid;
}

/// non_finite if any entry of U's diagonal is, else the last zero on it, else ok.
template <AnyMatrix M>
inline Flag check_diagonal(const M& U) {
  Flag flag;
  for (std::size_t j = 0; j < U.rows(); ++j) {
    if (!is_finite(U(j, j))) return Flag(Flag::Kind::non_finite);
    if (U(j, j) == ScalarOf<M>(0)) flag = Flag(Flag::Kind::zero_pivot, j);
  }
  return flag;
}

}  // namespace lufac::detail
