// LAPACK's eleven types of test matrix for LU, and its residual ratios. Norms are 1-norms, and u is the unit
// roundoff. The matrices are built with + - * / and sqrt alone, so a seed gives the same ones everywhere.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <lufac/lufac.hpp>

namespace homework::grading {

enum class MatrixType {
  diagonal,
  upper_triangular,
  lower_triangular,
  random,
  first_column_zero,
  last_column_zero,
  last_half_zero,
  ill_conditioned,       // sqrt(0.1 / epsilon): 2e7 in double
  very_ill_conditioned,  // 0.1 / epsilon: 4.5e14
  near_underflow,        // norm 2^-972
  near_overflow,         // norm 2^972
};

inline constexpr std::array<std::pair<MatrixType, std::string_view>, 11> matrix_types{{
    {MatrixType::diagonal, "diagonal"},
    {MatrixType::upper_triangular, "upper triangular"},
    {MatrixType::lower_triangular, "lower triangular"},
    {MatrixType::random, "random"},
    {MatrixType::first_column_zero, "first column zero"},
    {MatrixType::last_column_zero, "last column zero"},
    {MatrixType::last_half_zero, "last half of the columns zero"},
    {MatrixType::ill_conditioned, "ill-conditioned"},
    {MatrixType::very_ill_conditioned, "very ill-conditioned"},
    {MatrixType::near_underflow, "scaled near underflow"},
    {MatrixType::near_overflow, "scaled near overflow"},
}};

inline constexpr std::array<std::size_t, 7> matrix_sizes{0, 1, 2, 3, 5, 10, 50};

/// A ratio passes if it is below this. NaN does not.
inline constexpr double ratio_limit = 30;

using lufac::RealPart;

/// Seeded numbers, by the SplitMix64 generator of Steele, Lea and Flood.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// Uniform in [-1, 1); both parts, if T is complex.
  template <lufac::Scalar T>
  T next() {
    if constexpr (lufac::Complex<T>) {
      const RealPart<T> re = next<RealPart<T>>();
      return T(re, next<RealPart<T>>());
    } else {
      std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
      z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
      z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
      return T(static_cast<double>((z ^ (z >> 31)) >> 11) * 0x1p-52 - 1);
    }
  }

 private:
  std::uint64_t state_;
};

/// Independent entries from Random.
template <lufac::Scalar T>
lufac::Matrix<T> random_matrix(std::size_t rows, std::size_t cols, std::uint64_t seed) {
  Random random(seed);
  lufac::Matrix<T> A(rows, cols);
  std::generate_n(A.data(), rows * cols, [&] { return random.next<T>(); });
  return A;
}

namespace detail {

template <lufac::Scalar T>
T conjugate(const T& x) {
  if constexpr (lufac::Complex<T>) return T(x.real(), -x.imag());
  return x;
}

template <lufac::Scalar T>
RealPart<T> squared_modulus(const T& x) {
  if constexpr (lufac::Complex<T>) {
    return x.real() * x.real() + x.imag() * x.imag();
  } else {
    return x * x;
  }
}

template <lufac::Scalar T>
RealPart<T> squared_length(const std::vector<T>& v) {
  RealPart<T> sum = 0;
  for (const T& x : v) sum += squared_modulus(x);
  return sum;
}

template <lufac::Scalar T>
void transpose(lufac::Matrix<T>& A) {
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < j; ++i) std::swap(A(i, j), A(j, i));
  }
}

/// Applies the Householder reflection I - 2 v v* / v* v to the last v.size() rows of A.
template <lufac::Scalar T>
void reflect(lufac::Matrix<T>& A, const std::vector<T>& v) {
  const std::size_t first = A.rows() - v.size();
  const RealPart<T> weight = 2 / squared_length(v);
  for (std::size_t j = 0; j < A.cols(); ++j) {
    T projection(0);
    for (std::size_t i = 0; i < v.size(); ++i) projection += conjugate(v[i]) * A(first + i, j);
    projection *= weight;
    for (std::size_t i = 0; i < v.size(); ++i) A(first + i, j) -= v[i] * projection;
  }
}

/// A <- Q A^T for a random orthogonal Q, which keeps the singular values.
template <lufac::Scalar T>
void mix(lufac::Matrix<T>& A, Random& random) {
  transpose(A);
  for (std::size_t length = 1; length <= A.rows(); ++length) {
    std::vector<T> v(length);
    for (T& x : v) x = random.next<T>();
    reflect(A, v);
  }
}

