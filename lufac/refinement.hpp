// The backward error of a solution, and iterative refinement (Higham, Accuracy and Stability of Numerical
// Algorithms, 2nd edition, theorem 7.1 and chapter 12).
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <lufac/detail/measures.hpp>
#include <lufac/lu.hpp>

namespace lufac {
namespace detail {

/// A type with more digits and more range than T, where the hardware has one.
template <class T>
struct Wider {
  using type = T;
};
template <>
struct Wider<float> {
  using type = double;
};
template <>
struct Wider<double> {
  using type = long double;
};
template <class T>
struct Wider<std::complex<T>> {
  using type = std::complex<typename Wider<T>::type>;
};

/// b - Ax in wider arithmetic, so that it is neither drowned in its own rounding errors nor out of range.
template <Scalar T>
class Residual {
 public:
  using Wide = typename Wider<T>::type;

  explicit Residual(MatrixView<const T> A) : A_(A), r_(A.rows()) {
    std::vector<RealPart<Wide>> sums(A.rows());
    for (std::size_t j = 0; j < A.cols(); ++j) {
      for (std::size_t i = 0; i < A.rows(); ++i) sums[i] += modulus(Wide(A(i, j)));
    }
    for (const RealPart<Wide>& sum : sums) keep_largest(norm_, sum);
  }

  /// Computes the residual, and returns the backward error.
  RealPart<T> measure(const T* x, const T* b) {
    RealPart<Wide> r_norm = 0;
    RealPart<Wide> x_norm = 0;
    RealPart<Wide> b_norm = 0;
    for (std::size_t i = 0; i < A_.rows(); ++i) r_[i] = Wide(b[i]);
    for (const Wide& entry : r_) keep_largest(b_norm, entry);
    for (std::size_t j = 0; j < A_.cols(); ++j) keep_largest(x_norm, Wide(x[j]));
    // Several columns at a time, as storing a long double costs more than the arithmetic.
    for (std::size_t first = 0; first < A_.cols(); first += 16) {
      const std::size_t last = std::min(first + 16, A_.cols());
      for (std::size_t i = 0; i < A_.rows(); ++i) {
        Wide sum = r_[i];
        for (std::size_t j = first; j < last; ++j) sum -= Wide(A_(i, j)) * Wide(x[j]);
        r_[i] = sum;
      }
    }
    for (const Wide& entry : r_) keep_largest(r_norm, entry);
    return r_norm == 0 ? RealPart<T>(0) : static_cast<RealPart<T>>(r_norm / (norm_ * x_norm + b_norm));
  }

  [[nodiscard]] T operator[](std::size_t i) const { return static_cast<T>(r_[i]); }

 private:
  MatrixView<const T> A_;
  std::vector<Wide> r_;
  RealPart<Wide> norm_ = 0;
};

}  // namespace detail

/// |b - Ax| / (|A| |x| + |b|) in the infinity norm, for the worst column: the smallest relative change of A
/// and b that makes x exact. NaN if the sizes do not fit or a value is not finite.
template <DenseMatrix M, Columns<ScalarOf<M>> X, Columns<ScalarOf<M>> B>
[[nodiscard]] RealPart<ScalarOf<M>> backward_error(const M& A, const X& x, const B& b) {
  using T = ScalarOf<M>;
  const MatrixView<const T> xs = detail::as_columns<const T>(x);
  const MatrixView<const T> bs = detail::as_columns<const T>(b);
  if (xs.rows() != A.cols() || bs.rows() != A.rows() || xs.cols() != bs.cols()) {
    return std::numeric_limits<RealPart<T>>::quiet_NaN();
  }
  detail::Residual<T> residual(detail::as_columns<const T>(A));
  RealPart<T> worst = 0;
  for (std::size_t j = 0; j < xs.cols(); ++j) {
    detail::keep_largest(worst, residual.measure(xs.data() + j * xs.ld(), bs.data() + j * bs.ld()));
  }
  return worst;
}

template <Scalar T>
struct RefinementOptions {
  /// A column whose backward error is no larger is left alone.
  RealPart<T> tolerance = std::numeric_limits<RealPart<T>>::epsilon();
  std::size_t max_steps = 10;
};

template <Scalar T>
struct Refinement {
  /// If not ok, x is unchanged and the other members mean nothing.
  Flag flag;
  /// The most corrections that any column took.
  std::size_t steps = 0;
  /// Of x as it is returned.
  RealPart<T> backward_error = 0;
};

/// Improves x, a solution of Ax = b, by adding the solution of A d = b - Ax for as long as that lowers its
/// backward error. LU and p are A's factors from LUfac. Each step costs O(n^2), and x never gets worse.
template <DenseMatrix M, DenseMatrix F, Columns<ScalarOf<M>> B, RightHandSide<ScalarOf<M>> X>
requires std::same_as<ScalarOf<M>, ScalarOf<F>>
[[nodiscard]] Refinement<ScalarOf<M>> refine(const M& A, const F& LU, std::span<const std::size_t> p,
                                             const B& b, X&& x,
                                             const RefinementOptions<ScalarOf<M>>& options = {}) {
  using T = ScalarOf<M>;
  const MatrixView<T> xs = detail::as_columns<T>(x);
  const MatrixView<const T> bs = detail::as_columns<const T>(b);
  const std::size_t n = A.rows();
  if (A.cols() != n) return {Flag(Flag::Kind::not_square)};
  if (LU.rows() != n || LU.cols() != n || p.size() != n || xs.rows() != n || bs.rows() != n ||
      xs.cols() != bs.cols()) {
    return {Flag(Flag::Kind::size_mismatch)};
  }
  if (!detail::is_swap_record(LU, p)) return {Flag(Flag::Kind::bad_pivots)};
  if (!detail::all_finite(A) || !detail::all_finite(xs) || !detail::all_finite(bs))
    return {Flag(Flag::Kind::non_finite)};
  if (const Flag diagonal = detail::check_diagonal(LU); !diagonal.ok()) return {diagonal};

  Refinement<T> result;
  detail::Residual<T> residual(detail::as_columns<const T>(A));
  std::vector<T> trial(n);
  for (std::size_t j = 0; j < xs.cols() && n > 0; ++j) {
    RealPart<T> error = residual.measure(&xs(0, j), &bs(0, j));
    for (std::size_t step = 1; step <= options.max_steps && error > options.tolerance; ++step) {
      for (std::size_t i = 0; i < n; ++i) trial[i] = residual[i];
      if (!Lsolve(LU, p, trial).ok() || !Usolve(LU, trial).ok()) break;
      for (std::size_t i = 0; i < n; ++i) trial[i] += xs(i, j);
      const RealPart<T> new_error = residual.measure(trial.data(), &bs(0, j));
      if (!(new_error < error)) break;
      std::copy(trial.begin(), trial.end(), &xs(0, j));
      error = new_error;
      result.steps = std::max(result.steps, step);
    }
    detail::keep_largest(result.backward_error, error);
  }
  return result;
}

}  // namespace lufac
