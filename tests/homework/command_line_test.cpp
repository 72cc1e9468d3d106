#include <gmock/gmock.h>

#include "homework/commands/options/command.hpp"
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

TEST(CommandLine, AFailureOfAnyCommandPrintsAnObjectIfAsked) {
  const homework::Command failing{
      "fail", "", "", {{"--json", "", ""}}, [](const homework::Arguments&) -> homework::ExitCode {
        throw homework::NumericalFailure("it blew up", "non_finite");
      }};
  const std::vector<const char*> words{"pendula", "fail", "--json"};
  testing::internal::CaptureStdout();
  EXPECT_THROW(homework::run_command_line({failing}, 3, words.data()), homework::NumericalFailure);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "{\"status\":\"non_finite\",\"message\":\"it blew up\"}\n");
}
