#include <gmock/gmock.h>

#include "tests/support/program.hpp"

using testing::HasSubstr;

TEST(CommandLine, PrintsItsVersion) {
  const auto outcome = support::Sandbox().pendula({"--version"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, testing::MatchesRegex("pendula [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(CommandLine, NamesAnUnknownCommand) {
  const auto outcome = support::Sandbox().pendula({"homwork"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("homwork"));
}
