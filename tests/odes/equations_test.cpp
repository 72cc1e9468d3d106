// Models from text, against reference solutions, closed forms and differences.
#include <cmath>
#include <numbers>
#include <random>
#include <thread>

#include <odes/equations.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/model_files.hpp"
#include "tests/support/table.hpp"

using odes::Equations;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

const Options strict{.rtol = 1e-12, .atol = 1e-14};

Equations file(const std::string& name, const std::vector<Equations::Setting>& settings = {}) {
  return Equations::parse(support::model_text(name), settings);
}

Solution run(const Equations& model, double t_end, const odes::AnyMethod& method = odes::Automatic{}) {
  Problem problem = model.problem<double>();
  problem.t_end = t_end;
  return odes::solve(problem, method, strict);
}

Solution run(const std::string& text, double t_end) { return run(Equations::parse(text), t_end); }

std::vector<double> slope(const Problem& problem, double t, const std::vector<double>& y) {
  std::vector<double> dy(y.size());
  problem.f(t, y, dy);
  return dy;
}

/// Smooth everywhere, and of moderate size.
std::string random_expression(std::mt19937& random, int depth, const std::vector<std::string>& leaves) {
  if (depth == 0)
    return random() % 4 == 0 ? "0." + std::to_string(1 + random() % 99) : leaves[random() % leaves.size()];
  static const std::vector<std::string> forms{"(A + B)",         "(A - B)",          "A*B",
                                              "A*(-B)",          "(A)/(2 + (B)^2)",  "sin(A)",
                                              "cos(A)",          "tan(sin(A))",      "asin(sin(A)/2)",
                                              "acos(cos(A)/3)",  "atan(A)",          "atan2(A, 2 + cos(B))",
                                              "sinh(sin(A))",    "cosh(cos(A))",     "tanh(A)",
                                              "exp(-(A)^2)",     "log(2 + sin(A))",  "sqrt(1 + (A)^2)",
                                              "(2 + cos(A))^-3", "(2 + sin(A))^1.5", "(2 + sin(A))^cos(B)"};
  std::string text;
  for (const char c : forms[random() % forms.size()]) {
    text += c == 'A' || c == 'B' ? random_expression(random, depth - 1, leaves) : std::string(1, c);
  }
  return text;
}

}  // namespace

TEST(ModelFiles, LorenzFollowsItsReference) {
  const Equations model = file("lorenz");
  EXPECT_THAT(model.names(), ElementsAre("x", "y", "z"));
  EXPECT_EQ(model.problem<double>().t_end, 25);
  const Solution s = run(model, 5);
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_NEAR(s.y_final()[i], support::reference("lorenz").at(5)[i + 1], 1e-8);
}

TEST(ModelFiles, ALagrangianAndAMassMatrixGiveTheAssignmentsOrbit) {
  const std::vector<double> truth = support::reference("double_pendulum_default").at(5);
  for (const char* const name : {"double_pendulum", "mass_matrix"}) {
    const Equations model = file(name);
    ASSERT_THAT(model.names(), ElementsAre("theta1", "theta1'", "theta2", "theta2'"));
    EXPECT_TRUE(model.is_angle(0) && model.is_angle(2) && !model.is_angle(1));
    for (const odes::AnyMethod method :
         {odes::AnyMethod{odes::Automatic{}}, {odes::RadauIIA{}}, {odes::GaussLegendre{.subdivide = true}}}) {
      const Solution s = run(model, 5, method);
      EXPECT_NEAR(s.y_final()[0], truth[1], 1e-8) << name << s.message();
      EXPECT_NEAR(s.y_final()[3], truth[4], 1e-7) << name;
    }
  }
}

