// Every flag of the three calls, for every kind of matrix and number.
#include <functional>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "tests/lufac/support.hpp"

namespace lufac_test {
namespace {

using Kind = lufac::Flag::Kind;
using Wide =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<40>, boost::multiprecision::et_off>;
using WideLazy = boost::multiprecision::number<Wide::backend_type, boost::multiprecision::et_on>;

/// What a call returned and left behind.
template <class T>
struct Outcome {
  lufac::Flag flag;
  Matrix<T> matrix;
  Swaps p;
};

enum class Storage { matrix, fixed, view, band };
constexpr std::array storages{Storage::matrix, Storage::fixed, Storage::view, Storage::band};

/// Calls work(A) with a 3 x 3 matrix in the given storage.
template <class T, class Work>
Outcome<T> stored_as(Storage storage, Matrix<T> A, Work work) {
  if (storage == Storage::fixed) {
    lufac::FixedMatrix<T, 3> fixed;
    std::copy_n(A.data(), 9, fixed.data());
    return work(fixed);
  }
  if (storage == Storage::view) return work(Padded<T>(A).view());
  if (storage == Storage::band) return work(to_band(A, {2, 2}));
  return work(A);
}

template <class T>
Outcome<T> lufac_in(Storage storage, const Matrix<T>& A) {
  return stored_as(storage, A, [](auto&& stored) {
    Swaps p(7, 99);
    const lufac::Flag flag = lufac::LUfac(stored, p);
    return Outcome<T>{flag, to_matrix(stored), p};
  });
}

/// One right-hand side goes in as a vector, several as a matrix.
template <class T>
Outcome<T> lsolve_in(Storage storage, const Matrix<T>& LU, const Swaps& p, Matrix<T> B) {
  return stored_as(storage, LU, [&](const auto& stored) {
    const std::span<T> b(B.data(), B.rows());
    const lufac::Flag flag = B.cols() == 1 ? lufac::Lsolve(stored, p, b) : lufac::Lsolve(stored, p, B);
    return Outcome<T>{flag, B, p};
  });
}

template <class T>
Outcome<T> usolve_in(Storage storage, const Matrix<T>& LU, Matrix<T> C) {
  return stored_as(storage, LU, [&](const auto& stored) {
    const std::span<T> c(C.data(), C.rows());
    const lufac::Flag flag = C.cols() == 1 ? lufac::Usolve(stored, c) : lufac::Usolve(stored, C);
    return Outcome<T>{flag, C, {}};
  });
}

template <class T>
Matrix<T> converted(const Matrix<double>& A) {
  Matrix<T> copy(A.rows(), A.cols());
  for (std::size_t i = 0; i < A.rows() * A.cols(); ++i) copy.data()[i] = T(RealPart<T>(A.data()[i]));
  return copy;
}

template <class T>
class Flags : public testing::Test {
 protected:
  static void in_every_form(const std::function<void(Storage, std::size_t)>& test) {
    for (const Storage storage : storages) {
      for (const std::size_t cols : {1, 4}) {
        SCOPED_TRACE(testing::Message()
                     << "storage " << static_cast<int>(storage) << ", " << cols << " columns");
        test(storage, cols);
      }
    }
  }

  // Every step with these is exact in binary.
  const Matrix<T> A = converted<T>({{1, 2, 4}, {4, 4, 8}, {2, 4, 6}});
  const Matrix<T> U = converted<T>({{4, 4, 8}, {0, 2, 2}, {0, 0, 1}});
  const T huge = T(std::numeric_limits<RealPart<T>>::max());
};

using Numbers =
    testing::Types<float, double, long double, std::complex<double>, std::complex<float>, Wide, WideLazy>;
TYPED_TEST_SUITE(Flags, Numbers, );

TYPED_TEST(Flags, AreZeroForAnExampleWorkedByHand) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    const Outcome<T> factored = lufac_in(storage, this->A);
    EXPECT_EQ(factored.flag.iflag(), 0);
    EXPECT_EQ(factored.p, (Swaps{1, 2, 2}));
    const bool rows_swapped = storage != Storage::band;
    EXPECT_TRUE(
        factored.matrix ==
        converted<T>({{4, 4, 8}, {rows_swapped ? 0.5 : 0.25, 2, 2}, {rows_swapped ? 0.25 : 0.5, 0.5, 1}}));

    Matrix<T> X(3, cols);
    for (std::size_t i = 0; i < 3 * cols; ++i) X.data()[i] = T(RealPart<T>(i + 1));
    const Outcome<T> forward = lsolve_in(storage, factored.matrix, factored.p, product(this->A, X));
    const Outcome<T> back = usolve_in(storage, factored.matrix, forward.matrix);
    EXPECT_TRUE(forward.flag.ok() && forward.matrix == product(this->U, X));
    EXPECT_TRUE(back.flag.ok() && back.matrix == X);
  });
}

