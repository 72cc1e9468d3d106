// `pendula pendulum`, `chain` and `robertson`.
#include <cmath>
#include <filesystem>
#include <numbers>
#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

using support::Table;
using testing::HasSubstr;

namespace {

struct Ended {
  explicit Ended(const std::string& command)
      : outcome(box.shell("\"$PENDULA\" " + command + " --no-plot --json")),
        summary(nlohmann::json::parse(outcome.out)),
        csv(box.path("figures/trajectory.csv")) {}

  support::Sandbox box;
  support::Outcome outcome;
  nlohmann::json summary;
  Table csv;
};

void expect_column(const Table& csv, const Table& truth, std::size_t column, double tolerance) {
  ASSERT_EQ(csv.rows.size(), truth.rows.size());
  for (const auto& row : truth.rows) EXPECT_NEAR(csv.at(row[0])[column], row[column], tolerance) << row[0];
}

}  // namespace

TEST(PendulumCommand, EveryIndexMatchesTheReference) {
  const Table truth = support::reference("pendulum_cartesian");
  for (const int index : {3, 2, 1, 0}) {
    const Ended run("pendulum --sample 0.5 --index " + std::to_string(index));
    EXPECT_EQ(run.csv.header, "t,x,y,vx,vy,lambda");
    EXPECT_EQ(run.summary["status"], "success");
    for (const std::size_t column : {1U, 2U}) expect_column(run.csv, truth, column, 1e-7);
    expect_column(run.csv, truth, 5, 2.9e-3);
    EXPECT_LT(run.summary["max_length_error"], index == 3 ? 1e-13 : 1e-8);
  }
}

TEST(PendulumCommand, OtherPendulumsReturnAfterAPeriodAndKeepTheTensionLaw) {
  for (const auto& [mass, length, g, theta] :
       {std::array{2.5, 0.3, 9.8, 3.0}, {1e-20, 1e-15, 1.6, -0.4}, {1e20, 1e12, 1e-3, 2.0}}) {
    double a = 1;
    for (double b = std::cos(theta / 2); a - b > 1e-15;) b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
    const double period = 2 * std::numbers::pi * std::sqrt(length / g) / a;
    const auto text = [](double x) { return nlohmann::json(x).dump(); };
    const Ended run("pendulum --mass " + text(mass) + " --length " + text(length) + " --g " + text(g) +
                    " --theta0 " + text(theta) + " --t-end " + text(period) + " --sample " +
                    text(period / 200));
    EXPECT_NEAR(run.csv.rows.back()[1] / length, std::sin(theta), 1e-7);
    for (const auto& row : run.csv.rows) {
      EXPECT_NEAR(row[5] * length / mass / g, -3 * row[2] / length - 2 * std::cos(theta), 1e-4) << mass;
    }
  }
}

TEST(PendulumCommand, AVeryShortSpanStillHasTheRightTension) {
  for (const char* const rows : {"--at 1e-9", "--t-end 1e-9", "--t-end 1e-9 --sample 3e-10"}) {
    const Ended run(std::string("pendulum --theta0 1 ") + rows);
    EXPECT_EQ(run.summary["status"], "success");
    EXPECT_EQ(run.csv.rows.back()[0], 1e-9);
    EXPECT_NEAR(run.csv.rows.back()[5], 9.80665 * std::cos(1), 1e-5);
  }
}

TEST(PendulumCommand, NearlyUprightItIsRightOrItsHorizonSaysOtherwise) {
  const Ended run("pendulum --theta0 3.1415926 --at 30");
  const bool right = std::hypot(run.csv.rows[0][1] - 0.313, run.csv.rows[0][2] + 0.950) < 2e-3;
  EXPECT_TRUE(right || run.summary["horizon"] < 30);
  // The offset of 2.4e-16 from upright grows as cosh(sqrt(g) t), and reaches 0.001 at t = 9.5.
  EXPECT_LT(Ended("pendulum --theta0 3.141592653589793 --at 30").summary["horizon"], 9.6);
  EXPECT_EQ(Ended("pendulum").summary["horizon"], 10);
}

TEST(PendulumCommand, TakesOtherMethodsAndPrecisions) {
  const std::vector<double> truth = support::reference("pendulum_cartesian").at(0.5);
  EXPECT_NEAR(Ended("pendulum --index 0 --method rk4 --at 0.5").csv.rows[0][1], truth[1], 1e-9);
  EXPECT_NEAR(Ended("pendulum --digits 30 --rtol 1e-18 --atol 1e-18 --at 0.5").csv.rows[0][1], truth[1],
              1e-14);
  EXPECT_THAT(support::Sandbox().pendula({"pendulum", "--method", "rk4"}).err, HasSubstr("--method radau"));
}

TEST(ChainCommand, StatesAHorizonUnlessTheChainIsLong) {
  EXPECT_THAT(Ended("chain --links 6 --at 12").summary["horizon"].get<double>(),
              testing::AllOf(testing::Gt(0.5), testing::Lt(12)));
  EXPECT_TRUE(Ended("chain --links 101 --at 0.01").summary["horizon"].is_null());
  EXPECT_EQ(Ended("chain --links 101 --at 0.01 --horizon").summary["horizon"], 0.01);
}

