// Inputs that have broken other LU codes: alone, and placed in larger matrices so that every kernel meets
// them.
#include <cmath>
#include <functional>

#include "tests/lufac/support.hpp"

namespace lufac_test {
namespace {

/// Where a small system lies in an identity matrix of order n, and how that is stored and solved.
struct Placement {
  std::size_t n;
  std::size_t first;
  std::size_t cols;
  bool banded;
};

void in_every_placement(std::size_t size, const std::function<void(const Placement&)>& test) {
  for (const std::size_t n : {size, std::size_t{7}, std::size_t{19}, std::size_t{70}}) {
    for (const std::size_t first : {std::size_t{0}, std::min(n / 2 - 1, n - size), n - size}) {
      SCOPED_TRACE(testing::Message() << "n = " << n << ", from row " << first);
      for (const std::size_t cols : {1, 5}) {
        for (const bool banded : {false, true}) test({n, first, cols, banded});
      }
    }
  }
}

/// The first iflag that is not 0, counted as in the small system, and the small system's solution.
template <class T>
std::pair<int, std::vector<T>> solve_placed(const Placement& at, const Matrix<T>& small, std::vector<T> b) {
  Matrix<T> A = scaled_identity(at.n, T(1));
  Matrix<T> B(at.n, at.cols);
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) A(at.first + i, at.first + j) = small(i, j);
    B(at.first + i, at.cols - 1) = b[i];
  }
  const int iflag = at.banded ? factor_and_solve(to_band(A, {9, 7}), B) : factor_and_solve(A, B);
  std::copy_n(&B(at.first, at.cols - 1), b.size(), b.begin());
  return {iflag > 1 ? iflag - static_cast<int>(at.first) : iflag, b};
}

template <class T>
void expect_solution(const Matrix<T>& A, const std::vector<T>& b, const std::vector<T>& x) {
  in_every_placement(b.size(),
                     [&](const Placement& at) { EXPECT_EQ(solve_placed(at, A, b), std::pair(0, x)); });
}

template <class T>
void expect_iflag(const Matrix<T>& A, int iflag) {
  in_every_placement(A.rows(), [&](const Placement& at) {
    EXPECT_EQ(solve_placed(at, A, std::vector<T>(A.rows(), T(1))).first, iflag);
  });
}

template <class T>
class HardCases : public testing::Test {};
TYPED_TEST_SUITE(HardCases, TunedTypes, );

TYPED_TEST(HardCases, PivotsWhoseReciprocalsOverflowOrUnderflow) {
  using T = TypeParam;
  using Limits = std::numeric_limits<RealPart<T>>;
  for (const RealPart<T> scale : {Limits::min() / 256, 2 * Limits::denorm_min(), 1 / Limits::min()}) {
    std::vector<T> units{T(1)};
    if constexpr (lufac::Complex<T>) units = {T(1, 0), T(0, 1), T(1, -1)};
    for (const T& unit : units) {
      const T a = unit * scale;
      expect_solution<T>({{a + a, a}, {a, a + a}}, {a + a + a, a + a + a}, {T(1), T(1)});
    }
  }
}

TYPED_TEST(HardCases, BadScalingIsSolved) {
  using T = TypeParam;
  const T tiny(1e-20F);
  expect_solution<T>({{tiny, T(0)}, {T(0), T(1)}}, {tiny, T(1)}, {T(1), T(1)});
}

TYPED_TEST(HardCases, SingularMatricesEndInTheirZeroPivot) {
  using T = TypeParam;
  expect_iflag<T>({{1, 2, 3}, {4, 5, 6}, {8, 10, 12}}, 4);
  expect_iflag<T>(Matrix<T>(2, 2), 3);
  expect_iflag<T>({{0, 1}, {0, 0}}, 3);
  expect_iflag<T>({{0, 1}, {0, 1}}, 2);
  expect_iflag<T>({{49, 3}, {49, 3}}, 3);  // 49 * (1 / 49) is not 1
}