/// A <- R of A = QR (Golub and Van Loan, 5.2), which keeps the singular values.
template <lufac::Scalar T>
void triangularize(lufac::Matrix<T>& A) {
  using std::sqrt;
  for (std::size_t k = 0; k + 1 < A.rows(); ++k) {
    std::vector<T> v(&A(k, k), &A(k, k) + (A.rows() - k));
    v[0] *= RealPart<T>(1 + sqrt(squared_length(v) / squared_modulus(v[0])));
    reflect(A, v);
    std::fill_n(&A(k + 1, k), v.size() - 1, T(0));
  }
}

/// Falls from 1 to 1 / condition by powers of two, with random signs.
template <lufac::Scalar T>
lufac::Matrix<T> graded_diagonal(std::size_t n, const RealPart<T>& condition, Random& random) {
  using std::frexp, std::ldexp;
  int bits = 0;
  [[maybe_unused]] const RealPart<T> fraction = frexp(condition, &bits);
  lufac::Matrix<T> D(n, n);
  for (std::size_t k = 0; k < n; ++k) {
    RealPart<T> sigma = 1;
    if (k > 0) sigma = ldexp(sigma, -static_cast<int>(k * static_cast<std::size_t>(bits - 1) / (n - 1)));
    if (k > 0 && k + 1 == n) sigma = 1 / condition;
    D(k, k) = random.next<double>() < 0 ? T(-sigma) : T(sigma);
  }
  return D;
}

/// error / (scale u), where no error at all passes whatever the scale.
template <lufac::Real R>
double in_roundoffs(const R& error, const R& scale) {
  if (error == 0) return 0;
  return static_cast<double>(R(error / scale / (std::numeric_limits<R>::epsilon() / 2)));
}

/// The larger, or NaN if either is.
template <lufac::Real R>
R worse(const R& a, const R& b) {
  using std::isnan;
  return isnan(a) || a > b ? a : b;
}

template <lufac::Scalar T>
RealPart<T> column_norm(const lufac::Matrix<T>& A, std::size_t j) {
  using std::abs;
  RealPart<T> sum = 0;
  for (std::size_t i = 0; i < A.rows(); ++i) sum += abs(A(i, j));
  return sum;
}

}  // namespace detail

/// The columns [first, last) that are zero in a matrix of this type. If there are any, it is singular.
inline std::pair<std::size_t, std::size_t> zero_columns(MatrixType type, std::size_t n) {
  if (n > 0 && type == MatrixType::first_column_zero) return {0, 1};
  if (n > 0 && type == MatrixType::last_column_zero) return {n - 1, n};
  if (type == MatrixType::last_half_zero) return {n / 2, n};
  return {0, 0};
}

inline bool is_singular(MatrixType type, std::size_t n) { return zero_columns(type, n).second > 0; }

/// Unless its type says otherwise, the matrix has norm 1 and condition 2, both in the 2-norm.
template <lufac::Scalar T>
lufac::Matrix<T> test_matrix(MatrixType type, std::size_t n, std::uint64_t seed) {
  using std::sqrt;
  using R = RealPart<T>;
  const R epsilon = std::numeric_limits<R>::epsilon();
  R condition = 2;
  if (type == MatrixType::ill_conditioned) condition = sqrt(1 / (10 * epsilon));
  if (type == MatrixType::very_ill_conditioned) condition = 1 / (10 * epsilon);

  Random random(seed);
  lufac::Matrix<T> A = detail::graded_diagonal<T>(n, condition, random);
  if (type == MatrixType::diagonal) return A;
  detail::mix(A, random);
  detail::mix(A, random);
  if (type == MatrixType::upper_triangular || type == MatrixType::lower_triangular) detail::triangularize(A);
  if (type == MatrixType::lower_triangular) detail::transpose(A);

  const auto [first, last] = zero_columns(type, n);
  std::fill(A.data() + first * n, A.data() + last * n, T(0));
  const R tiny = std::numeric_limits<R>::min() / epsilon / 4;
  for (T& entry : std::span(A.data(), n * n)) {
    if (type == MatrixType::near_underflow) entry *= tiny;
    if (type == MatrixType::near_overflow) entry /= tiny;
  }
  return A;
}

