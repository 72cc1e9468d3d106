// QR and eigenvalues. tests/bindings/python/test_analysis.py also compares the eigenvalues with NumPy's.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include <lufac/eigenvalues.hpp>
#include <lufac/qr.hpp>

namespace qr_test {
namespace {

using Matrix = lufac::Matrix<double>;
using testing::DoubleNear, testing::Pointwise;

TEST(QR, KeepsWhatTheNormalEquationsLose) {
  // Lauchli's matrix, whose A'A rounds to a singular one.
  const double e = 1e-9;
  const lufac::QR qr(Matrix{{1, 1}, {e, 0}, {0, e}});
  EXPECT_THAT(qr.solve({3, e, 2 * e}), Pointwise(DoubleNear(1e-6), {1.0, 2.0}));
}

TEST(QR, LeavesAResidualNormalToTheColumnsAtAnyScale) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (const double scale : {1.0, 1e-200, 1e200}) {
    Matrix A(30, 7);
    std::vector<double> b(30);
    std::generate_n(A.data(), 30 * 7, [&] { return scale * normal(random); });
    std::ranges::generate(b, [&] { return normal(random); });
    const std::vector<double> x = lufac::QR(A).solve(b);
    for (std::size_t k = 0; k < A.rows() * A.cols(); ++k) b[k % 30] -= A.data()[k] * x[k / 30];
    for (std::size_t j = 0; j < A.cols(); ++j)
      EXPECT_NEAR(std::inner_product(b.begin(), b.end(), &A(0, j), 0.0) / scale, 0, 1e-13);
  }
}

TEST(QR, FindsTheRank) {
  EXPECT_EQ(lufac::QR(Matrix{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 1, 1}}).rank(1e-13), 2U);
  EXPECT_EQ(lufac::QR(Matrix{{1, 2, 3}, {4, 5, 7}}).rank(1e-13), 2U);
  EXPECT_EQ(lufac::QR(Matrix(3, 2)).rank(0), 0U);
  EXPECT_THROW(static_cast<void>(lufac::QR(Matrix(3, 2)).solve({1, 2})), std::invalid_argument);
}

TEST(Eigenvalues, OfACycleAreTheRootsOfUnityInAnyUnits) {
  // The usual shifts make no progress on this matrix.
  for (const std::size_t n : {2U, 3U, 4U, 9U, 40U}) {
    Matrix A(n, n);
    const auto unit = [](std::size_t i) { return std::pow(1e12, static_cast<double>(i % 3) - 1); };
    for (std::size_t i = 0; i < n; ++i) A((i + 1) % n, i) = unit((i + 1) % n) / unit(i);
    const std::vector<std::complex<double>> found = lufac::eigenvalues(A);
    ASSERT_EQ(found.size(), n);
    for (std::size_t k = 0; k < n; ++k) {
      const std::size_t turns = (k + 1) / 2;
      const double angle = 2 * std::numbers::pi * static_cast<double>(turns) / static_cast<double>(n);
      EXPECT_LT(std::abs(found[k] - std::polar(1.0, k % 2 == 1 ? angle : -angle)), 1e-10) << n << ' ' << k;
    }
  }
}

TEST(Eigenvalues, OfOddMatrices) {
  using Spectrum = std::vector<std::complex<double>>;
  EXPECT_EQ(lufac::eigenvalues({}), Spectrum());
  EXPECT_EQ(lufac::eigenvalues({{1e-300, 1e300}, {0, 2}}), (Spectrum{2, 1e-300}));
  EXPECT_TRUE(std::isnan(lufac::eigenvalues({{1, NAN}, {0, 2}})[0].real()));
  EXPECT_THROW(static_cast<void>(lufac::eigenvalues(Matrix(2, 3))), std::invalid_argument);
}

}  // namespace
}  // namespace qr_test
