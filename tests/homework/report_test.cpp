// `pendula homework` and `pendula compare`.
#include <cmath>
#include <filesystem>
#include <map>
#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "homework/assignment/formulas.hpp"
#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

using support::count;
using support::Sandbox;
using testing::HasSubstr;
using testing::Not;

namespace {}  // namespace

TEST(Homework, LeavesTheTrueOrbitAndASelfContainedReport) {
  const Sandbox box;
  const auto outcome = box.pendula({"homework", "--budget", "1000"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const std::string name : {"trajectory", "position", "phase", "energy"}) {
    EXPECT_TRUE(std::filesystem::exists(box.path("figures/" + name + ".png"))) << name;
  }

  const support::Table orbit(box.path("figures/trajectory.csv"));
  const support::Table truth = support::reference("double_pendulum_default");
  ASSERT_EQ(orbit.rows.size(), 6001U);
  for (int t = 0; t <= 60; ++t) {
    for (std::size_t i = 1; i <= 4; ++i) EXPECT_NEAR(orbit.at(t)[i], truth.at(t)[i], 1e-6);
  }

  const support::Table energy(box.path("figures/energy.csv"));
  EXPECT_EQ(energy.header, "t,gauss,rk4,dopri5");
  EXPECT_NEAR(energy.at(600)[1], -0.4927780392089618, 1e-12);
  EXPECT_NEAR(energy.at(600)[2], -0.4927780392089618, 3e-6);

  const std::string report = box.read("figures/report.html");
  EXPECT_GE(count(report, "src=\""), 7U);
  EXPECT_EQ(count(report, "src=\""), count(report, "src=\"data:image/png;base64,iVBOR"));
  EXPECT_EQ(count(report, "href=\""), count(report, "href=\"#"));
  EXPECT_THAT(report, HasSubstr("U(1, 1) is exactly zero"));
  // The accelerations at (1, 0.5, 2, -3), from the symbolic solution.
  EXPECT_THAT(report, testing::AllOf(HasSubstr("8.15496"), HasSubstr("13.4471")));
  for (const char* const code :
       {"void LUfac(", "void Usolve(", "void rk4_step(", " forces(", " derivative("}) {
    EXPECT_THAT(report, HasSubstr(code));
  }
  EXPECT_THAT(report, HasSubstr("this orbit is chaotic"));
  EXPECT_THAT(box.pendula({"double-pendulum", "--at", "1", "--no-plot"}).err, HasSubstr("no longer matches"));
}

TEST(Homework, AnswersEvenIfRK4BlowsUp) {
  const Sandbox box;
  ASSERT_EQ(box.shell("\"$PENDULA\" homework --m1 1e-4 --budget 0 --no-plot").exit_code, 0);
  const support::Table energy(box.path("figures/energy.csv"));
  EXPECT_NEAR(energy.at(600)[1], energy.at(0)[1], 1e-8);
  EXPECT_TRUE(std::isnan(energy.at(600)[2]));
}

TEST(Compare, ObservesEachMethodsOrder) {
  const Sandbox box;
  ASSERT_EQ(box.pendula({"compare", "--no-plot"}).exit_code, 0);
  const support::Table table(box.path("figures/compare.csv"));
  const std::map<std::string, double> orders{{"euler", 1},  {"midpoint", 2}, {"rk4", 4},
                                             {"dopri5", 5}, {"radau", 13},   {"gauss", 16}};
  ASSERT_EQ(table.rows.size(), orders.size());
  for (std::size_t k = 0; k < orders.size(); ++k) {
    EXPECT_NEAR(table.rows[k][1] / orders.at(table.cells[k][0]), 1, 0.05) << table.cells[k][0];
  }
  EXPECT_GT(table.rows[0][3], 33);  // Gauss's measured horizon, where the estimate is near 30
}

TEST(Compare, SavesTheConvergenceOfTheChosenMethodsAtTheChosenSteps) {
  const Sandbox box;
  ASSERT_EQ(
      box.pendula({"compare", "--no-plot", "--methods", "heun,backward-euler", "--steps", "0.0005,0.001"})
          .exit_code,
      0);
  const support::Table table(box.path("figures/convergence.csv"));
  EXPECT_EQ(table.header, "method,step,error,order,f_calls");
  ASSERT_EQ(table.rows.size(), 4U);
  EXPECT_EQ(table.rows[1][1], 0.0005);
  EXPECT_NEAR(table.rows[1][3], 2, 0.1);
  EXPECT_NEAR(table.rows[3][3], 1, 0.1);
}

TEST(Compare, CallsStepsTooLongThatShowAnotherSlopeThanTheOrder) {
  const Sandbox box;
  const auto outcome = box.pendula(
      {"compare", "--no-plot", "--json", "--methods", "euler,heun,rk4", "--steps", "0.02,0.01,0.005"});
  const nlohmann::json methods = nlohmann::json::parse(outcome.out)["methods"];
  for (const auto& [k, order] : {std::pair{0, 1}, {1, 2}, {2, 4}}) {
    EXPECT_NEAR(methods[k]["order"], order, 0.1);
    EXPECT_EQ(methods[k]["steps_too_long"], order == 1);
  }
}

TEST(Homework, ItsSentencesFitARegularAndARestingPendulum) {
  const Sandbox box;
  ASSERT_EQ(box.shell("\"$PENDULA\" homework --l1 1 --m2 0.5 --y0 0.5,0.5,0,0").exit_code, 0);
  EXPECT_THAT(box.read("figures/report.html"),
              testing::AllOf(HasSubstr("appears to be regular"), Not(HasSubstr("amplifies")),
                             Not(HasSubstr("Exponential"))));

  const auto outcome =
      box.pendula({"homework", "--y0", "0,0,0,0", "--assignment-only", "--json", "--author", "<math>A & B"});
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["energy_errors"],
            nlohmann::json::parse(R"({"gauss":0,"rk4":0,"dopri5":0})"));
  EXPECT_THAT(
      box.read("figures/report.html"),
      testing::AllOf(HasSubstr("nothing moves"), HasSubstr("&lt;math&gt;A &amp; B"),
                     Not(HasSubstr("not exactly conserved")), Not(HasSubstr("Beyond the assignment"))));
}

TEST(Homework, AdvisesOnlyOptionsThatItHas) {
  const auto outcome = Sandbox().pendula({"homework", "--y0", "0,0,1e9,0"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("--y0"), Not(HasSubstr("--t-end"))));
}

TEST(Homework, FormulasBecomeMathML) {
  EXPECT_EQ(homework::assignment::with_mathml("a <math>{l₁² / 2}</math> b"),
            "a <math><mrow><mfrac><mrow><msubsup><mi>l</mi><mn>1</mn><mn>2</mn></msubsup></mrow>"
            "<mrow><mn>2</mn></mrow></mfrac></mrow></math> b");
}
