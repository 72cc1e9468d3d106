#include <limits>

#include <fmt/format.h>

#include "homework/commands/commands.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/tools/grade/table.hpp"

namespace homework::lu {
namespace {

ExitCode execute_check(const Arguments& arguments) {
  grading::Plan plan{.seed = arguments.integer("--seed", 0, std::numeric_limits<std::uint64_t>::max()),
                     .count = arguments.integer("--count", 1, 100'000)};
  plan.command = [](std::uint64_t seed, std::size_t n) {
    return fmt::format("check --seed {} --sizes {} --count 1", seed, n);
  };
  for (const std::string& size : arguments.list("--sizes"))
    plan.sizes.push_back(parse_integer("--sizes", size, 0, 1000));
  const grading::Table table = grading::run_checks(grading::library_routines(), plan);
  Printout printout;
  const std::string summary = fmt::format("{} passed, {} failed", table.passed, table.failures.size());
  printout.say(table.rows + '\n');
  for (const std::string& failure : table.failures) printout.say("FAILED " + failure + '\n');
  printout.say(summary + '\n');
  printout.set("message", summary);
  printout.set("passed", table.passed);
  printout.set("failed", table.failures.size());
  printout.set("failures", table.failures);
  printout.print(arguments.given("--json"));
  return table.failures.empty() ? ExitCode::done : ExitCode::failed;
}

}  // namespace
}  // namespace homework::lu

homework::Command homework::check_command() {
  return {"check",
          "Test LUfac, Lsolve and Usolve on bad input and on random matrices",
          "pendula check --seed 7 --sizes 4,100 --count 5",
          {{"--seed", "N", "The seed of the first random matrix of each type and size", "1"},
           {"--sizes", "N,N,...", "The sizes of the random matrices, up to 1000", "0,1,2,3,5,10,50"},
           {"--count", "N", "How many matrices of each type and size", "3"},
           {"--json", "", "Print one JSON object"}},
          lu::execute_check};
}