TYPED_TEST(HardCases, OverflowInEliminationIsFlagged) {
  using T = TypeParam;
  const T big(std::numeric_limits<RealPart<T>>::max() * RealPart<T>(0.6));
  expect_iflag<T>({{big, big}, {-big, big}}, -1);
}

TYPED_TEST(HardCases, NanOrInfinityAnywhereIsFlagged) {
  using T = TypeParam;
  const std::vector<T> values = non_finite_values<T>();
  for (const std::size_t n : {4, 8, 9, 21, 70}) {
    // The zeros tempt a kernel to skip the step that would have carried the NaN to the diagonal.
    for (const Matrix<T>& clean : {random_matrix<T>(n, n, n), scaled_identity(n, T(1)), Matrix<T>(n, n)}) {
      for (std::size_t place = 0; place < n * n; place += n < 30 ? 1 : 47) {
        Matrix<T> A = clean;
        A.data()[place] = values[(place + place / n) % values.size()];
        lufac::BandMatrix<T> band = to_band(A, {9, 7});
        const bool in_band = place % n <= place / n + 9 && place / n <= place % n + 7;
        Swaps p;
        ASSERT_EQ(lufac::LUfac(A, p).iflag(), -1) << "n = " << n << ", entry " << place;
        ASSERT_TRUE(is_swap_record(p, n));
        ASSERT_EQ(lufac::LUfac(band, p).iflag(), in_band ? -1 : 0) << "n = " << n << ", entry " << place;
        ASSERT_TRUE(is_swap_record(p, n));
      }
    }
  }
}

TYPED_TEST(HardCases, EachSolveFlagsNanInItsOwnTriangleAndInTheRightSides) {
  using T = TypeParam;
  const std::vector<T> values = non_finite_values<T>();
  constexpr std::size_t n = 27;
  for (const std::size_t cols : {1, 5}) {
    const auto iflags = [](const auto& LU, Matrix<T> B) {
      Matrix<T> C = B;
      return std::pair(lufac::Lsolve(LU, no_swaps(n), B).iflag(), lufac::Usolve(LU, C).iflag());
    };
    for (std::size_t place = 0; place < n * n; ++place) {
      Matrix<T> LU = scaled_identity(n, T(1));
      Matrix<T> B(n, cols);
      const bool in_lower = place % n > place / n;
      LU.data()[place] = values[place % values.size()];
      ASSERT_EQ(iflags(LU, B), in_lower ? std::pair(-1, 0) : std::pair(0, -1)) << place;
      ASSERT_EQ(iflags(to_band(LU, {n, n}), B), iflags(LU, B)) << place;
      if (place >= n * cols) continue;
      B.data()[place] = values[place % values.size()];
      LU = scaled_identity(n, T(1));
      ASSERT_EQ(iflags(LU, B), std::pair(-1, -1)) << place;
      ASSERT_EQ(iflags(to_band(LU, {0, 0}), B), std::pair(-1, -1)) << place;
    }
  }
}

TYPED_TEST(HardCases, AZeroColumnAnywhereLeavesSoundFactors) {
  using T = TypeParam;
  constexpr std::size_t n = 35;
  for (std::size_t j = 0; j < n; ++j) {
    Matrix<T> A = random_matrix<T>(n, n, j);
    std::fill_n(&A(0, j), n, T(0));
    Matrix<T> LU = A;
    Swaps p;
    std::vector<T> b(n);
    ASSERT_EQ(lufac::LUfac(LU, p).iflag(), 0);
    EXPECT_EQ(p[j], j);
    EXPECT_LT(factor_ratio(A, LU, p), ratio_limit);
    EXPECT_EQ(lufac::Usolve(LU, b).iflag(), static_cast<int>(j) + 2);
    EXPECT_EQ(factor_and_solve(to_band(A, {9, 7}), b), static_cast<int>(j) + 2);
  }
}