TYPED_TEST(Flags, RefuseAMatrixThatIsNotSquare) {
  using T = TypeParam;
  for (const auto& [rows, cols] : {std::pair<std::size_t, std::size_t>{2, 3}, {3, 2}, {0, 1}}) {
    const Matrix<T> given = random_matrix<T>(rows, cols, 1);
    Matrix<T> oblong = given;
    Swaps p{7};
    Matrix<T> B(rows, 1);
    for (const lufac::Flag flag : {lufac::LUfac(oblong, p), lufac::LUfac(Padded<T>(given).view(), p),
                                   lufac::Lsolve(oblong, no_swaps(rows), B), lufac::Usolve(oblong, B)}) {
      EXPECT_TRUE(flag.kind() == Kind::not_square && flag.iflag() == 1);
    }
    EXPECT_TRUE(oblong == given && p == Swaps{7});
  }
}

TYPED_TEST(Flags, RefuseSizesThatDifferBeforeLookingAtValues) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    Matrix<T> LU = this->U;
    LU(1, 1) = non_finite_values<T>()[0];
    for (const std::size_t wrong : {0, 2, 4}) {
      const Matrix<T> B = random_matrix<T>(wrong, cols, 1);
      for (const Outcome<T>& outcome : {lsolve_in(storage, LU, no_swaps(3), B), usolve_in(storage, LU, B),
                                        lsolve_in(storage, LU, no_swaps(wrong), B)}) {
        EXPECT_TRUE(outcome.flag.kind() == Kind::size_mismatch && outcome.flag.iflag() == 1);
        EXPECT_TRUE(outcome.matrix == B);
      }
      EXPECT_EQ(lsolve_in(storage, LU, no_swaps(wrong), Matrix<T>(3, cols)).flag.kind(), Kind::size_mismatch);
    }
  });
  Matrix<T> kept = this->A;
  std::array<std::size_t, 2> too_short{};
  EXPECT_EQ(lufac::LUfac(kept, too_short).kind(), Kind::size_mismatch);
  EXPECT_TRUE(kept == this->A);
}

TYPED_TEST(Flags, RefuseWhatIsNoSwapRecord) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    const Matrix<T> B = random_matrix<T>(3, cols, 1);
    for (const Swaps& p : {Swaps{1, 2, 0}, Swaps{1, 2, 3}, Swaps{0, 0, 2}, Swaps{~std::size_t{0}, 1, 2}}) {
      const Outcome<T> outcome = lsolve_in(storage, this->U, p, B);
      EXPECT_TRUE(outcome.flag.kind() == Kind::bad_pivots && outcome.flag.iflag() == 1);
      EXPECT_TRUE(outcome.matrix == B);
    }
  });
  Matrix<T> B(3, 1);
  EXPECT_EQ(lufac::Lsolve(to_band(this->U, {1, 1}), Swaps{2, 1, 2}, B).kind(), Kind::bad_pivots);
}

TYPED_TEST(Flags, NameTheLastZeroOnTheDiagonal) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    const Matrix<T> C = random_matrix<T>(3, cols, 1);
    Matrix<T> LU = this->U;
    for (int j = 0; j < 3; ++j) {
      LU(j, j) = T(0);
      const Outcome<T> outcome = usolve_in(storage, LU, C);
      EXPECT_EQ(outcome.flag.iflag(), j + 2);
      EXPECT_TRUE(outcome.flag.kind() == Kind::zero_pivot && outcome.matrix == C);
      EXPECT_EQ(lufac_in(storage, LU).flag.iflag(), 0);
    }
  });
}

TYPED_TEST(Flags, FindNanAndInfinityAtEachPlace) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    for (const T& bad : non_finite_values<T>()) {
      for (std::size_t place = 0; place < 9; ++place) {
        for (Matrix<T> spoilt : {this->A, this->U, Matrix<T>(3, 3)}) {
          spoilt.data()[place] = bad;
          const Outcome<T> outcome = lufac_in(storage, spoilt);
          EXPECT_TRUE(outcome.flag.kind() == Kind::non_finite && outcome.flag.iflag() == -1) << place;
          EXPECT_TRUE(is_swap_record(outcome.p, 3));
        }
        // Each solve minds its own triangle alone.
        Matrix<T> LU = this->U;
        LU.data()[place] = bad;
        const bool in_lower = place % 3 > place / 3;
        EXPECT_EQ(lsolve_in(storage, LU, no_swaps(3), Matrix<T>(3, cols)).flag.iflag(), in_lower ? -1 : 0);
        EXPECT_EQ(usolve_in(storage, LU, Matrix<T>(3, cols)).flag.iflag(), in_lower ? 0 : -1);
      }
      for (std::size_t place = 0; place < 3 * cols; ++place) {
        Matrix<T> B(3, cols);
        B.data()[place] = bad;
        EXPECT_EQ(lsolve_in(storage, this->U, {1, 2, 2}, B).flag.iflag(), -1);
        EXPECT_EQ(usolve_in(storage, this->U, B).flag.iflag(), -1);
        EXPECT_EQ(usolve_in(storage, Matrix<T>(3, 3), B).flag.iflag(), -1) << "it comes before a zero pivot";
      }
    }
  });
}