template <lufac::Scalar T>
RealPart<T> one_norm(const lufac::Matrix<T>& A) {
  RealPart<T> largest = 0;
  for (std::size_t j = 0; j < A.cols(); ++j) largest = detail::worse(largest, detail::column_norm(A, j));
  return largest;
}

template <lufac::Scalar T>
lufac::Matrix<T> product(const lufac::Matrix<T>& A, const lufac::Matrix<T>& X) {
  lufac::Matrix<T> B(A.rows(), X.cols());
  for (std::size_t j = 0; j < X.cols(); ++j) {
    for (std::size_t k = 0; k < A.cols(); ++k) {
      for (std::size_t i = 0; i < A.rows(); ++i) B(i, j) += A(i, k) * X(k, j);
    }
  }
  return B;
}

/// 1 / (|A| |inv(A)|) from the whole inverse, to judge an estimate by. It is 0 if there is no inverse.
template <lufac::Scalar T>
RealPart<T> true_rcond(const lufac::Matrix<T>& A) {
  if (A.rows() == 0) return 1;
  lufac::Matrix<T> LU = A;
  lufac::Matrix<T> inverse(A.rows(), A.rows());
  // Scaled by |A|, so that the inverse of a tiny matrix does not overflow.
  const RealPart<T> norm = one_norm(A);
  for (std::size_t k = 0; k < A.rows(); ++k) inverse(k, k) = T(norm);
  std::vector<std::size_t> p;
  if (!lufac::LUfac(LU, p).ok() || !lufac::Lsolve(LU, p, inverse).ok() || !lufac::Usolve(LU, inverse).ok()) {
    return 0;
  }
  return 1 / one_norm(inverse);
}

/// |PA - LU| / (n |A| u)
template <lufac::Scalar T>
double factor_ratio(const lufac::Matrix<T>& A, const lufac::Matrix<T>& LU, std::span<const std::size_t> p) {
  const std::size_t n = A.rows();
  lufac::Matrix<T> residual = A;
  std::vector<T> column(n);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t k = 0; k < n; ++k) std::swap(residual(k, j), residual(p[k], j));
    // Summed apart from A and last term first: the elimination's own order would repeat its rounding errors.
    std::fill(column.begin(), column.end(), T(0));
    for (std::size_t k = j + 1; k-- > 0;) {
      const T& u = LU(k, j);
      column[k] += u;
      for (std::size_t i = k + 1; i < n; ++i) column[i] += LU(i, k) * u;
    }
    for (std::size_t i = 0; i < n; ++i) residual(i, j) -= column[i];
  }
  return detail::in_roundoffs<RealPart<T>>(one_norm(residual), one_norm(A) * RealPart<T>(n));
}

/// |b - Ax| / (|A| |x| u), for the worst column.
template <lufac::Scalar T>
double solve_ratio(const lufac::Matrix<T>& A, const lufac::Matrix<T>& X, const lufac::Matrix<T>& B) {
  lufac::Matrix<T> residual = product(A, X);
  const RealPart<T> norm = one_norm(A);
  double worst = 0;
  for (std::size_t j = 0; j < X.cols(); ++j) {
    for (std::size_t i = 0; i < X.rows(); ++i) residual(i, j) -= B(i, j);
    const RealPart<T> scale = norm * detail::column_norm(X, j);
    worst = detail::worse(worst, detail::in_roundoffs(detail::column_norm(residual, j), scale));
  }
  return worst;
}

/// |x - x*| rcond / (|x*| u), for the worst column.
template <lufac::Scalar T>
double error_ratio(lufac::Matrix<T> X, const lufac::Matrix<T>& exact, const RealPart<T>& rcond) {
  double worst = 0;
  for (std::size_t j = 0; j < X.cols(); ++j) {
    for (std::size_t i = 0; i < X.rows(); ++i) X(i, j) -= exact(i, j);
    const RealPart<T> error = detail::column_norm(X, j) * rcond;
    worst = detail::worse(worst, detail::in_roundoffs(error, detail::column_norm(exact, j)));
  }
  return worst;
}

/// An estimate of rcond over the true value, or the reverse if that is larger.
inline double rcond_ratio(double estimate, double truth) {
  return estimate == truth ? 1 : detail::worse(estimate / truth, truth / estimate);
}

}  // namespace homework::grading
