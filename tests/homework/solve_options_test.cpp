// The variants of `pendula solve`, and where --save may write.
#include <gmock/gmock.h>

#include "homework/assignment/studies/power_law.hpp"
#include "tests/support/program.hpp"

using support::Sandbox;
using testing::HasSubstr;

TEST(Solve, TakesTheTranspose) {
  EXPECT_THAT(Sandbox().pendula({"solve", "[1 2; 4 8.5]", "[9 19]", "--transpose", "--json"}).out,
              HasSubstr("\"x\":[1.0,2.0]"));
}

TEST(Solve, ShowsWhatLeavingOutPivotingCosts) {
  // Forsythe and Moler's example: the solution is (1, 1), and the tiny pivot turns it into (0, 1).
  const auto spoilt = Sandbox().pendula({"solve", "[1e-20 1; 1 1]", "[1 2]", "--no-pivot", "--json"});
  EXPECT_THAT(spoilt.out, HasSubstr("\"x\":[0.0,1.0]"));
  EXPECT_THAT(spoilt.out, HasSubstr("residual is large"));
  const auto stuck = Sandbox().pendula({"solve", "[0 1; 1 1]", "--no-pivot"});
  EXPECT_EQ(stuck.exit_code, 1);
  EXPECT_THAT(stuck.out, HasSubstr("a row swap"));
}

TEST(Solve, NestedBracketsReachTheReaderUnchanged) {
  EXPECT_THAT(Sandbox().pendula({"lufac", "[[11]]", "--json"}).out, HasSubstr("[[11.0]]"));
}

TEST(Save, AppendsToARedirectedStreamAndSparesAReadOnlyFile) {
  const Sandbox box;
  for (const char* const target : {"/dev/stdout >>log", "/dev/fd/3 3>>log"}) {
    box.write("log", "earlier\n");
    EXPECT_EQ(box.shell(std::string("\"$PENDULA\" lufac [2] --save ") + target).exit_code, 0);
    EXPECT_THAT(box.read("log"), testing::StartsWith("earlier\n# name: LU"));
  }
  box.write("kept", "mine");
  EXPECT_EQ(box.shell("chmod a-w kept; \"$PENDULA\" lufac [2] --save kept").exit_code, 3);
  EXPECT_EQ(box.read("kept"), "mine");
}

TEST(PowerLaw, FindsTheExponent) {
  EXPECT_NEAR(homework::fitted_power({2, 3, 10}, {40, 135, 5000}), 3, 1e-12);
  EXPECT_TRUE(std::isnan(homework::fitted_power({2}, {40})));
}
