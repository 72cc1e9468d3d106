// The tuned kernels at every size, against the textbook and LAPACK's ratios.
#include <memory>
#include <random>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "tests/lufac/support.hpp"
#include "tests/support/allocations.hpp"

namespace lufac_test {
namespace {

/// PA = LU with small integers in U and quarters in L, so that no order of operations rounds anything.
template <class T>
struct ExactProblem {
  Matrix<T> A;
  Matrix<T> LU;
  Swaps p;
};

template <class T>
T small_integer(Random& random) {
  const T x = random.next<T>();
  if constexpr (lufac::Complex<T>) {
    return {std::round(x.real() * 1.5), std::round(x.imag() * 1.5)};
  } else {
    return std::round(x * 3);
  }
}

/// Its multipliers are below 1 in size, so each pivot is the intended one. U has a full diagonal and few
/// other entries, which keeps the product cheap, while L is full.
template <class T>
ExactProblem<T> exact_problem(std::size_t n) {
  Random random(n);
  ExactProblem<T> problem{Matrix<T>(n, n), Matrix<T>(n, n), Swaps(n)};
  auto& [A, LU, p] = problem;
  const auto any_below = [&](std::size_t end) {
    return static_cast<std::size_t>((random.next<double>() + 1) / 2 * static_cast<double>(end));
  };
  for (std::size_t j = 0; j < n; ++j) {
    p[j] = j + any_below(n - j);
    for (std::size_t i = j + 1; i < n; ++i) LU(i, j) = small_integer<T>(random) / RealPart<T>(4);
    for (int count = 0; count < 12; ++count) LU(any_below(j), j) = small_integer<T>(random);
    LU(j, j) = T(j % 2 == 0 ? 3 : -49);
    for (std::size_t k = 0; k <= j; ++k) {
      if (LU(k, j) == T(0)) continue;
      A(k, j) += LU(k, j);
      for (std::size_t i = k + 1; i < n; ++i) A(i, j) += LU(i, k) * LU(k, j);
    }
  }
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t k = n; k-- > 0;) std::swap(A(k, j), A(p[k], j));
  }
  return problem;
}

/// The right-hand sides repeat a few solutions, so that they too are cheap to make.
template <class T>
void expect_exact_results(std::size_t n, std::size_t cols) {
  SCOPED_TRACE(testing::Message() << "n = " << n);
  const ExactProblem<T> problem = exact_problem<T>(n);
  Padded<T> A(problem.A);
  Swaps p;
  ASSERT_TRUE(lufac::LUfac(A.view(), p).ok());
  ASSERT_EQ(p, problem.p);
  ASSERT_TRUE(to_matrix(A.view()) == problem.LU && A.gaps_untouched());

  Random random(cols);
  Matrix<T> few(n, 3);
  std::generate_n(few.data(), 3 * n, [&] { return small_integer<T>(random); });
  const auto repeated = [&](const Matrix<T>& columns) {
    Matrix<T> all(n, cols);
    for (std::size_t j = 0; j < cols; ++j) std::copy_n(&columns(0, j % 3), n, &all(0, j));
    return all;
  };
  Padded<T> B(repeated(product(problem.A, few)));
  ASSERT_TRUE(lufac::Lsolve(A.view(), p, B.view()).ok() && lufac::Usolve(A.view(), B.view()).ok());
  EXPECT_TRUE(to_matrix(B.view()) == repeated(few) && B.gaps_untouched());
}

template <class T>
class Kernels : public testing::Test {};
TYPED_TEST_SUITE(Kernels, TunedTypes, );

TYPED_TEST(Kernels, PassLapacksRatiosAtEverySizeInAView) {
  using T = TypeParam;
  for (std::size_t n = 0; n <= 130; ++n) {
    SCOPED_TRACE(testing::Message() << "n = " << n);
    const Matrix<T> A = random_matrix<T>(n, n, n);
    Padded<T> LU(A);
    Swaps p;
    ASSERT_TRUE(lufac::LUfac(LU.view(), p).ok());
    ASSERT_TRUE(is_swap_record(p, n) && LU.gaps_untouched());
    EXPECT_LT(factor_ratio(A, to_matrix(LU.view()), p), ratio_limit);
    for (const std::size_t cols : {std::size_t{1}, 2 + n % 17}) {
      const Matrix<T> B = random_matrix<T>(n, cols, cols);
      Padded<T> X(B);
      ASSERT_TRUE(lufac::Lsolve(LU.view(), p, X.view()).ok() && lufac::Usolve(LU.view(), X.view()).ok());
      EXPECT_LT(solve_ratio(A, to_matrix(X.view()), B), ratio_limit);
      EXPECT_TRUE(X.gaps_untouched());
    }
  }
}