TEST(ChainCommand, TheFoldedTipLeadsAndTheStraightOneDoesNot) {
  const Ended folded("chain --sample 0.05");
  EXPECT_EQ(folded.csv.header, "t,x_tip,y_tip,vx_tip,vy_tip,energy");
  for (const std::size_t column : {1U, 2U})
    expect_column(folded.csv, support::reference("chain_N20_folded"), column, 1e-6);
  EXPECT_NEAR(folded.csv.rows.back()[5], -9.80665 * 0.24, 1e-7);  // the centre of mass starts 0.24 m down
  EXPECT_NEAR(folded.summary["max_lead"], 0.2074, 1e-4);
  EXPECT_NEAR(folded.summary["max_lead_time"], 0.396, 1e-3);
  EXPECT_NEAR(folded.summary["fall_time_ratio"], 0.89, 5e-3);
  EXPECT_NEAR(folded.summary["ideal_fall_time_ratio"], 0.8472131, 1e-7);

  const Ended straight("chain --links 10 --start straight --t-end 0.3");
  EXPECT_EQ(straight.summary["max_lead"], 0);
  EXPECT_TRUE(straight.summary["fall_time"].is_null());
}

TEST(RobertsonCommand, BothFormsMatchTheReferenceAndRatesRescaleTime) {
  const std::vector<double> truth = support::reference("robertson").at(4e5);
  for (const char* const options :
       {"--at 4e5", "--form dae --at 4e5", "--k1 40 --k2 3e10 --k3 1e7 --at 400"}) {
    const Ended run(std::string("robertson ") + options);
    ASSERT_EQ(run.csv.rows.size(), 1U);
    for (std::size_t i = 1; i <= 3; ++i) EXPECT_NEAR(run.csv.rows[0][i] / truth[i], 1, 1e-7) << options;
    EXPECT_EQ(run.summary["dopri5_steps"], 100000);
  }
  EXPECT_NEAR(Ended("robertson --k2 0 --k3 0 --t-end 10").csv.rows.back()[1], std::exp(-0.4), 1e-9);
}

TEST(RobertsonCommand, ALooseToleranceNeverPassesOffARunaway) {
  for (const std::string tolerance : {"1e-2", "1e-3", "1e-4", "1e-6"}) {
    const support::Sandbox box;
    const auto outcome =
        box.pendula({"robertson", "--no-plot", "--t-end", "1e18", "--rtol", tolerance, "--atol", tolerance});
    if (outcome.exit_code == 0) {
      EXPECT_NEAR(Table(box.path("figures/trajectory.csv")).rows.back()[3], 1, 0.01);
    } else {
      EXPECT_EQ(outcome.exit_code, 1);
      EXPECT_FALSE(std::filesystem::exists(box.path("figures/trajectory.csv")));
    }
  }
}

TEST(DaeCommands, BadInputGetsOneLineAndWritesNothing) {
  for (const std::string command :
       {"pendulum --index 4", "pendulum --mass 0", "pendulum --length -1", "pendulum --theta0 nan",
        "pendulum --t-end 1e9", "pendulum --rtol 1e-20", "pendulum --rtol 0 --atol 1e-30", "chain --links 0",
        "chain --links 1000000", "chain --gap 0", "chain --gap 1.5", "chain --start straight --gap 0.5",
        "chain --animate film.avi", "chain --t-end 0.1 --at 0.2", "robertson --k1 -1", "robertson --form pde",
        "robertson --step 1", "robertson --sample 1"}) {
    const support::Sandbox box;
    const auto outcome = box.shell("\"$PENDULA\" " + command);
    EXPECT_EQ(outcome.exit_code, 2) << command;
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
    EXPECT_TRUE(std::filesystem::is_empty(box.path())) << command;
  }
}

TEST(DaeCommands, DrawLabelledFiguresAndAFilm) {
  const support::Sandbox box;
  const auto outcome = box.shell(
      "set -e; \"$PENDULA\" pendulum --format svg; \"$PENDULA\" robertson --format svg;"
      "\"$PENDULA\" chain --links 4 --t-end 0.05 --format svg --animate chain.gif");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const auto& [name, label] : {std::pair{"path", "x (m)"},
                                    {"tension", "(N)"},
                                    {"drift", "index 0"},
                                    {"snapshots", "t = 0.05 s"},
                                    {"tip", "free mass"},
                                    {"concentrations", "y2, DAE"},
                                    {"steps", "Dormand-Prince"}}) {
    EXPECT_THAT(box.read("figures/" + std::string(name) + ".svg"), HasSubstr(label));
  }
  EXPECT_THAT(box.read("chain.gif"), testing::StartsWith("GIF8"));
}

TEST(DaeCommands, TheHomeworkWritesTheirRowsWithoutPlotting) {
  const support::Sandbox box;
  ASSERT_EQ(box.pendula({"homework", "--no-plot", "--budget", "0"}).exit_code, 0);
  for (const auto& [name, t_end] : {std::pair{"pendulum", 10.0}, {"chain", 0.6}, {"robertson", 1e11}}) {
    EXPECT_EQ(Table(box.path("figures") / name / "trajectory.csv").rows.back()[0], t_end);
  }
}
