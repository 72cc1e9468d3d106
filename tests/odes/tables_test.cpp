// data and interp1.
#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

namespace tables_test {
namespace {

using odes::Equations;
using testing::HasSubstr;

Equations with_table(const std::string& text, const std::vector<double>& xs, const std::vector<double>& ys) {
  return Equations::parse("data \"a.csv\"\n" + text, {}, {}, {{"a.csv", {{"xs", xs}, {"ys (m/s)", ys}}}});
}

double slope_at(const Equations& model, double t) {
  const std::vector<double> y{0};
  std::vector<double> dy(1);
  model.problem<double>().f(t, y, dy);
  return dy[0];
}

TEST(Tables, EveryMethodIntegratesThePiecesExactly) {
  // A cubic adds h^2 (d0 - d1) / 12 to its chord's area. pchip's slopes are 7/2, 0, 0 and 4 by Moler's rules.
  const double linear = 1 + 1.5 + 6;
  const double pchip = linear + 3.5 / 12 - 4 * 4.0 / 12;
  for (const auto& [method, area] : {std::pair{"linear", linear}, {"pchip", pchip}}) {
    const std::string call = "interp1([0, 1, 2, 4], [0, 2, 1, 5], t, \"" + std::string(method) + "\")";
    const Equations model = Equations::parse("y' = " + call + "; y(0) = 0; t_end = 4");
    const Equations back = Equations::parse("y' = " + call + "; y(4) = 0; t_end = 0");
    for (const odes::AnyMethod& way : std::vector<odes::AnyMethod>{
             odes::Taylor{}, odes::DormandPrince8{}, odes::RadauIIA{}, odes::DormandPrince5{}}) {
      EXPECT_NEAR(odes::solve(model.problem<double>(), way).y_final()[0], area, 1e-10) << method;
      EXPECT_NEAR(odes::solve(back.problem<double>(), way).y_final()[0], -area, 1e-10) << method;
    }
    EXPECT_THAT(model.show(), HasSubstr("d/dt y = interp1([0, 1, 2, 4], [0, 2, 1, 5], t"));
  }
}

TEST(Tables, PchipKeepsToTheShapeOfTheData) {
  const Equations steps =
      with_table("y' = interp1(xs, ys, t, 'pchip'); y(0) = 0", {3, 2, 1, 0}, {1, 1, -1, -1});
  EXPECT_EQ(slope_at(steps, 0.3), -1);
  EXPECT_DOUBLE_EQ(slope_at(steps, 1.25), -0.6875);
  EXPECT_EQ(slope_at(steps, 3), 1);
  EXPECT_TRUE(std::isnan(slope_at(steps, 3.001)));
  EXPECT_THAT(steps.show(), HasSubstr("interp1(xs, ys, t, \"pchip\")"));
  EXPECT_EQ(slope_at(with_table("y' = interp1(xs, ys, t, 'pchip'); y(0) = 0", {0, 2}, {0, 1}), 1), 0.5);
}

TEST(Tables, ALongTableCostsAStepOrTwoARow) {
  std::vector<double> xs, ys;
  double area = 0;
  for (int k = 0; k <= 10000; ++k) {
    xs.push_back(k / 100.0);
    ys.push_back(std::sin(k * k));
    if (k > 0) area += (ys.back() + ys[ys.size() - 2]) / 200;
  }
  const Equations model = with_table("y' = interp1(xs, ys, t); y(0) = 0; t_end = xs[length(xs)]", xs, ys);
  const odes::Simulation run = odes::simulate(model, {.find_horizon = false});
  EXPECT_NEAR(run.last.y.at(0), area, 1e-10);
  EXPECT_LE(run.stats.accepted + run.stats.rejected, 2 * xs.size());
  EXPECT_LT(model.compiled().f.code.size() - model.compiled().f.setup, 20U);
  EXPECT_LT(model.compiled().recurrences().roles.size(), 30U);
}

TEST(Tables, APointOutsideEndsTheRun) {
  for (const std::string use : {"y' = 1 + 0.5*g - g/2", "y' = 1; output g", "y' = 1; when g > 9: stop"}) {
    const auto run =
        odes::simulate(with_table("g = interp1(xs, ys, y)\ny(0) = 0; " + use, {0, 1, 2}, {1, 3, 2}));
    EXPECT_EQ(run.status, odes::Status::outside_table) << use;
    EXPECT_NEAR(run.t_final, 2, 1e-9);
    EXPECT_EQ(run.line, 2U);
    EXPECT_THAT(run.message, HasSubstr("above its table, which runs from 0 to 2"));
  }
  EXPECT_THAT(odes::simulate(with_table("y' = interp1(xs, ys, t); y(0) = 0", {1, 2}, {1, 3})).message,
              HasSubstr("below"));
  const auto guarded =
      odes::simulate(with_table("y' = if(t < 1, 0, interp1(xs, ys, min(t, 2))); y(0) = 0", {1, 2}, {1, 3}));
  EXPECT_NEAR(guarded.last.y.at(0), 26, 1e-11);
}

TEST(Tables, APathMayComeToRestAtAnEnd) {
  const auto run =
      odes::simulate(with_table("y' = -interp1(xs, ys, y); y(0) = 2; t_end = 100", {0, 1, 2}, {0, 2, 3}));
  EXPECT_EQ(run.status, odes::Status::success) << run.message;
  EXPECT_NEAR(run.last.y.at(0), 0, 1e-12);
}

TEST(Tables, SweepsVaryTheirEntries) {
  const Equations model = Equations::parse(
      "a = 1; b = 1; y' = interp1([0, a, 4], [0, b, 0], t); y(0) = 0; t_end = 4; when interp1([0, 1, 99], "
      "[1, 0, -1], y) < 0: mark",
      {}, {"a", "b", "t_end"});
  const auto runs =
      odes::sweep(model, std::vector<double>{1, 2, 4, 3, 5, 4, 5, 1, 4, 1, 1, 6}, {.keep_events = true});
  EXPECT_NEAR(runs[0].y_final[0], 4, 1e-12);
  EXPECT_NEAR(runs[0].events.at(0).t, 1, 1e-12);
  EXPECT_NEAR(runs[1].y_final[0], 10, 1e-12);
  EXPECT_NEAR(runs[1].events.at(0).t, std::sqrt(1.2), 1e-12);
  EXPECT_THAT(runs[2].message(), HasSubstr("out of order"));
  EXPECT_EQ(runs[3].status, odes::Status::outside_table);
}

TEST(Tables, ATableCanBeAPotential) {
  const Equations model = with_table("lagrangian x'^2/2 - interp1(xs, ys, x); x(0) = 1; x'(0) = 0; t_end = 2",
                                     {-2, 0, 2}, {4, 0, 4});
  EXPECT_NEAR(odes::simulate(model).last.y.at(0), -1, 1e-11);
}

TEST(Tables, EntriesAreExactDecimals) {
  EXPECT_EQ(with_table("y' = 0; y(0) = ys[2]", {0, 1}, {0, -0.1}).problem<long double>().y0[0], -0.1L);
}

TEST(Tables, AMistakeIsNamed) {
  const auto fails = [](const std::string& right, const std::vector<double>& xs, const std::string& cure) {
    EXPECT_THAT(
        [&] {
          with_table("y(0) = 0; y' = " + right, xs, {1, 2, 3});
        },
        testing::ThrowsMessage<odes::EquationError>(HasSubstr(cure)));
  };
  fails("interp1(xs, ys, t)", {0, 1, 1}, "entry 3 is 1, after 1");
  fails("interp1(xs, ys, t)", {0, NAN, 1}, "no finite number as its entry 2");
  fails("interp1(xs, [1, 2], t)", {0, 1, 2}, "3 and 2 entries");
  fails("interp1(xs, [1, y, 2], t)", {0, 1, 2}, "constants");
  fails("interp1(x, ys, t)", {0, 1, 2}, "the data have the columns xs, ys");
  fails("interp1(xs, ys, t, \"spline\")", {0, 1, 2}, "\"linear\" and \"pchip\"");
  fails("ys[4]", {0, 1, 2}, "entries 1 to 3");
  EXPECT_THROW(Equations::parse("data \"a.csv\"; y' = 0; y(0) = 0"), odes::EquationError);
}

}  // namespace
}  // namespace tables_test