TYPED_TEST(Kernels, AreExactAroundEachBlockBoundary) {
  for (const std::size_t n : {191, 192, 193, 255, 256, 257, 481})
    expect_exact_results<TypeParam>(n, n % 64 + 1);
}

TYPED_TEST(Kernels, ChooseTheTextbooksPivots) {
  using T = TypeParam;
  for (std::size_t n = 1; n <= 40; ++n) {
    Matrix<T> A = random_matrix<T>(n, n, n);
    Matrix<T> reference = A;
    Swaps p;
    Swaps expected(n);
    lufac::textbook::LUfac(reference, expected);
    ASSERT_TRUE(lufac::LUfac(A, p).ok());
    EXPECT_EQ(p, expected);
  }
}

// A FixedMatrix is never factored by rows. Entries of -1, 0 and 1 give ties and zero columns in many steps.
template <std::size_t n>
void expect_the_bits_of_a_fixed_matrix() {
  std::mt19937 random(n);
  for (unsigned zeros = 1; zeros < 60; ++zeros) {
    Matrix<double> A(n, n);
    lufac::FixedMatrix<double, n> fixed;
    for (std::size_t k = 0; k < n * n; ++k)
      A.data()[k] = fixed.data()[k] = random() % zeros != 0 ? 0 : random() % 2 == 0 ? 1 : -1;
    Swaps p;
    Swaps expected;
    ASSERT_TRUE(lufac::LUfac(A, p).ok() && lufac::LUfac(fixed, expected).ok());
    EXPECT_EQ(p, expected);
    EXPECT_TRUE(std::equal(A.data(), A.data() + n * n, fixed.data()));
  }
}

TEST(KernelsByRows, SettleTiesAsThoseByColumnsDo) {
  expect_the_bits_of_a_fixed_matrix<19>();
  expect_the_bits_of_a_fixed_matrix<32>();
  expect_the_bits_of_a_fixed_matrix<61>();
}

TYPED_TEST(Kernels, SolveBandsOfEveryShapeAsTheTextbookDoes) {
  using T = TypeParam;
  for (const std::size_t n : {1, 2, 5, 12, 61}) {
    for (const std::size_t lower : {0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 13, 16, 17, 20, 21, 25, 33, 40, 41}) {
      for (const std::size_t upper : {0, 1, 7, 9, 30}) {
        SCOPED_TRACE(testing::Message() << "n = " << n << ", " << lower << " + " << upper << " diagonals");
        Matrix<T> entries = random_matrix<T>(n, n, lower + upper);
        for (std::size_t k = 0; k < n; ++k) entries(k, k) += T(upper < 2 || lower < 2 ? 1.5F : 0);
        const lufac::BandMatrix<T> A = to_band(entries, {lower, upper});
        lufac::BandMatrix<T> reference = A;
        Swaps expected(n);
        lufac::textbook::LUfac(reference, expected);

        lufac::BandMatrix<T> LU = A;
        for (std::size_t j = 0; j < n; ++j) {  // what an earlier factorization may have left
          for (std::size_t i = j - std::min(j, lower + upper); i + upper < j; ++i) LU(i, j) = T(NAN);
        }
        Swaps p;
        ASSERT_TRUE(lufac::LUfac(LU, p).ok());
        EXPECT_EQ(p, expected);
        const Matrix<T> B = product(to_matrix(A), random_matrix<T>(n, 2, n));
        Padded<T> X(B);
        ASSERT_TRUE(lufac::Lsolve(LU, p, X.view()).ok() && lufac::Usolve(LU, X.view()).ok());
        EXPECT_LT(solve_ratio(to_matrix(A), to_matrix(X.view()), B), ratio_limit);
        EXPECT_TRUE(X.gaps_untouched());
      }
    }
  }
}

/// With many ties, zeros of both signs and singular matrices among the inputs.
template <class T, std::size_t N>
void expect_textbook_bits() {
  const auto same_bits = [](const auto& a, const auto& b) {
    return std::equal(a.data(), a.data() + a.rows() * a.cols(), b.data(),
                      [](T x, T y) { return x == y && std::signbit(x) == std::signbit(y); });
  };
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Matrix<T> A = random_matrix<T>(N, N, seed);
    for (T& entry : std::span(A.data(), seed % 2 * N * N)) entry = std::round(entry * 3);
    Matrix<T> LU = A;
    Matrix<T> x = random_matrix<T>(N, 1, seed + 1);
    const Matrix<T> b = x;
    Swaps expected(N);
    lufac::textbook::LUfac(LU, expected);
    lufac::textbook::Lsolve(LU, expected, std::span(x.data(), N));
    lufac::textbook::Usolve(LU, std::span(x.data(), N));

    const auto check = [&](auto stored) {
      Matrix<T> solution = b;
      const int iflag = factor_and_solve(stored, solution);
      ASSERT_TRUE(same_bits(LU, to_matrix(stored))) << "n = " << N << ", seed " << seed;
      ASSERT_TRUE(std::isfinite(x(0, 0)) ? iflag == 0 && same_bits(x, solution) : iflag > 1) << seed;
    };
    lufac::FixedMatrix<T, N> fixed;
    std::copy_n(A.data(), N * N, fixed.data());
    check(fixed);
    check(A);
    check(Padded<T>(A).view());
  }
}