TEST(ModelFiles, TheIndexIsFound) {
  const Equations pendulum = file("cartesian_pendulum");
  EXPECT_EQ(pendulum.index(), 3);
  EXPECT_THAT(pendulum.problem<double>().index, ElementsAre(1, 2, 1, 2, 3));
  EXPECT_NEAR(run(pendulum, 2).y_final()[0], support::reference("pendulum_cartesian").at(2)[1], 1e-8);
  EXPECT_EQ(file("robertson").index(), 1);
  EXPECT_NEAR(run(file("robertson"), 4e5).y_final()[0], support::reference("robertson").at(4e5)[1], 1e-11);
  const Equations second = Equations::parse("x' = z; x = sin(t); x(0) = 0; z(0) = 1");
  EXPECT_EQ(second.index(), 2);
  EXPECT_NEAR(run(second, 1).y_final()[1], std::cos(1), 1e-7);
}

TEST(ModelFiles, AConstraintBesideALagrangianGetsItsMultiplier) {
  const Solution s =
      run("lagrangian (x'^2 + y'^2)/2 - 9.80665*y; x^2 + y^2 = 1\n"
          "x(0) = 1; y(0) = 0; x'(0) = 0; y'(0) = 0",
          2);
  EXPECT_NEAR(s.y_final()[0], support::reference("pendulum_cartesian").at(2)[1], 1e-8) << s.message();
}

TEST(ModelFiles, TheStiffSetRunsFromText) {
  for (const char* const name : {"hires", "vdpol", "transamp"}) {
    const Solution s =
        odes::solve(file(name).problem<double>(), odes::Automatic{}, {.rtol = 1e-9, .atol = 1e-11});
    const std::vector<double> truth = support::reference(name).rows.back();
    for (std::size_t i = 0; i < s.y_final().size(); ++i)
      EXPECT_NEAR(s.y_final()[i], truth[i + 1], 1e-6) << name << s.message();
  }
}

TEST(ModelFiles, ABallBouncesUntilItsImpactsPileUp) {
  const Solution s = run(file("ball"), 10);
  EXPECT_EQ(s.status(), Status::chattering);
  EXPECT_NEAR(s.t_final(), 4.0637127689, 1e-4);
  EXPECT_THAT(s.message(), HasSubstr("line 5"));
  ASSERT_GT(s.events().size(), 4U);
  EXPECT_NEAR(s.events()[3].t, 2.2142719354, 1e-9);
}

TEST(ModelFiles, AFlipStopsTheRun) {
  const Solution s = run(file("flip"), 10);
  EXPECT_EQ(s.status(), Status::stopped);
  EXPECT_NEAR(std::max(std::abs(s.y_final()[0]), std::abs(s.y_final()[2])), std::numbers::pi, 1e-10);
}

TEST(Switches, APulseOfAnyWidthIsFoundByEveryAdaptiveMethod) {
  for (const odes::NamedMethod& entry : odes::methods) {
    if (!odes::traits(entry.method).adaptive || entry.name == "backward-euler") continue;
    const Solution s = run(file("pulse"), 100, entry.method);
    EXPECT_NEAR(s.y_final()[0], 6.738283907666e-4, 1e-11) << entry.name << s.message();
  }
  EXPECT_NEAR(run("y' = if(abs(t - 7) < 1e-7, 1e7, 0); y(0) = 0", 10).y_final()[0], 2, 1e-6);
  EXPECT_NEAR(run("y' = if(mod(t, 1) < 0.001, 1, 0); y(0) = 0", 20.5).y_final()[0], 0.021, 1e-11);
}

TEST(Switches, EachFunctionIsIntegratedToFullTolerance) {
  const std::vector<std::pair<std::string, double>> integrals{
      {"abs(t - 1)", 2.5}, {"sign(t - 1)", 1}, {"min(t, 2)", 4},          {"max(t, 2)", 6.5},
      {"floor(t)", 3},     {"mod(t, 2)", 2.5}, {"t < 1 || t > 2.5", 1.5}, {"sqrt(max(1 - t, 0))^3", 0.4}};
  for (const auto& [integrand, value] : integrals) {
    EXPECT_NEAR(run("y' = (" + integrand + "); y(0) = 0", 3).y_final()[0], value, 1e-10) << integrand;
  }
}

