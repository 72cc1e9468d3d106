#include <vector>

#include <gmock/gmock.h>

#include <lufac/lufac.hpp>

TEST(Contract, SolvesTheFirstExample) {
  lufac::Matrix<double> A{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
  std::vector<std::size_t> p;
  std::vector<double> b{6, 15, 25};
  ASSERT_TRUE(lufac::LUfac(A, p).ok());
  ASSERT_TRUE(lufac::Lsolve(A, p, b).ok());
  ASSERT_TRUE(lufac::Usolve(A, b).ok());
  EXPECT_THAT(p, testing::ElementsAre(2, 2, 2));
  EXPECT_THAT(b, testing::Each(testing::DoubleNear(1, 1e-14)));
}
