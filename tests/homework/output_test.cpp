// What the simulations leave on disk, and how they refuse and fail.
#include <algorithm>
#include <filesystem>
#include <set>
#include <string>

#include <gmock/gmock.h>

#include "homework/io/output/plot/figure.hpp"
#include "tests/support/program.hpp"

using support::count;
using support::Sandbox;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

std::set<std::string> files_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

}  // namespace

TEST(Simulations, BadInputGetsOneLineThatNamesItAndWritesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--m1 -1", "--m1"},
      {"--m2 0", "--m2"},
      {"--l1 nan", "--l1"},
      {"--g inf", "--g"},
      {"--l2 1e999", "--l2"},
      {"--l2 1,5", "--l2"},
      {"--step 0", "--step"},
      {"--step 1e-300", "limit"},
      {"--t-end 1e12", "limit"},
      {"--t-end -1", "--t-end"},
      {"--sample 1e-9", "limit"},
      {"--t-end 5e6", "--sample"},
      {"--y0 1,2,3", "four"},
      {"--y0 0,0,1e8,0", "limit"},
      {"--at 2,1", "--at"},
      {"--at 2:1", "FROM:STEP:TO"},
      {"--at 0:0:1", "FROM:STEP:TO"},
      {"--at 0:1e-9:1", "limit"},
      {"--at absent.txt", "absent.txt"},
      {"--l1 pi/0", "--l1"},
      {"--l1 2pi", "--l1"},
      {"--starts 3", "--animate"},
      {"--at 3 --t-end 2", "--at"},
      {"--at 1 --sample 1", "not both"},
      {"--metod rk4", "--metod"},
      {"--method rk5", "rk4"},
      {"--method rk4 --rtol 1e-3", "--rtol"},
      {"--method dopri5 --rtol 1e-30", "--digits"},
      {"--method dopri5 --rtol 0 --atol 0", "--rtol"},
      {"--method dopri5 --step 0.1 --rtol 1e-3", "--rtol"},
      {"--digits 100000", "--digits"},
      {"--format jpg", "png"},
      {"--animate film.avi", ".gif"},
      {"--out ''", "--out"}};
  for (const auto& [options, named] : cases) {
    const Sandbox box;
    const auto outcome = box.shell("\"$PENDULA\" double-pendulum " + options);
    EXPECT_EQ(outcome.exit_code, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(named)) << options;
    EXPECT_EQ(count(outcome.err, "\n"), 1U) << options;
    EXPECT_THAT(files_in(box.path()), ElementsAre()) << options;
  }
}

TEST(Simulations, DrawFiguresInEachFormatIntoAnyFolder) {
  const Sandbox box;
  const std::string folder = "|a b'c\"d`touch ran`$(touch ran)";
  for (const auto& [format, start] : {std::pair{"png", "\x89PNG"}, {"svg", "<?xml"}, {"pdf", "%PDF"}}) {
    ASSERT_EQ(box.pendula({"double-pendulum", "--t-end", "2", "--out", folder, "--format", format}).exit_code,
              0);
    for (const char* const name : {"/trajectory.", "/position.", "/phase.", "/energy."}) {
      EXPECT_THAT(box.read(folder + name + format), StartsWith(start));
    }
  }
  EXPECT_THAT(box.read(folder + "/phase.svg"), HasSubstr("ω₂ (rad/s)"));
  EXPECT_THAT(files_in(box.path()), ElementsAre(folder));
}

TEST(Simulations, DrawRunsWithNothingToShow) {
  for (const char* const options :
       {"--y0 0,0,0,0 --poincare --separation", "--t-end 0 --lyapunov", "--g 0 --y0 1,2,0,0"}) {
    const auto outcome = Sandbox().shell(std::string("\"$PENDULA\" double-pendulum --format svg ") + options);
    EXPECT_EQ(outcome.exit_code, 0) << options << outcome.err;
  }
}

TEST(Simulations, TextInAFigureStaysText) {
  const std::string title = "`echo ran` \"a_b^c\" \\n 100% @x";
  EXPECT_THAT(homework::render({.name = "t", .title = title, .subtitle = "", .panels = {{}}}, "svg"),
              HasSubstr(title));
}

TEST(Simulations, WithoutGnuplotTheDataIsStillWritten) {
  const Sandbox box;
  const auto outcome = box.shell("PATH=/nowhere \"$PENDULA\" homework --budget 0");
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("gnuplot-nox"));
  EXPECT_THAT(files_in(box.path("figures")), testing::IsSupersetOf({"energy.csv", "trajectory.csv"}));
}

TEST(Simulations, NoFailureSpoilsAGoodFile) {
  const Sandbox box;
  ASSERT_EQ(box.shell("\"$PENDULA\" double-pendulum --at 1").exit_code, 0);
  const std::set<std::string> names = files_in(box.path("figures"));
  const std::string rows = box.read("figures/trajectory.csv");
  const std::string picture = box.read("figures/trajectory.png");
  const std::vector<std::pair<std::string, int>> failures{
      {"\"$PENDULA\" double-pendulum --step 5", 1},
      {"ulimit -f 4; \"$PENDULA\" double-pendulum", 3},
      {"ulimit -f 4; \"$PENDULA\" double-pendulum --at 1", 3},
      {"mkdir bin; printf '#!/bin/sh\\necho half' >bin/gnuplot; chmod +x bin/gnuplot; PATH=bin \"$PENDULA\" "
       "double-pendulum --at 1",
       3},
      {"timeout --preserve-status -s INT 0.5 \"$PENDULA\" double-pendulum --t-end 1e7 --sample 1", 130}};
  for (const auto& [script, exit_code] : failures) {
    EXPECT_EQ(box.shell(script).exit_code, exit_code) << script;
    EXPECT_EQ(files_in(box.path("figures")), names) << script;
    EXPECT_TRUE(box.read("figures/trajectory.csv") == rows && box.read("figures/trajectory.png") == picture)
        << script;
  }
}