TEST(Switches, SlidingAlongOneIsChattering) {
  const Solution s = run("x' = -sign(x); x(0) = 1", 5);
  EXPECT_EQ(s.status(), Status::chattering);
  EXPECT_NEAR(s.t_final(), 1, 1e-6);
  const Solution stuck = run("x'' = 1 - x - 0.1*sign(x')*abs(1 + x); x(0) = 0; x'(0) = 0", 50);
  EXPECT_EQ(stuck.status(), Status::chattering);
  EXPECT_NEAR(stuck.y_final()[0], 82.0 / 99, 1e-6);
}

TEST(Models, ASingularMassMatrixIsNamed) {
  const Solution s = run("x'' + cos(x)*y'' = 1; x'' + y'' = 0; x(0) = 0; y(0) = 0; x'(0) = 0; y'(0) = 0", 1);
  EXPECT_EQ(s.status(), Status::singular_matrix);
  EXPECT_THAT(s.message(), HasSubstr("mass matrix"));
}

TEST(Models, NumbersAreExactDecimalsInEachType) {
  const Equations model = Equations::parse("y' = 0.1*y; y(0) = 0.12345678901234567891; t_end = 1/3");
  const odes::Problem<long double> wide = model.problem<long double>();
  EXPECT_EQ(wide.y0[0], 0.12345678901234567891L);
  EXPECT_EQ(wide.t_end, 1.0L / 3);
  const auto s = odes::solve(wide, odes::DormandPrince8{}, {.rtol = 1e-18L, .atol = 1e-20L});
  EXPECT_LT(std::abs(s.y_final()[0] - wide.y0[0] * std::exp(1.0L / 30)), 1e-18L);
}

TEST(Models, SettingsAndOpenValuesReplaceParametersAndStarts) {
  const std::string text = "k = 1; half = k/2; y' = -half*y; y(0) = 1";
  EXPECT_NEAR(run(Equations::parse(text, {{"k", "2*2"}, {"y(0)", "pi"}}), 1).y_final()[0],
              std::numbers::pi * std::exp(-2), 1e-11);
  const std::vector<double> values{4, 3};
  const Problem open = Equations::parse(text, {}, {"k", "y(0)"}).problem<double>(values);
  EXPECT_THAT(slope(open, 0, open.y0), ElementsAre(-6));
  EXPECT_THROW(Equations::parse(text, {{"kk", "2"}}), odes::EquationError);
}

TEST(Models, ThreadsShareAProblem) {
  const Problem problem = file("ball").problem<double>();
  std::array<double, 2> ends{};
  const auto solve = [&](double& end) { end = odes::solve(problem, odes::RadauIIA{}).events().at(3).t; };
  std::thread other(solve, std::ref(ends[0]));
  solve(ends[1]);
  other.join();
  EXPECT_THAT(ends, testing::Each(testing::DoubleNear(2.2142719354, 1e-7)));
}

TEST(Models, TenThousandEquationsKeepTheirBand) {
  constexpr int n = 10000;
  Problem problem = Equations::parse(support::heat_equation(n)).problem<double>();
  ASSERT_TRUE(problem.band && problem.jacobian);
  EXPECT_EQ(problem.band->lower + problem.band->upper, 2U);
  problem.t_end = 0.01;
  const Solution s = odes::solve(problem, odes::RadauIIA{}, {.rtol = 1e-5, .atol = 1e-7, .save = false});
  EXPECT_NEAR(s.y_final()[n / 2], std::exp(-0.01 * std::numbers::pi * std::numbers::pi), 1e-5);
}