TYPED_TEST(HardCases, TiesGoToTheFirstLargestEntry) {
  using T = TypeParam;
  T equal(-7);
  if constexpr (lufac::Complex<T>) equal = T(3, -4);  // a tie in |re| + |im| alone
  for (const std::size_t n : {3, 8, 37}) {
    for (std::size_t first = 0; first < n; ++first) {
      for (std::size_t second = first + 1; second < n; ++second) {
        Matrix<T> A = scaled_identity(n, T(1));
        A(first, 0) = equal;
        A(second, 0) = T(7);
        Swaps p;
        ASSERT_TRUE(lufac::LUfac(A, p).ok());
        ASSERT_EQ(p[0], first) << "n = " << n << ", tied with " << second;
      }
    }
  }
}

TYPED_TEST(HardCases, WilkinsonsMatrixDoublesItsLastColumnAtEachStep) {
  using T = TypeParam;
  constexpr std::size_t n = 60;
  Matrix<T> A = scaled_identity(n, T(1));
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) A(i, j) = T(-1);
    A(i, n - 1) = T(1);
  }
  Swaps p;
  ASSERT_TRUE(lufac::LUfac(A, p).ok());
  EXPECT_EQ(p, no_swaps(n));
  EXPECT_EQ(A(n - 1, n - 1), T(0x1p59F));
}

TEST(HardCase, ARepeatedRowLeavesAnExactZeroAtAnySize) {
  for (const std::size_t n : {5, 9, 30, 100, 300}) {
    Matrix<double> A = random_matrix<double>(n, n, n);
    for (std::size_t j = 0; j < n; ++j) A(n - 2, j) = A(1, j);
    EXPECT_EQ(factor_and_solve(A, std::vector<double>(n)), static_cast<int>(n) + 1);
  }
}

TEST(HardCase, NoUpdateIsFusedInASmallMatrix) {
  EXPECT_EQ(factor_and_solve(Matrix<double>{{1, 2}, {3, 6}}, std::vector<double>(2)), 3);
  EXPECT_EQ(factor_and_solve(lufac::FixedMatrix<double, 2>{{1, 2}, {3, 6}}, std::array<double, 2>{}), 3);
  EXPECT_EQ(factor_and_solve(to_band<double>({{1, 2}, {3, 6}}, {1, 1}), std::vector<double>(2)), 3);
}

TEST(HardCase, TheRecordHoldsSwapsAndNotTheOrderOfRows) {
  Matrix<double> A{{0, 2.5, -1, 3}, {4, -0.125, 2, 0}, {-1.5, 6, 0, 1000}, {2, 1, -7.25, 0.5}};
  Swaps p;
  ASSERT_TRUE(lufac::LUfac(A, p).ok());
  EXPECT_EQ(p, (Swaps{1, 2, 3, 3}));
  std::vector<double> order{1, 2, 3, 4};
  ASSERT_TRUE(lufac::Lsolve(Matrix<double>(4, 4), p, order).ok());
  EXPECT_EQ(order, (std::vector<double>{2, 3, 4, 1}));
}

TEST(HardCase, ComplexDivisionIsAccurateAtEveryScale) {
  using Z = std::complex<double>;
  using Exact = std::complex<long double>;
  Random random(1);
  for (int divisor_exponent = -1060; divisor_exponent <= 1023; divisor_exponent += 7) {
    for (const int exponent : {-1000, -500, 0, 500, 1023}) {
      if (std::abs(exponent - divisor_exponent) > 1000) continue;
      const Z a = random.next<Z>() * std::ldexp(1.0, exponent);
      const Z z = random.next<Z>() * std::ldexp(1.0, divisor_exponent);
      const Exact exact = Exact(a) / Exact(z);
      for (const std::size_t n : {1, 9}) {
        std::vector<Z> x(n, a);
        ASSERT_TRUE(lufac::Usolve(scaled_identity(n, z), x).ok());
        ASSERT_LT(std::abs(Exact(x[0]) / exact - 1.0L), 1e-15L) << a << " / " << z;
      }
    }
  }
}

}  // namespace
}  // namespace lufac_test