TEST(Simulations, ANumericalFailureStillPrintsItsObject) {
  const auto outcome = Sandbox().pendula({"double-pendulum", "--step", "5", "--json"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, StartsWith(R"({"status":"no_convergence")"));
}

TEST(Animation, AGifRunsInRealTime) {
  const Sandbox box;
  ASSERT_EQ(box.pendula({"double-pendulum", "--t-end", "1", "--no-plot", "--animate", "a `b`.gif"}).exit_code,
            0);
  const std::string gif = box.read("a `b`.gif");
  EXPECT_THAT(gif, StartsWith("GIF89a"));
  std::size_t frames_of_40_ms = 0;
  for (std::size_t at = 0; (at = gif.find("\x21\xF9\x04", at + 1)) != std::string::npos;) {
    frames_of_40_ms += gif.compare(at + 4, 2, std::string("\x04\x00", 2)) == 0 ? 1 : 0;
  }
  EXPECT_EQ(frames_of_40_ms, 26U);
}

TEST(Animation, AnMp4NeedsFfmpeg) {
  const Sandbox box;
  const std::string film = "\"$PENDULA\" double-pendulum --t-end 0.2 --no-plot --animate a.mp4";
  const auto without = box.shell("mkdir bin; ln -s \"$(command -v gnuplot)\" bin; PATH=bin " + film);
  EXPECT_EQ(without.exit_code, 3);
  EXPECT_THAT(without.err, HasSubstr("ffmpeg"));
  EXPECT_THAT(files_in(box.path()), ElementsAre("bin", "figures"));
  if (box.shell("command -v ffprobe").exit_code != 0) GTEST_SKIP() << "ffmpeg is not installed";
  EXPECT_EQ(box.shell(film + " >/dev/null && ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                             "stream=r_frame_rate,nb_read_frames a.mp4")
                .out,
            "60/1,13\n");
}

TEST(Animation, ShowsSeveralStarts) {
  const Sandbox box;
  // In place of gnuplot, a program that sends the script back as the film.
  ASSERT_EQ(
      box.shell("mkdir bin; printf '#!/bin/sh\\ncat' >bin/gnuplot; chmod +x bin/gnuplot; PATH=bin:$PATH "
                "\"$PENDULA\" double-pendulum --t-end 0.2 --no-plot --animate a.gif --starts 3")
          .exit_code,
      0);
  EXPECT_EQ(count(box.read("a.gif"), "with linespoints"), 3U * 6U);
}

TEST(Animation, TooLongAFilmIsToldItsSlowdown) {
  const Sandbox box;
  box.write("m.ode", "a' = 1e-5; a(0) = 0; x = cos(a); y = sin(a); t_end = 200000");
  EXPECT_THAT(box.pendula({"run", "m.ode", "--animate", "a.gif"}).err, HasSubstr("--slowdown 0.0001 shows"));
  EXPECT_THAT(box.pendula({"double-pendulum", "--t-end", "4000", "--animate", "a.gif"}).err,
              HasSubstr("lower --t-end"));
}

TEST(Animation, AFailedEncoderIsNoticedEvenIfOurParentIgnoresChildren) {
  const Sandbox box;
  const auto outcome = box.shell(
      "mkdir bin; printf '#!/bin/sh\\necho no codec >&2; exit 1' >bin/ffmpeg; chmod +x bin/ffmpeg; "
      "PATH=bin:$PATH "
      "perl -e '$SIG{CHLD} = \"IGNORE\"; exec @ARGV' \"$PENDULA\" double-pendulum --t-end 0.2 --no-plot "
      "--animate a.mp4");
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no codec"));
  EXPECT_FALSE(std::filesystem::exists(box.path("a.mp4")));
}

TEST(Simulations, CurvesAreGreyBeyondTheHorizonUnlessThatIsTurnedOff) {
  const Sandbox box;
  const std::string command = "\"$PENDULA\" double-pendulum --t-end 45 --separation --format svg";
  ASSERT_EQ(box.shell(command + " --out grey && " + command + " --out solid --no-grey").exit_code, 0);
  for (const std::string name : {"trajectory", "position", "phase", "separation"}) {
    EXPECT_THAT(box.read("grey/" + name + ".svg"), HasSubstr("beyond the horizon")) << name;
    EXPECT_THAT(box.read("solid/" + name + ".svg"), testing::Not(HasSubstr("beyond"))) << name;
  }
}

TEST(Simulations, TheRowLimitHoldsForStepsThatWereNotPlanned) {
  const Sandbox box;
  const auto outcome =
      box.shell("\"$PENDULA\" double-pendulum --m1 1e-8 --y0 0.01,0.0101,0,0 --t-end 34 --no-plot");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--sample"));
  EXPECT_THAT(files_in(box.path("figures")), ElementsAre());
}
