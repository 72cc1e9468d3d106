#include <cmath>
#include <complex>
#include <vector>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <gtest/gtest.h>

#include <lufac/lufac.hpp>

#include "homework/tools/grade/test_matrices.hpp"

namespace {

using lufac::Matrix;
using Kind = lufac::Flag::Kind;
namespace grading = homework::grading;

template <class T>
struct Factored {
  explicit Factored(const Matrix<T>& matrix) : A(matrix), LU(matrix) {
    EXPECT_TRUE(lufac::LUfac(LU, p).ok());
  }
  Matrix<T> A;
  Matrix<T> LU;
  std::vector<std::size_t> p;
};

template <class T>
class Diagnostics : public testing::Test {};
using Types = testing::Types<float, double, std::complex<double>, boost::multiprecision::cpp_bin_float_50>;
TYPED_TEST_SUITE(Diagnostics, Types, );

// det = -3, and the inverse is [-2 -4 3; -2 11 -6; 3 -6 3] / 3, so the condition number is 19 * 7.
TYPED_TEST(Diagnostics, MatchAHandCalculation) {
  using T = TypeParam;
  const double tolerance =
      1000 * static_cast<double>(std::numeric_limits<lufac::RealPart<T>>::epsilon()) + 1e-13;
  const Factored<T> f({{1, 2, 3}, {4, 5, 6}, {7, 8, 10}});
  const lufac::Determinant<T> det = lufac::determinant(f.LU, f.p);
  EXPECT_NEAR(static_cast<double>(det.log_abs), std::log(3), tolerance);
  EXPECT_EQ(det.sign, T(-1));
  EXPECT_EQ(lufac::growth_factor(f.A, f.LU), 1);
  EXPECT_NEAR(static_cast<double>(lufac::estimate_condition(f.A, f.LU, f.p).rcond) * 133, 1, tolerance);

  std::vector<T> x{30, 36, 45};
  ASSERT_TRUE(lufac::solve_transposed(f.LU, f.p, x).ok());
  for (int i = 0; i < 3; ++i) EXPECT_LT(lufac::detail::modulus(T(x[i] - T(i + 1))), tolerance);

  // The residual of x = (1, 1, 2) is (3, 6, 10), and |A| |x| + |b| = 25 * 2 + 25.
  const std::vector<T> b{6, 15, 25};
  x = {1, 1, 2};
  EXPECT_NEAR(static_cast<double>(lufac::backward_error(f.A, x, b)), 10.0 / 75, tolerance);
  const lufac::Refinement<T> refinement = lufac::refine(f.A, f.LU, f.p, b, x);
  EXPECT_GE(refinement.steps, 1U);
  for (const T& entry : x) EXPECT_LT(lufac::detail::modulus(T(entry - T(1))), tolerance);
}

TEST(TransposedSolve, ConjugatesOnlyWhenAsked) {
  using C = std::complex<double>;
  const Factored<C> f({{1, C(0, 1)}, {C(0, 2), 2}});
  std::vector<C> plain{C(1, 2), C(2, 1)};
  std::vector<C> conjugate{C(1, -2), C(2, -1)};
  ASSERT_TRUE(lufac::solve_transposed(f.LU, f.p, plain).ok());
  ASSERT_TRUE(lufac::solve_transposed(f.LU, f.p, conjugate, lufac::Transpose::conjugate).ok());
  for (const C& x : {plain[0], plain[1], conjugate[0], conjugate[1]}) EXPECT_LT(std::abs(x - 1.0), 1e-15);
}

TEST(ConditionEstimate, IsCloseAboveTheTruthOnEveryType) {
  for (const auto& [type, name] : grading::matrix_types) {
    for (const std::size_t n : grading::matrix_sizes) {
      const Factored<double> f(grading::test_matrix<double>(type, n, 5));
      const double estimate = lufac::estimate_condition(f.A, f.LU, f.p).rcond;
      const double truth = grading::is_singular(type, n) ? 0 : grading::true_rcond(f.A);
      EXPECT_GE(estimate, 0.9 * truth) << name << n;
      EXPECT_LE(estimate, 10 * truth) << name << n;
    }
  }
}

TEST(ConditionEstimate, DoesNotDependOnScale) {
  for (const double a : {0x1p-1030, 1.0, 0x1.8p1022}) {
    const Factored<double> f({{2 * a, a}, {a, 2 * a}});
    EXPECT_NEAR(lufac::estimate_condition(f.A, f.LU, f.p).rcond, 1.0 / 3, 1e-12) << a;
  }
}

TEST(DiagnosticsOfBadInput, AreFlagged) {
  const Factored<double> f({{1, 2}, {3, 6}});
  std::vector<double> x{1, 2};
  std::vector<double> short_x{1};
  EXPECT_EQ(lufac::determinant(f.LU, f.p).sign, 0);
  EXPECT_EQ(lufac::estimate_condition(f.A, f.LU, f.p).rcond, 0);
  EXPECT_EQ(lufac::solve_transposed(f.LU, f.p, x).iflag(), 3);
  EXPECT_EQ(lufac::refine(f.A, f.LU, f.p, x, x).flag.iflag(), 3);
  EXPECT_EQ(x, (std::vector<double>{1, 2}));
  EXPECT_EQ(lufac::solve_transposed(f.LU, f.p, short_x).kind(), Kind::size_mismatch);
  EXPECT_EQ(lufac::refine(f.A, f.LU, f.p, x, short_x).flag.kind(), Kind::size_mismatch);
  EXPECT_EQ(lufac::determinant(f.LU, std::vector<std::size_t>{1, 0}).flag.kind(), Kind::bad_pivots);
  EXPECT_TRUE(std::isnan(lufac::backward_error(f.A, short_x, x)));
  EXPECT_TRUE(std::isnan(lufac::backward_error(f.A, std::vector<double>{NAN, 1}, x)));
}

}  // namespace
