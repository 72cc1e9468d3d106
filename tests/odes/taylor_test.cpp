#include <cmath>
#include <numbers>

#include <odes/equations.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/model_files.hpp"
#include "tests/support/table.hpp"

using testing::HasSubstr;

namespace {

Problem problem_of(const std::string& text) { return odes::Equations::parse(text).problem<double>(); }

Solution run(const std::string& text, const Options& options = {.rtol = 1e-15, .atol = 1e-15}) {
  return odes::solve(problem_of(text), odes::Taylor{}, options);
}

}  // namespace

TEST(Taylor, HasARecurrenceForEveryFunction) {
  const double u = 0.6 * std::sin(3.0) + 0.3;
  const double v = 2 + std::cos(3.0);
  const std::vector<std::pair<std::string, double>> functions{{"sin(u)", std::sin(u)},
                                                              {"cos(u)", std::cos(u)},
                                                              {"tan(u)", std::tan(u)},
                                                              {"asin(u)", std::asin(u)},
                                                              {"acos(u)", std::acos(u)},
                                                              {"atan(u)", std::atan(u)},
                                                              {"atan2(u, v)", std::atan2(u, v)},
                                                              {"atan2(1, v)", std::atan2(1, v)},
                                                              {"sinh(u)", std::sinh(u)},
                                                              {"cosh(u)", std::cosh(u)},
                                                              {"tanh(u)", std::tanh(u)},
                                                              {"exp(u)", std::exp(u)},
                                                              {"log(v)", std::log(v)},
                                                              {"sqrt(v)", std::sqrt(v)},
                                                              {"v^-1.5", std::pow(v, -1.5)},
                                                              {"v^u", std::pow(v, u)},
                                                              {"2^u", std::exp2(u)},
                                                              {"u^7/v^2", std::pow(u, 7) / v / v},
                                                              {"max(u, 0.5)^2", 0.25}};
  for (const auto& [function, value] : functions) {
    // y = w solves this only if the series of both w and w' are right.
    const std::string text = "u = 0.6*sin(t) + 0.3; v = 2 + cos(t); w = " + function +
                             "; y' = w' + w - y; y(0) = 0; t_end = 3; output w";
    const odes::Equations model = odes::Equations::parse(text);
    Problem problem = model.problem<double>();
    model.column_values<double>()({0, problem.y0, problem.y0}, problem.y0);
    const Solution s = odes::solve(problem, odes::Taylor{}, {.rtol = 1e-15, .atol = 1e-15});
    EXPECT_NEAR(s.y_final()[0], value, 1e-14) << function << s.message();
    EXPECT_EQ(s.stats().rejected, 0U) << function;
  }
}

TEST(Taylor, ConvergesAtTheOrderAsked) {
  for (const int order : {2, 4, 7}) {
    const auto error = [&](double h) {
      return std::abs(
          odes::solve(problem_of("y' = -y^2; y(0) = 1; t_end = 1"), odes::Taylor{order}, {.fixed_step = h})
              .y_final()[0] -
          0.5);
    };
    EXPECT_NEAR(std::log2(error(1.0 / 32) / error(1.0 / 64)), order, 0.15);
  }
}

TEST(Taylor, MoreDigitsRaiseTheOrderAndNotTheSteps) {
  const Problem problem =
      odes::Equations::parse(support::model_text("double_pendulum"), {{"t_end", "5"}}).problem<double>();
  const double truth = support::reference("double_pendulum_default").at(5)[1];
  for (const double tolerance : {1e-6, 1e-10, 1e-14}) {
    const Solution s = odes::solve(problem, odes::Taylor{}, {.rtol = tolerance, .atol = tolerance});
    EXPECT_NEAR(s.y_final()[0], truth, 300 * tolerance);
    EXPECT_LT(s.stats().accepted, 250U);
  }
}

TEST(Taylor, RowsEventsAndDenseOutputAreAsGoodAsTheSteps) {
  const Solution s = run("x'' = -x; x(0) = 1; x'(0) = 0; when x < 0: mark; t_end = -20",
                         {.rtol = 1e-14, .atol = 1e-14, .save_interval = 0.1, .dense = true});
  ASSERT_EQ(s.size(), 201U);
  for (std::size_t k = 0; k < s.size(); ++k) EXPECT_NEAR(s.y(k)[0], std::cos(s.t(k)), 1e-13);
  EXPECT_NEAR(s.at(-3.3)[1], std::sin(3.3), 1e-13);
  ASSERT_EQ(s.events().size(), 3U);
  EXPECT_NEAR(s.events()[1].t, -2.5 * std::numbers::pi, 1e-13);
  EXPECT_NEAR(run(support::model_text("ball")).events().at(3).t, 2.2142719354, 1e-9);
}

TEST(Taylor, IsNotMisledByASeriesThatSaysNothing) {
  EXPECT_NEAR(run("y' = exp(-(t - 50)^2); y(0) = 0; t_end = 100").y_final()[0], std::sqrt(std::numbers::pi),
              1e-12);
  EXPECT_NEAR(run("y' = 41*t^40; y(0) = 0; t_end = 1").y_final()[0], 1, 1e-12);
  EXPECT_NEAR(run("y' = t^3*y; y(0) = 1; t_end = 2").y_final()[0], std::exp(4), 1e-12);
  EXPECT_NEAR(run("y' = -1e20*y; y(0) = 1; t_end = 1e-20").y_final()[0], std::exp(-1), 1e-14);
  EXPECT_NEAR(run("y' = -y/1e20; y(0) = 1; t_end = 1e20").y_final()[0], std::exp(-1), 1e-14);
  EXPECT_EQ(run("y' = 0; y(0) = 0", {.rtol = 1e-12, .atol = 0}).status(), Status::success);
  const Solution blow_up = run("y' = y^2; y(0) = 1; t_end = 2");
  EXPECT_FALSE(blow_up.ok());
  EXPECT_NEAR(blow_up.t_final(), 1, 1e-10);
}

TEST(Taylor, PointsToAnotherMethodWhereItCannotServe) {
  EXPECT_THAT(odes::solve(oscillator(1), odes::Taylor{}).message(), HasSubstr("Equations"));
  EXPECT_THAT(run(support::model_text("robertson")).message(), HasSubstr("RadauIIA"));
  const std::string stiff = "y' = -1e9*(y - cos(t)) - sin(t); y(0) = 1; t_end = 10";
  const std::string rough = "y' = sqrt(t); y(0) = 0; t_end = 9";
  for (const auto& [text, end] : {std::pair{stiff, std::cos(10)}, {rough, 18}}) {
    const Solution s = run(text);
    EXPECT_EQ(s.remedy(), odes::Remedy::stiff_method) << s.message();
    EXPECT_LT(s.stats().accepted, 20000U);
    EXPECT_NEAR(odes::solve(problem_of(text), odes::Automatic{}, {.rtol = 1e-13, .atol = 1e-13}).y_final()[0],
                end, 1e-10);
  }
}

TEST(Taylor, AutomaticUsesItAtTightTolerances) {
  const Problem lorenz = problem_of(support::model_text("lorenz"));
  const Options tight{.rtol = 1e-14, .atol = 1e-14};
  EXPECT_LT(3 * odes::solve(lorenz, odes::Automatic{}, tight).stats().accepted,
            odes::solve(lorenz, odes::DormandPrince8{}, tight).stats().accepted);
}