TEST(Models, InputPastALimitIsRefused) {
  const std::size_t deep = 100000;
  for (const std::string& right :
       {std::string(deep, '(') + "y" + std::string(deep, ')'), "y" + std::string(deep, '\'')}) {
    EXPECT_THROW(Equations::parse("y(0) = 1; y' = " + right), odes::EquationError);
  }
  EXPECT_THROW(Equations::parse(std::string(std::size_t{33} << 20, ' ')), odes::EquationError);
}

TEST(RandomExpressions, TheJacobianAndTheLanesAgreeWithF) {
  std::mt19937 random(13);
  for (int trial = 0; trial < 150; ++trial) {
    const auto any = [&] { return random_expression(random, 3, {"x", "y", "t"}); };
    const std::string mass = trial % 2 == 0 ? "" : " + sin(" + any() + ")/2*y'";
    std::string text = "x(0) = 0; y(0) = 0; x'" + mass + " = " + any();
    text += "; y'" + std::string(trial % 2 == 0 ? "" : " + cos(x)*x'") + " = " + any();
    SCOPED_TRACE(text);
    const Problem problem = Equations::parse(text).problem<double>();
    const std::vector<double> y{0.3, -0.7};
    std::array<double, 4> J{};
    std::array<double, 2> stray{};
    problem.jacobian(0.4, y, {J.data(), 2, 2, {1, 1}, stray});
    for (std::size_t j = 0; j < 2; ++j) {
      std::vector<double> above = y;
      std::vector<double> below = y;
      above[j] += 1e-5;
      below[j] -= 1e-5;
      for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_NEAR(J[i + 2 * j], (slope(problem, 0.4, above)[i] - slope(problem, 0.4, below)[i]) / 2e-5,
                    1e-6);
      }
    }
    const std::vector<double> times{0.1, 0.2, 0.4};
    const std::vector<double> points{1, 2, y[0], 3, 4, y[1]};
    std::vector<double> slopes(6);
    problem.f_batch(times, points, slopes);
    EXPECT_NEAR(slopes[2], slope(problem, 0.4, y)[0], 1e-12);
    EXPECT_NEAR(slopes[4], slope(problem, 0.2, {2, 4})[1], 1e-11);
  }
}

TEST(RandomExpressions, AccelerationsSatisfyLagrangesEquationsByDifferences) {
  std::mt19937 random(14);
  for (int trial = 0; trial < 60; ++trial) {
    const auto any = [&] { return random_expression(random, 2, {"a", "b", "t"}); };
    std::string L = "(2 + sin(" + any();
    L += "))*a'^2 + 2*b'^2 + a'*b'*cos(" + any();
    L += ") + a'*(" + any();
    L += ") - (" + any() + ")";
    SCOPED_TRACE(L);
    const Equations model =
        Equations::parse("a(0) = 0; a'(0) = 0; b(0) = 0; b'(0) = 0; output L\nlagrangian L; L = " + L);
    const auto formulas = model.column_values<double>();
    const auto partial = [&](double t, std::vector<double> y, std::size_t i) {
      std::array<double, 2> values{};
      for (const std::size_t side : {0U, 1U}) {
        y[i] += side == 0 ? 1e-4 : -2e-4;
        formulas({t, y, y}, std::span(values).subspan(side, 1));
      }
      return (values[0] - values[1]) / 2e-4;
    };
    const std::vector<double> y{0.3, 0.5, -0.7, -0.4};
    const std::vector<double> dy = slope(model.problem<double>(), 0.4, y);
    const auto momentum = [&](std::size_t i, double dt) {
      std::vector<double> later = y;
      for (std::size_t k = 0; k < 4; ++k) later[k] += dt * dy[k];
      return partial(0.4 + dt, later, i);
    };
    for (const std::size_t q : {0U, 2U}) {
      EXPECT_NEAR((momentum(q + 1, 1e-4) - momentum(q + 1, -1e-4)) / 2e-4, partial(0.4, y, q), 1e-5);
    }
  }
}