TYPED_TEST(Flags, FindOverflow) {
  using T = TypeParam;
  this->in_every_form([&](Storage storage, std::size_t cols) {
    Matrix<T> growing = converted<T>({{1, 1, 0}, {-1, 1, 0}, {0, 0, 0.5}});
    Matrix<T> B(3, cols);
    std::fill_n(&B(0, cols - 1), 3, this->huge);
    EXPECT_EQ(lsolve_in(storage, growing, no_swaps(3), B).flag.iflag(), -1);
    EXPECT_EQ(usolve_in(storage, growing, B).flag.iflag(), -1);
    growing(0, 1) = growing(1, 1) = this->huge;
    EXPECT_EQ(lufac_in(storage, growing).flag.iflag(), -1);
  });
}

TYPED_TEST(Flags, AreZeroWhenThereIsNothingToDo) {
  using T = TypeParam;
  std::vector<T> b;
  EXPECT_EQ(factor_and_solve(Matrix<T>(), b), 0);
  EXPECT_EQ(factor_and_solve(lufac::FixedMatrix<T, 0>(), b), 0);
  EXPECT_EQ(factor_and_solve(lufac::MatrixView<T>(nullptr, 0, 0), b), 0);
  EXPECT_EQ(factor_and_solve(lufac::BandMatrix<T>(0, {1, 1}), Matrix<T>(0, 4)), 0);
  EXPECT_EQ(factor_and_solve(random_matrix<T>(12, 12, 1), Matrix<T>(12, 0)), 0);
}

TYPED_TEST(Flags, AndRatiosAreRightForLapacksElevenTypes) {
  using T = TypeParam;
  for (const auto& [type, name] : matrix_types) {
    for (const std::size_t n : matrix_sizes) {
      if (n > 10 && sizeof(RealPart<T>) > sizeof(long double)) continue;  // slow, and no new path
      SCOPED_TRACE(testing::Message() << name << ", n = " << n);
      const Matrix<T> given = test_matrix<T>(type, n, n);
      Matrix<T> LU = given;
      Swaps p;
      ASSERT_EQ(lufac::LUfac(LU, p).iflag(), 0);
      ASSERT_TRUE(is_swap_record(p, n));
      EXPECT_LT(factor_ratio(given, LU, p), ratio_limit);

      const RealPart<T> rcond = true_rcond(given);
      const int expected = is_singular(type, n) ? static_cast<int>(zero_columns(type, n).second) + 1 : 0;
      for (const std::size_t cols : {1, 15}) {
        const Matrix<T> exact = random_matrix<T>(n, cols, cols);
        const Matrix<T> B = product(given, exact);
        for (const bool banded : {false, true}) {
          Matrix<T> X = B;
          ASSERT_EQ(
              banded ? factor_and_solve(to_band(given, {n, n}), X) : factor_and_solve(Matrix<T>(given), X),
              expected);
          if (expected != 0) continue;
          EXPECT_LT(solve_ratio(given, X, B), ratio_limit);
          EXPECT_LT(error_ratio(X, exact, rcond), ratio_limit);
        }
      }
    }
  }
}

TEST(Flag, SaysWhatHappened) {
  EXPECT_EQ(lufac::Flag().message(), "done");
  EXPECT_NE(lufac::Flag(Kind::zero_pivot, 4).message().find("U(5, 5)"), std::string::npos);
  EXPECT_NE(lufac::Flag(Kind::not_square).message().find("not square"), std::string::npos);
  EXPECT_NE(lufac::Flag(Kind::size_mismatch).message().find("sizes"), std::string::npos);
  EXPECT_NE(lufac::Flag(Kind::bad_pivots).message().find("swap record"), std::string::npos);
  EXPECT_NE(lufac::Flag(Kind::non_finite).message().find("NaN"), std::string::npos);
}

}  // namespace
}  // namespace lufac_test