TEST(SmallKernels, GiveTheTextbooksBits) {
  expect_textbook_bits<double, 1>();
  expect_textbook_bits<double, 2>();
  expect_textbook_bits<double, 3>();
  expect_textbook_bits<double, 4>();
  expect_textbook_bits<double, 8>();
  expect_textbook_bits<float, 2>();
  expect_textbook_bits<float, 3>();
  expect_textbook_bits<float, 4>();
}

/// In a new thread, which has no workspace yet: how often the first round allocates, and how often the
/// second.
template <class M>
std::pair<std::size_t, std::size_t> allocations_to_solve(const M& A) {
  std::array<std::size_t, 2> counts{};
  std::jthread([&] {
    for (std::size_t& count : counts) {
      const auto LU = std::make_unique<M>(A);
      Swaps p(A.rows());
      Matrix<lufac::ScalarOf<M>> B(A.rows(), A.rows() < 100 ? 1 : 40);
      const std::size_t before = support::allocation_count();
      const bool ok =
          lufac::LUfac(*LU, p).ok() && lufac::Lsolve(*LU, p, B).ok() && lufac::Usolve(*LU, B).ok();
      count = support::allocation_count() - before;
      EXPECT_TRUE(ok);
    }
  }).join();
  return {counts[0], counts[1]};
}

TYPED_TEST(Kernels, AllocateOneWorkspacePerThreadAndOnlyForLargeMatrices) {
  using T = TypeParam;
  using Counts = std::pair<std::size_t, std::size_t>;
  for (const std::size_t n : {2, 8, 30})
    EXPECT_EQ(allocations_to_solve(random_matrix<T>(n, n, n)), Counts(0, 0));
  const Matrix<T> large = random_matrix<T>(300, 300, 1);
  EXPECT_EQ(allocations_to_solve(large), Counts(1, 0));
  EXPECT_EQ(allocations_to_solve(to_band(large, {9, 7})), Counts(0, 0));

  const auto fixed = std::make_unique<lufac::FixedMatrix<T, 300>>();
  std::copy_n(large.data(), 300 * 300, fixed->data());
  EXPECT_EQ(allocations_to_solve(*fixed), Counts(0, 0));
}

// From n = 813 the kernels use threads, if there are any. The build runs these on one thread and on three as
// well.
TEST(LargeKernels, AreExactAroundTheStepsOfTheThreads) {
  expect_exact_results<double>(812, 1);
  expect_exact_results<double>(896, 675);
  expect_exact_results<double>(897, 33);
  expect_exact_results<float>(1041, 17);
  expect_exact_results<std::complex<double>>(815, 9);
}

TEST(LargeKernels, FindNanAZeroColumnAndASubnormalPivot) {
  constexpr std::size_t n = 820;
  const Matrix<double> clean = random_matrix<double>(n, n, n);
  for (const std::size_t place : {n - 1, n * (n - 1), n * 300 + 127}) {
    Matrix<double> A = clean;
    A.data()[place] = NAN;
    Swaps p;
    EXPECT_EQ(lufac::LUfac(A, p).iflag(), -1);
    EXPECT_TRUE(is_swap_record(p, n));
  }
  Matrix<double> A = clean;
  std::fill_n(&A(0, 256), n, 0.0);
  EXPECT_EQ(factor_and_solve(A, std::vector<double>(n)), 258);

  A = scaled_identity(n, 0x2p-1030);
  A(127, 128) = A(128, 127) = 0x1p-1030;
  std::vector<double> x(n, 0x2p-1030);
  x[127] = x[128] = 0x3p-1030;
  EXPECT_EQ(factor_and_solve(A, x), 0);
  EXPECT_EQ(x, std::vector<double>(n, 1));
}

TEST(LargeKernels, WorkInAForkedChild) {
  expect_exact_results<double>(900, 1);
  const auto factor_again = [] {
    alarm(60);
    expect_exact_results<double>(900, 1);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  };
  const pid_t child = fork();
  if (child == 0) factor_again();
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(LargeKernels, ServeSeveralCallersAtOnce) {
  std::vector<std::jthread> callers;
  for (const std::size_t n : {200, 260, 820, 830}) callers.emplace_back(expect_exact_results<double>, n, 40);
}

}  // namespace
}  // namespace lufac_test
