// No command writes over what it reads, or over a read-only file.
#include <string>

#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace inputs_test {
namespace {

/// After `preparation`, the command must end with that status and leave every file as it was.
void expect_untouched(const std::string& preparation, const std::string& words, int status = 2) {
  const support::Sandbox box;
  box.write("m.ode", "k = 1; a'' = -k*a; a(0) = 1; a'(0) = 0; x = a; y = a'; when a == 0: mark; t_end = 2");
  box.write("cases", "name,k\nAnn,2\n");
  box.write("times", "0\n1\n");
  ASSERT_EQ(box.shell("set -e; mkdir sub; echo 'x = 1' >sub/lu.py; " + preparation).exit_code, 0)
      << preparation;
  const std::string listing = "find . -type f -exec cksum {} + | sort";
  const std::string before = box.shell(listing).out;
  const support::Outcome outcome = box.shell("\"$PENDULA\" " + words);
  EXPECT_EQ(outcome.exit_code, status) << words;
  EXPECT_THAT(outcome.err, testing::HasSubstr(status == 2 ? "would replace the input" : "cannot write"))
      << words;
  EXPECT_EQ(box.shell(listing).out, before) << words;
}

TEST(Inputs, AreNotReplacedByASweep) {
  for (const std::string name : {"sweep.csv", "marks.csv", "sweep.info", "sweep.csv.part"}) {
    expect_untouched("cp cases " + name, "sweep m.ode --out . --cases " + name);
    expect_untouched("cp cases " + name, "sweep m.ode --out . --cases - <" + name);
    expect_untouched("ln -s cases " + name, "sweep m.ode --out . --cases cases");
    expect_untouched("ln m.ode " + name, "sweep m.ode --out . --cases cases");
  }
  const std::string shard = "\"$PENDULA\" sweep m.ode --cases cases --shard 1/1 --no-plot --out s; ";
  expect_untouched(shard + "ln -s s/sweep.csv .", "sweep m.ode --cases cases --merge s --out .");
  expect_untouched(shard + "cp cases marks.csv", "sweep m.ode --cases marks.csv --merge s --out .");
}

TEST(Inputs, AreNotReplacedByARun) {
  expect_untouched("cp times trajectory.csv", "run m.ode --at trajectory.csv --out .");
  expect_untouched("cp times events.csv", "run m.ode --at events.csv --out sub/..");
  expect_untouched("ln -s times trajectory.csv", "double-pendulum --at times --out .");
  expect_untouched("ln -s m.ode film.gif", "run m.ode --animate film.gif");
  expect_untouched("cp m.ode compare.csv", "compare --model compare.csv --methods rk4 --out .");
  expect_untouched("printf '0 1 0\\n0.01 0.99995 -0.01\\n' >verify.svg",
                   "verify verify.svg --model m.ode --format svg --out .");
}

TEST(Inputs, AreNotReplacedByASave) {
  expect_untouched("echo 2 >A", "lufac A --save ./A");
  expect_untouched("echo 'K = [2]' >A", "lufac A:K --save A");
  expect_untouched("echo 2 >b; ln -s b x", "solve [1] - --save x <b");
}

TEST(Inputs, AreNotReplacedByGrades) {
  expect_untouched("echo {} >results.json", "grade sub --rubric results.json --gradescope results.json");
  expect_untouched("cp cases grades.csv", "grade sub --with grades.csv --out .");
  expect_untouched("cp cases sub/summary.html", "grade sub --out sub");
  expect_untouched("true", "grade sub --gradescope sub/lu.py");

  const support::Sandbox box;
  box.write("notes.txt", "none yet");
  for (int time = 0; time < 2; ++time) EXPECT_EQ(box.pendula({"grade", "."}).exit_code, 0);
}

TEST(ReadOnlyResults, AreRefusedBeforeAnyWork) {
  const auto read_only = [](const std::string& name) { return "echo mine >" + name + "; chmod a-w " + name; };
  for (const std::string name : {"sweep.csv", "marks.csv", "sweep.info"})
    expect_untouched(read_only(name), "sweep m.ode --cases cases --out .", 3);
  expect_untouched(read_only("events.csv"), "run m.ode --out .", 3);
  expect_untouched(read_only("summary.html"), "grade sub --out .", 3);
}

}  // namespace
}  // namespace inputs_test
