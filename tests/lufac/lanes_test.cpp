#include <array>
#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include <lufac/lufac.hpp>
#include <lufac/simd/lanes_lu.hpp>

using lufac::simd::Lanes;

TEST(Lanes, EachLaneGetsTheTextbooksBitsAndAnyLaneRaisesTheFlag) {
  constexpr std::size_t n = 3;
  constexpr std::size_t width = lufac::simd::LanePacks::width;
  std::mt19937 random(3);
  std::array<int, 2> outcomes{};
  for (int trial = 0; trial < 500; ++trial) {
    // Small integers give ties, zero columns and singular matrices.
    const auto entry = [&] { return random() % 400 == 0 ? NAN : static_cast<double>(random() % 5) - 2; };
    lufac::FixedMatrix<Lanes, n> A;
    std::array<Lanes, n> p{};
    std::array<Lanes, n> b{};
    std::array<std::array<double, n>, width> expected{};
    bool all_solved = true;
    for (std::size_t lane = 0; lane < width; ++lane) {
      lufac::FixedMatrix<double, n> single;
      std::array<std::size_t, n> swaps{};
      for (std::size_t k = 0; k < n * n; ++k) A.data()[k].v[lane] = single.data()[k] = entry();
      for (std::size_t i = 0; i < n; ++i) b[i].v[lane] = expected[lane][i] = entry();
      all_solved &= LUfac(single, swaps).ok() && Lsolve(single, swaps, expected[lane]).ok() &&
                    Usolve(single, expected[lane]).ok();
    }
    ASSERT_EQ(LUfac(A, p).ok() && Lsolve(A, p, b).ok() && Usolve(A, b).ok(), all_solved);
    ++outcomes[all_solved ? 1 : 0];
    for (std::size_t k = 0; all_solved && k < n * width; ++k)
      EXPECT_EQ(b[k % n].v[k / n], expected[k / n][k % n]);
  }
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 50);
}
