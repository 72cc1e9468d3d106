// `pendula sweep`.
#include <cmath>
#include <filesystem>
#include <numbers>
#include <string>

#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

namespace sweep_test {
namespace {

using testing::HasSubstr;

struct SweepCommand : testing::Test {
  SweepCommand() {
    box.write("spring.ode", "k = 1; x'' = -k*x; x(0) = 1; x'(0) = 0\nwhen x == 0: mark\nt_end = 10");
    box.write("still.ode", "k = 1; x' = 0; x(0) = k; t_end = 1");
  }

  support::Outcome sweep(const std::string& words) { return box.shell("\"$PENDULA\" sweep " + words); }
  std::string rows(const std::string& words) {
    const support::Outcome outcome = sweep(words + " --no-plot");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return box.read("figures/sweep.csv");
  }
  void expect_refusal(const std::string& words, const std::string& cause) {
    const support::Outcome outcome = sweep(words);
    EXPECT_EQ(outcome.exit_code, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  void expect_same_results(const std::string& a, const std::string& b) {
    for (const char* const name : {"/sweep.csv", "/marks.csv", "/sweep.info"})
      EXPECT_TRUE(box.read(a + name) == box.read(b + name)) << name;
  }

  support::Sandbox box;
};

TEST_F(SweepCommand, WalksTheGridWithTheLastValueFastest) {
  EXPECT_EQ(rows("still.ode --vary t_end=100:1:3:log --vary k=0.1:0.5:3"),
            "run,t_end,k,status,t_final,x\n"
            "0,100,0.1,success,100,0.1\n1,100,0.3,success,100,0.3\n2,100,0.5,success,100,0.5\n"
            "3,10,0.1,success,10,0.1\n4,10,0.3,success,10,0.3\n5,10,0.5,success,10,0.5\n"
            "6,1,0.1,success,1,0.1\n7,1,0.3,success,1,0.3\n8,1,0.5,success,1,0.5\n");
}

TEST_F(SweepCommand, MarksTheZerosOfEachRun) {
  ASSERT_EQ(sweep("spring.ode --vary k=1:4:2").exit_code, 0);
  const support::Table marks(box.path("figures/marks.csv"));
  ASSERT_EQ(marks.rows.size(), 3U + 6U);
  for (std::size_t m = 0; m < marks.rows.size(); ++m) {
    const double half_turns = static_cast<double>(m < 3 ? m : m - 3) + 0.5;
    EXPECT_NEAR(marks.rows[m][2] * std::sqrt(marks.rows[m][1]), half_turns * std::numbers::pi, 1e-13);
    EXPECT_EQ(marks.rows[m][3], 2);
  }
  EXPECT_TRUE(exists(box.path("figures/marks.png")));
}

TEST_F(SweepCommand, TakesAListAndKeepsTheCurves) {
  ASSERT_EQ(sweep("spring.ode --vary 'k=4, 1/4,9' --at 0:0.5:2 --format svg").exit_code, 0);
  const support::Table curves(box.path("figures/curves.csv"));
  ASSERT_EQ(curves.rows.size(), 15U);
  for (std::size_t m = 0; m < 15; ++m) {
    const double t = 0.5 * static_cast<double>(m % 5);
    EXPECT_EQ(curves.rows[m][2], t);
    EXPECT_NEAR(curves.rows[m][3], std::cos((m < 5 ? 2 : m < 10 ? 0.5 : 3) * t), 1e-14);
  }
  EXPECT_THAT(box.read("figures/curves.svg"), HasSubstr("k = 0.25"));
  expect_refusal("spring.ode --vary 'k=1 2 4'", "1 2 4");
  expect_refusal("spring.ode --vary k=1,2 --sample 1e-5", "past the limit");
  expect_refusal("spring.ode --vary 'k=4, 1/4,9' --t-end 2 --resume", "--at or --sample differs");
}

TEST_F(SweepCommand, CurvesSurviveShardsAndACrash) {
  const std::string words = "spring.ode --vary k=1:9:7 --sample 0.25 --no-plot ";
  for (const char* const more :
       {"--out whole", "--shard 1/2 --out s/1", "--shard 2/2 --out s/2", "--merge s --out joined"})
    ASSERT_EQ(sweep(words + more).exit_code, 0) << more;
  ASSERT_EQ(
      box.shell(
             "mkdir cut && cd whole && for f in *; do cp $f ../cut/$f.part; done && cd ../cut && "
             "sed -i '$d' sweep.info.part && sed -i '5,$d' sweep.csv.part && truncate -s -9 curves.csv.part")
          .exit_code,
      0);
  EXPECT_THAT(sweep(words + "--resume --json --out cut").out, HasSubstr("\"resumed\":3"));
  for (const std::string other : {"joined", "cut"}) {
    expect_same_results("whole", other);
    EXPECT_TRUE(box.read("whole/curves.csv") == box.read(other + "/curves.csv")) << other;
  }
}

TEST_F(SweepCommand, PassesATablesTextThrough) {
  const std::string expected =
      "run,k,status,t_final,x,name\n0,2.5,success,1,2.5,\"Lee, \"\"Al\"\"\nB\"\n1,-1,success,1,-1,#007\n"
      "2,3,success,1,3,'=1+1\n3,4,success,1,4,\n";
  for (const char* const table : {
           "name,k\n\"Lee, \"\"Al\"\"\nB\",2.5\n#007,-1\n=1+1,6/2\n,4",
           "\uFEFFThe value of k for each student\r\n\r\nname;k;\r\n\"Lee, "
           "\"\"Al\"\"\r\nB\";2,5\r\n#007;−1\r\n;;\r\n=1+1;3\r\n;4\r\n",
       }) {
    box.write("t.csv", table);
    EXPECT_EQ(rows("still.ode --cases t.csv"), expected);
  }
  for (const auto& [table, cause] : std::vector<std::pair<std::string, std::string>>{
           {"name,kk\nA,1", "no line names"},
           {"k,x\n1,2", "name the column x(0)"},
           {"k,status\n1,2", "two columns"},
           {"k,k\n1,2", "varied twice"},
           {"name,k\nA,1\nB,", "t.csv, line 3, column 1: the column k needs a number"},
           {"name,k\nA,NaN", "needs a number"},
           {"name,k\nA,1,5", "3 cells"},
           {"name,k\nA,\"1,500\"", "ambiguous"},
           {"name;k\nA;1,5\nB;1.500", "another decimal mark"},
           {"name,k\n\"A,1", "never closed"},
           {"name,k\n", "no row"}}) {
    box.write("t.csv", table);
    expect_refusal("still.ode --cases t.csv", cause);
  }
}

TEST_F(SweepCommand, ReadsBlanksAsDelimitersAndKeepsTypographyInTexts) {
  for (const char* const table :
       {"name k\nO’Neil–Ray −2 # late\n", "name\tk\rO’Neil–Ray\t-2", "name k\nO’Neil–Ray -2;"}) {
    box.write("t.csv", table);
    EXPECT_EQ(rows("still.ode --cases - <t.csv"),
              "run,k,status,t_final,x,name\n0,-2,success,1,-2,O’Neil–Ray\n");
  }
}

TEST_F(SweepCommand, ReadsTheTablesThatOtherProgramsWrite) {
  box.write("line.ode", "k = 1; c = 0; x' = 0; x(0) = k + 10*c; t_end = 1");
  const std::string two = "run,k,c,status,t_final,x\n0,1,2,success,1,21\n1,3,4,success,1,43\n";
  const std::string named = "run,k,c,status,t_final,x,\n0,1,2,success,1,21,1\n1,3,4,success,1,43,2\n";
  const std::string one = "run,k,status,t_final,x\n0,1.5,success,1,1.5\n1,2.5,success,1,2.5\n";
  for (const auto& [table, expected] : std::vector<std::pair<std::string, std::string>>{
           {"# k,c\n1.0e+00,2.0e+00\n3.0e+00,4.0e+00\n", two},
           {"# vary c\n# k,c\n1 2\n3 4\n", two},
           {"% k c\n1 2\n3 4\n", two},
           {"# c,k\nk,c\n1,2\n3,4\n", two},
           {"K,C\n1,2\n3,4\n", two},
           {"k,C\n1,2\n3,4\nTotal\n", two},
           {"k|c\n1|2\n3|4\n", two},
           {"| k | c |\n|---|--:|\n| 1 | 2 |\n| 3 | 4 |\n",
            "run,k,c,status,t_final,x,\n0,1,2,success,1,21,\n1,3,4,success,1,43,\n"},
           {"\"k\" \"c\"\n\"1\" 1 2\n\"2\" 3 4\n", named},
           {"\"k\",\"c\"\n\"1\",1,2\n\"2\",3,4\n", named},
           {",k,c\n1,1,2\n2,3,4\nTotal,4,6\n", named},
           {"k\n1,5\n2,5\n", one},
           {"# k\n1.5\n2.5\n", one},
           {"# k,grade\n1,C\n", "run,k,status,t_final,x,grade\n0,1,success,1,1,C\n"},
           {"k,C\n1,Sum\n", "run,k,status,t_final,x,C\n0,1,success,1,1,Sum\n"},
           {"K,k\n7,1\n", "run,k,status,t_final,x,K\n0,1,success,1,1,7\n"}}) {
    box.write("t.csv", table);
    EXPECT_EQ(rows("line.ode --cases t.csv"), expected) << table;
  }
  box.write("t.csv", "name,K\nAnn,1\nTotal,1\n");
  EXPECT_THAT(sweep("line.ode --cases t.csv --no-plot").err,
              testing::AllOf(HasSubstr("took the column 'K' as k"), HasSubstr("left out the row 'Total'")));
  box.write("t.csv", "k\n1,500\n2,500\n");
  expect_refusal("line.ode --cases t.csv", "ambiguous");
}

TEST_F(SweepCommand, NoTwoColumnsHaveOneName) {
  box.write(
      "m.ode",
      "run = 1; status' = 0; status_' = 0; line' = 1; t_final' = 0; agrees' = 0; t_end = 1\n"
      "status(0) = run; status_(0) = 4; line(0) = 0; t_final(0) = 5; agrees(0) = 6; when line > 0.5: mark");
  EXPECT_EQ(
      rows("m.ode --vary run=3:3:1 --nudge"),
      "run,run_,status,t_final,status__,status_,line,t_final_,agrees_,agrees\n0,3,success,1,3,4,1,5,6,1\n");
  EXPECT_EQ(support::Table(box.path("figures/marks.csv")).header,
            "run,run_,t,line,status,status_,line_,t_final,agrees");
  // Release 1.1 wrote the same names without our underscores.
  box.shell("cd figures; for f in *; do mv $f $f.part; done; sed -i 1s/run_/run/ *.csv.part");
  EXPECT_THAT(sweep("m.ode --vary run=3:3:1 --nudge --no-plot --json").out, HasSubstr("\"resumed\":1"));
  ASSERT_EQ(box.pendula({"run", "m.ode", "--no-plot"}).exit_code, 0);
  EXPECT_EQ(support::Table(box.path("figures/events.csv")).header,
            "t,line,status,status_,line_,t_final,agrees");
}

TEST_F(SweepCommand, RefusesWhatItCannotHonourAndWritesNothing) {
  for (const auto& [words, cause] : std::vector<std::pair<std::string, std::string>>{
           {"still.ode", "either --vary"},
           {"still.ode --vary k=0:1", "FROM:TO:COUNT"},
           {"still.ode --vary k=0:0.1:1", "is a count"},
           {"still.ode --vary k=0:1:5:log", "positive"},
           {"still.ode --vary K=0:1:5", "did you mean k"},
           {"still.ode --vary k=0:1:100000 --vary 'x(0)=0:1:100000'", "limit"},
           {"still.ode --vary k=0:1:5 --set k=2", "cannot be set too"},
           {"still.ode --vary k=0:1:5 --shard 0/2", "from 1 to 2"},
           {"still.ode --vary k=0:1:5 --color y", "choose from t_final, x"},
           {"still.ode --vary k=0:1:5 --skip 1", "marked events"},
           {"still.ode --vary k=0:1:5 --digits 30", "double precision"},
           {"robertson --vary t_end=1:2:2 --method rk4", "constraint"}}) {
    expect_refusal(words, cause);
  }
  EXPECT_FALSE(exists(box.path("figures")));
}

TEST_F(SweepCommand, CountsAndDrawsFailuresAndDisagreements) {
  box.write("pole.ode", "k = 1; x' = k*x^2; x(0) = 1; t_end = 1");
  const support::Outcome poles =
      sweep("pole.ode --vary k=0.1:2:2 --vary 'x(0)=0.1:0.9:2' --json --format svg");
  EXPECT_EQ(poles.exit_code, 1);
  EXPECT_THAT(poles.out, HasSubstr("\"runs\":4,\"failed\":1"));
  EXPECT_THAT(poles.err, testing::ContainsRegex("in run 3, .* at t = 0.5555"));
  EXPECT_THAT(box.read("figures/sweep.svg"), testing::AllOf(HasSubstr("<image"), HasSubstr(">failed")));

  EXPECT_THAT(sweep("lorenz --vary rho=10:28:2 --t-end 50 --nudge --json --format svg").out,
              HasSubstr("\"disagree\":1"));
  EXPECT_THAT(box.read("figures/sweep.csv"), testing::ContainsRegex(",1\n1,28,.*,0\n"));
  EXPECT_THAT(box.read("figures/sweep.svg"), HasSubstr("a nudged start ends elsewhere"));
}

TEST_F(SweepCommand, DrawsTheFirstColumnThatDependsOnWhatIsVaried) {
  box.write("chain.ode",
            "a = 1; b = 1; c = 1; x' = -x; y' = z; z' = a; w' = 0; when t > b: w = 1\n"
            "x(0) = 1; y(0) = 0; z(0) = 0; w(0) = 0; output u = c*x");
  for (const auto& [varied, shown] : {std::pair{"a", "y"}, {"b", "w"}, {"c", "u"}, {"x(0)", "x"}}) {
    ASSERT_EQ(sweep(std::string("chain.ode --format svg --vary '") + varied + "=1,2'").exit_code, 0);
    EXPECT_THAT(box.read("figures/sweep.svg"), HasSubstr(std::string(": ") + shown + " of each run"));
  }
}

TEST_F(SweepCommand, StatesNoValueThatFollowsAVariedOne) {
  box.write("derived.ode", "k = 1; c = 7; w = sqrt(k); x' = -c*w*x; x(0) = w; t_end = 1");
  EXPECT_THAT(sweep("derived.ode --vary k=4:9:2 --no-plot").out, testing::StartsWith("derived.ode: c = 7\n"));
}

TEST_F(SweepCommand, NotesEachColumnOfNumbersThatVariesNothing) {
  box.write("class.csv", "name,x (0),K\nAnn,1,\nBo,2,pi/2\n");
  const support::Outcome outcome = sweep("spring.ode --cases class.csv --no-plot --json");
  EXPECT_THAT(outcome.out, HasSubstr("\"varied\":\"x(0)\""));
  EXPECT_THAT(outcome.err, HasSubstr("'K' names no parameter"));
}

TEST_F(SweepCommand, ResumesAfterACrashAtAnyByte) {
  const std::string same = "spring.ode --vary k=1:9:40 --no-plot --json ";
  ASSERT_EQ(sweep(same + "--out whole").exit_code, 0);
  for (const std::size_t bytes : {0, 10, 500, 1001}) {
    const std::string left = box.read("whole/sweep.csv").substr(0, bytes);
    box.shell(
        "rm -rf cut; mkdir cut; cp whole/sweep.info cut/sweep.info.part; head -c -7 whole/marks.csv "
        ">cut/marks.csv.part");
    box.write("cut/sweep.csv.part", left);
    expect_refusal("spring.ode --vary k=1:9:41 --resume --out cut", "grid or table differs");
    expect_refusal("still.ode --vary k=1:9:40 --resume --out cut", "model differs");
    expect_refusal(same + "--rtol 1e-5 --resume --out cut", "tolerance differs");
    const std::string summary = sweep(same + "--resume --out cut").out;
    const auto kept = std::count(left.begin(), left.end(), '\n') - 1;
    EXPECT_THAT(summary,
                HasSubstr(kept > 0 ? "\"resumed\":" + std::to_string(kept) : "\"runs\":40,\"failed\""));
    expect_same_results("whole", "cut");
  }
}

TEST_F(SweepCommand, SavesItsRowsOnASignal) {
  const support::Outcome outcome = box.shell(
      "\"$PENDULA\" sweep still.ode --vary k=0:1:100000000 --no-plot & "
      "until grep -qs success figures/sweep.csv.part || ! kill -0 $!; do sleep 0.02; done; kill $!; wait $!");
  EXPECT_EQ(outcome.exit_code, 128 + 15);
  const std::string saved = box.read("figures/sweep.csv.part");
  EXPECT_THAT(outcome.err, HasSubstr(std::to_string(std::count(saved.begin(), saved.end(), '\n') - 1) +
                                     " of 100000000 runs are saved"));
  EXPECT_FALSE(exists(box.path("figures/sweep.csv")));
}

TEST_F(SweepCommand, MergesShardsIntoTheSameBytesOrSaysWhatIsWrong) {
  const std::string same = "spring.ode --vary k=1:9:20 --nudge --no-plot ";
  ASSERT_EQ(sweep(same + "--threads 1 --out whole").exit_code, 0);
  for (const char* const how :
       {"1/3 --out s/1", "2/3 --out s/2", "3/3 --out s/3", "2/4 --out quarter", "2/3 --t-end 3 --out short"})
    ASSERT_EQ(sweep(same + "--shard " + how).exit_code, 0);
  expect_refusal(same + "--merge s/1 s/3", "missing: 2");
  expect_refusal(same + "--merge s s/2", "is in both");
  expect_refusal(same + "--merge s/1 short s/3", "--t-end differs");
  expect_refusal(same + "--merge s/1 quarter s/3", "--shard differs");
  expect_refusal(same + "--merge nowhere", "holds no shard");
  ASSERT_EQ(sweep(same + "--merge s --out joined").exit_code, 0);
  expect_same_results("whole", "joined");
  box.shell("sed -i '$d' s/3/marks.csv");
  expect_refusal(same + "--merge s --out joined", "have changed");
  box.shell("sed -i 3d s/2/sweep.csv");
  expect_refusal(same + "--merge s --out joined", "damaged at run 7");
  expect_same_results("whole", "joined");
}

TEST_F(SweepCommand, DoesNotSealAnAlteredShardAgain) {
  const std::string same = "spring.ode --vary k=1:9:4 --no-plot ";
  const std::string first = same + "--shard 1/2 --out s/1 ";
  ASSERT_EQ(sweep(same + "--out whole").exit_code, 0);
  ASSERT_EQ(sweep(same + "--shard 2/2 --out s/2").exit_code, 0);
  for (const std::string edit :
       {"sed -i s/success,10/success,11/ s/1/sweep.csv", "sed -i 2d s/1/marks.csv"}) {
    ASSERT_EQ(sweep(first).exit_code, 0);
    EXPECT_THAT(sweep(first + "--resume --json").out, HasSubstr("\"resumed\":2"));
    box.shell(edit);
    expect_refusal(first + "--resume", "have changed");
    expect_refusal(same + "--merge s --out joined", "have changed");
    // As after a crash before the last file got its name. The altered rows are made again.
    box.shell("mv s/1/sweep.info s/1/sweep.info.part");
    ASSERT_EQ(sweep(first + "--resume").exit_code, 0);
    ASSERT_EQ(sweep(same + "--merge s --out joined").exit_code, 0);
    expect_same_results("whole", "joined");
  }
  box.shell("cd s/1; mv sweep.info sweep.info.part; mv sweep.csv sweep.csv.part");
  EXPECT_THAT(sweep(first + "--resume --json").out, HasSubstr("\"resumed\":2"));
}

#ifdef __linux__
TEST_F(SweepCommand, StartsAThreadForEachCoreThatItMayUse) {
  const auto threads = [&](const std::string& option) {
    return box
        .shell(
            "rm -rf figures; core=$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status); "
            "taskset -c $core \"$PENDULA\" sweep still.ode --vary k=0:1:100000000 --no-plot " +
            option +
            " & until grep -qs success figures/sweep.csv.part || ! kill -0 $!; do sleep 0.02; done; "
            "ls /proc/$!/task | wc -l; kill $!; wait")
        .out;
  };
  EXPECT_EQ(std::stoi(threads("")), std::stoi(threads("--threads 1")));
}
#endif

TEST_F(SweepCommand, TheManualsCommandForGnuParallelWorks) {
  const support::Outcome outcome = box.shell(
      "export PATH=$(dirname \"$PENDULA\"):$PATH PARALLEL_HOME=$PWD; sed -n '/^```bash/,/^```$/{/```/!p}' "
      "'" PENDULA_SOURCE_DIR "/docs/sweeps.md' >commands; bash -e commands");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_TRUE(box.read("whole/sweep.csv") == rows("flip --vary 'a(0)=-3:3:32' --vary 'b(0)=-3:3:32'"));
}

}  // namespace
}  // namespace sweep_test
