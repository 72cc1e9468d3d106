// What the tests of lufac share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <lufac/lufac.hpp>

#include "homework/tools/grade/test_matrices.hpp"

namespace lufac_test {

using namespace homework::grading;
using lufac::Matrix;
using Swaps = std::vector<std::size_t>;
using TunedTypes = testing::Types<float, double, std::complex<double>>;

/// NaN and both infinities; for complex numbers, in either part.
template <lufac::Scalar T>
std::vector<T> non_finite_values() {
  using R = RealPart<T>;
  const R nan = std::numeric_limits<R>::quiet_NaN();
  const R infinity = std::numeric_limits<R>::infinity();
  if constexpr (lufac::Complex<T>) {
    return {T(nan, 1), T(0, nan), T(infinity, 0), T(1, -infinity)};
  } else {
    return {nan, infinity, T(-infinity)};
  }
}

inline bool is_swap_record(const Swaps& p, std::size_t n) {
  for (std::size_t k = 0; k < p.size(); ++k) {
    if (p[k] < k || p[k] >= n) return false;
  }
  return p.size() == n;
}

inline Swaps no_swaps(std::size_t n) {
  Swaps p(n);
  for (std::size_t k = 0; k < n; ++k) p[k] = k;
  return p;
}

template <lufac::Scalar T>
Matrix<T> scaled_identity(std::size_t n, const T& scale) {
  Matrix<T> A(n, n);
  for (std::size_t k = 0; k < n; ++k) A(k, k) = scale;
  return A;
}

template <lufac::AnyMatrix M>
Matrix<lufac::ScalarOf<M>> to_matrix(const M& A) {
  Matrix<lufac::ScalarOf<M>> copy(A.rows(), A.cols());
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < A.rows(); ++i) copy(i, j) = A(i, j);
  }
  return copy;
}

/// The entries of A that lie in the band.
template <lufac::Scalar T>
lufac::BandMatrix<T> to_band(const Matrix<T>& A, lufac::Band band) {
  lufac::BandMatrix<T> B(A.rows(), band);
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = j - std::min(j, band.upper); i < std::min(A.rows(), j + band.lower + 1); ++i) {
      B(i, j) = A(i, j);
    }
  }
  return B;
}

/// A copy of a matrix as a view at an odd address, with gaps between its columns. The gaps hold NaN, which
/// spoils any result that uses them, and the memory ends with the last entry, for AddressSanitizer.
template <lufac::Scalar T>
class Padded {
 public:
  explicit Padded(const Matrix<T>& A)
      : rows_(A.rows()), cols_(A.cols()), memory_(1 + cols_ * ld() - (cols_ == 0 ? 0 : gap), filler()) {
    for (std::size_t j = 0; j < cols_; ++j)
      std::copy_n(A.data() + j * rows_, rows_, view().data() + j * ld());
  }

  lufac::MatrixView<T> view() { return {memory_.data() + 1, rows_, cols_, ld()}; }

  [[nodiscard]] bool gaps_untouched() const {
    using Bytes = std::array<std::byte, sizeof(T)>;
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      const bool in_gap = i == 0 || (i - 1) % ld() >= rows_;
      if (in_gap && std::bit_cast<Bytes>(memory_[i]) != std::bit_cast<Bytes>(filler())) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t gap = 3;
  [[nodiscard]] std::size_t ld() const { return rows_ + gap; }

  /// Any arithmetic on a signalling NaN changes its bits.
  static const T& filler() {
    static const T value(std::numeric_limits<RealPart<T>>::signaling_NaN());
    return value;
  }

  std::size_t rows_;
  std::size_t cols_;
  std::vector<T> memory_;
};

/// The three calls in turn. Returns the first iflag that is not 0.
template <class M, class B>
int factor_and_solve(M&& A, B&& b) {
  Swaps p;
  lufac::Flag flag = lufac::LUfac(A, p);
  if (flag.ok()) flag = lufac::Lsolve(A, p, b);
  if (flag.ok()) flag = lufac::Usolve(A, b);
  return flag.iflag();
}

}  // namespace lufac_test
