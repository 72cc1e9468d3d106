// Sensitivities, fits, boundary values and equilibria, against closed forms unless another source is named.
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <odes/analysis.hpp>
#include <odes/equations/text/rewrite.hpp>
#include <odes/simulate.hpp>

#include "tests/support/model_files.hpp"
#include "tests/support/table.hpp"

namespace analysis_test {
namespace {

using odes::Equations;
using std::numbers::pi;
using testing::Contains, testing::HasSubstr, testing::ThrowsMessage;
using Kind = odes::Equilibrium::Kind;
using Shape = odes::Equilibrium::Shape;

Equations in_units(const std::string& text, double time, double size) {
  return Equations::parse("s = " + odes::detail::show(time) + "; u = " + odes::detail::show(size) + "\n" +
                          text);
}

const std::vector<std::pair<double, double>> units{
    {1, 1}, {1e-12, 1e12}, {1e12, 1e-12}, {1e12, 1e12}, {1e-12, 1e-12}};

TEST(Sensitivities, MatchClosedForms) {
  struct Case {
    std::string text, name;
    double t;
    /// Of the last column.
    double slope;
    bool exact = true;
  };
  const double impact = std::sqrt(0.2);
  const std::vector<Case> cases{
      {"k = 2; x' = -k*x; x(0) = 3", "k", 1, -3 * std::exp(-2)},
      {"k = 2; x' = -k*x; x(0) = 3", "x(0)", -1, std::exp(2)},
      {"k = 2; c = k^2; x' = -c*x; x(0) = k; output z = k*x*t", "k", 0.5, -2 * std::exp(-2)},
      {"a = 1; x' = x; x(a) = 2", "a", 3, -2 * std::exp(2)},
      // Stiff, and a DAE.
      {"k = 1e6; x' = k*(t - x); x(0) = 1", "k", 100, 1e-12},
      {"k = 2; z(0) = 0; x' = z; z = -k*x; x(0) = 3", "k", 1, -3 * std::exp(-2)},
      // Switches in time and in the state.
      {"a = 1; x' = (t > a) - x; x(0) = 0", "a", 3, -std::exp(-2)},
      {"v = 2; x' = if(x < 1, v, 5); x(0) = 0", "v", 2, 1.25},
      {"v = 2; x' = v - sign(x); x(0) = -3", "v", 3, 2 + 1.0 / 3},
      // Events: a bounce, a dose with two conditions, and one that a jump of its condition fires.
      {"g = 10; h'' = -g; h(0) = 1; h'(0) = 0; when h < 0: h' = -h'/2; output z = h", "h(0)", 0.6,
       0.9 / impact - 2},
      {"a = 1; x' = -x; x(0) = 1; when t >= a && x > 0: x = x + 2", "a", 3, 2 * std::exp(-2)},
      {"P = 2; x' = -x; x(0) = 0; when mod(t, P) < 1: x = x + 1", "P", 5, std::exp(-3) + 2 * std::exp(-1)},
      // The slope of the power is 0 times infinity at the start.
      {"n = 1.5; x' = 1; y' = x^n; x(0) = 0; y(0) = 0", "n", 1, -0.16, false},
  };
  for (const auto& [text, name, t, slope, exact] : cases) {
    const odes::Sensitivities found = odes::sensitivities(Equations::parse(text), {name}, std::vector{t});
    ASSERT_TRUE(found.ok()) << text << ": " << found.message;
    EXPECT_EQ(found.exact, exact) << text;
    EXPECT_NEAR(found.by[0](0, found.columns.size() - 1) / slope, 1,
                text.starts_with("k = 1e6") || !exact ? 1e-6 : 1e-9)
        << text;
  }
}

TEST(Sensitivities, OfAMechanismWithAConstraintAreDifferences) {
  // A bead on the line y = x falls as x = -g t^2 / 4.
  const odes::Sensitivities found = odes::sensitivities(
      Equations::parse(
          "g = 10; lagrangian (x'^2 + y'^2)/2 - g*y; y = x; x(0) = 0; y(0) = 0; x'(0) = 0; y'(0) = 0"),
      {"g"}, std::vector{2.0, 1.0});
  EXPECT_FALSE(found.exact);
  EXPECT_NEAR(found.by[0](0, 0), -1, 1e-6);
  EXPECT_NEAR(found.by[0](1, 0), -0.25, 1e-6);
  // A value of 0 does not show what step would suit it.
  for (const auto& [s, u] : units) {
    const Equations pushed = in_units(
        "F = 0; lagrangian (x'^2 + y'^2)/2 + (F - u/s^2)*y; y = x; x(0) = 0; y(0) = 0; x'(0) = 0; y'(0) = 0",
        s, u);
    EXPECT_NEAR(odes::sensitivities(pushed, {"F"}, std::vector{s, 2 * s}).by[0](1, 0) / s / s, 1, 1e-6);
  }
}

TEST(Sensitivities, FailWithTheirRun) {
  const odes::Sensitivities found =
      odes::sensitivities(Equations::parse("y' = y^2; y(0) = 1"), {"y(0)"}, std::vector{2.0});
  EXPECT_FALSE(found.ok());
  EXPECT_TRUE(std::isnan(found.by[0](0, 0)));
}

/// Values of x at `count` times up to `span`, with seeded noise.
odes::FitRequest sampled(const std::function<double(double)>& x, double span, int count, double noise,
                         const std::vector<std::string>& free) {
  std::mt19937 random(1);
  odes::FitRequest request{.columns = {{"x", {}}}};
  for (int k = 1; k <= count; ++k) {
    request.t.push_back(span * k / count);
    request.columns[0].values.push_back(x(request.t.back()) +
                                        noise * (static_cast<double>(random()) / 0x1p31 - 1));
  }
  for (const std::string& name : free) request.free.push_back({name});
  return request;
}

TEST(Fit, MatchesNistsCertifiedValuesInAnyUnits) {
  const support::Table table(PENDULA_SOURCE_DIR "/tests/data/models/misra1a.csv");
  for (const auto& [s, u] : units) {
    odes::FitRequest request{.columns = {{"y", {}}}, .free = {{"b1"}, {"b2"}}};
    for (const std::vector<double>& row : table.rows) {
      request.t.push_back(s * row[0]);
      request.columns[0].values.push_back(u * row[1]);
    }
    const odes::Fit fit =
        odes::fit(in_units("b1 = 500*u; b2 = 0.0001/s; y' = b2*(b1 - y); y(0) = 0", s, u), request);
    ASSERT_TRUE(fit.ok()) << fit.message;
    EXPECT_NEAR(fit.parameters[0].value / u / 238.94212918, 1, 1e-8);
    EXPECT_NEAR(fit.parameters[1].value * s / 5.5015643181e-4, 1, 1e-8);
    EXPECT_NEAR(fit.parameters[0].standard_error / u / 2.7070075241, 1, 1e-7);
    EXPECT_NEAR(fit.parameters[1].standard_error * s / 7.2668688436e-6, 1, 1e-7);
    EXPECT_NEAR(fit.sum_of_squares / u / u, 0.12455138894, 1e-10);
    EXPECT_FALSE(fit.parameters[0].undetermined || fit.parameters[1].undetermined);
  }
}

TEST(Fit, FindsAFrequencyFromAfarInAnyUnits) {
  for (const auto& [time, size] : units) {
    const double s = time, u = size;
    const auto x = [&](double t) { return u * std::cos(7 * t / s) + 0.5 * u * std::sin(7 * t / s); };
    const odes::Fit fit = odes::fit(in_units("w = 2/s; x'' = -w^2*x; x(0) = u/2; x'(0) = 0", s, u),
                                    sampled(x, 40 * s, 500, 0.1 * u, {"w", "x(0)", "x'(0)"}));
    EXPECT_NEAR(fit.parameters[0].value * s, 7, 1e-3);
    EXPECT_NEAR(fit.parameters[2].value * s / u, 3.5, 0.2);
    EXPECT_THAT(fit.notes, testing::IsEmpty());
  }
}

TEST(Fit, OfAWeightedLineIsTheTextbooks) {
  // With the weights 1, 1, 4, 1: the sums of 1, t, t^2, x and t x are 7, 12, 26, 18 and 35.
  const odes::FitRequest request{
      {2, 0, 9, 1, 3}, {{"x", {3, 1, NAN, 2, 3}, {0.5, 1, 1, 1, 1}}}, {{"x(0)"}, {"v"}}};
  const odes::Fit fit = odes::fit(Equations::parse("v = 0; x' = v; x(0) = 0"), request);
  EXPECT_NEAR(fit.parameters[0].value, (26.0 * 18 - 12 * 35) / 38, 1e-12);
  EXPECT_NEAR(fit.parameters[1].value, (7.0 * 35 - 12 * 18) / 38, 1e-12);
  EXPECT_NEAR(fit.parameters[1].standard_error, std::sqrt(fit.sum_of_squares / 2 * 7 / 38), 1e-12);
  EXPECT_NEAR(fit.correlations(0, 1), -12 / std::sqrt(7.0 * 26), 1e-12);
  EXPECT_NEAR(fit.residuals[0][1], 1 - 48.0 / 38, 1e-12);
}

TEST(Fit, KeepsToItsBounds) {
  odes::FitRequest request{{0, 1, 2}, {{"x", {0, 2, 4}}}, {{"x(0)"}, {"v", -5, 1}}};
  const odes::Fit fit = odes::fit(Equations::parse("v = 0; x' = v; x(0) = 0"), request);
  EXPECT_TRUE(fit.ok() && fit.parameters[1].at_bound);
  EXPECT_NEAR(fit.parameters[0].value, 1, 1e-12);
}

TEST(Fit, NamesWhatTheDataCannotTell) {
  const odes::Fit fit = odes::fit(
      Equations::parse("a = 1; b = 2; m = 3; m*x' = -m*a*b*x; x(0) = 1"),
      sampled([](double t) { return 2 * std::exp(-t / 2); }, 5, 30, 0.001, {"a", "b", "m", "x(0)"}));
  ASSERT_TRUE(fit.ok()) << fit.message;
  EXPECT_NEAR(fit.parameters[0].value * fit.parameters[1].value, 0.5, 1e-3);
  for (const odes::Fit::Parameter& parameter : fit.parameters) {
    EXPECT_EQ(parameter.undetermined, parameter.name != "x(0)") << parameter.name;
    EXPECT_EQ(std::isinf(parameter.standard_error), parameter.undetermined);
  }
}

TEST(Fit, SaysWhenTheModelDoesNotFit) {
  const odes::Fit fit = odes::fit(
      Equations::parse("w = 3; x'' = -w^2*x; x(0) = 1; x'(0) = 0"),
      sampled([](double t) { return std::exp(-t / 5) * std::cos(3 * t); }, 10, 100, 0.01, {"w", "x(0)"}));
  EXPECT_FALSE(fit.fits);
  EXPECT_THAT(fit.notes, Contains(HasSubstr("does not fit")));
}

TEST(Fit, GetsPastRunsThatFail) {
  const Equations model = Equations::parse("k = 2; x' = k*x^2; x(0) = 1");
  const odes::Fit fit =
      odes::fit(model, sampled([](double t) { return 1 / (1 - 0.099 * t); }, 10, 40, 0, {"k"}));
  EXPECT_NEAR(fit.parameters[0].value, 0.099, 1e-10);
  odes::FitRequest hopeless = sampled([](double t) { return t; }, 10, 5, 0, {"k"});
  hopeless.free[0].lower = 1;
  EXPECT_THAT(odes::fit(model, hopeless).message, HasSubstr("no run was found"));
}

TEST(Fit, TakesAnAngleWithoutItsTurns) {
  const odes::Fit fit =
      odes::fit(Equations::parse("w = 2; x' = w + sin(x)/1e30; x(0) = 0"),
                sampled([](double t) { return std::remainder(3 * t, 2 * pi); }, 10, 100, 0, {"w"}));
  EXPECT_NEAR(fit.parameters[0].value, 3, 1e-10);
}

TEST(Fit, WritesItsValuesIntoTheText) {
  EXPECT_EQ(
      odes::equations::rewritten(
          "k = 1 # rate\nA = [1, 2; 3, 4], c = k²\nu[i](0) = i for i = 1:3; v[2] = 0; v[1] = 0\nf(x) = x",
          {{"k", "5"},
           {"A[2,1]", "-7"},
           {"c", "8"},
           {"u[2](0)", "9"},
           {"v[1]", "6"},
           {"f(y)", "2*y"},
           {"t_end", "4"}}),
      "k = 5 # rate\nA = [1, 2; -7, 4], c = 8\nu[i](0) = if(i == 2, 9, i) for i = 1:3; v[2] = 0; v[1] = "
      "6\nf(y) = 2*y\nt_end = 4\n");
}

double solved(const Equations& model, const std::string& name) {
  const odes::BoundaryValues found = odes::solve_boundary_values(model);
  EXPECT_TRUE(found.ok()) << found.message;
  const auto one = std::ranges::find(found.solved, name, &Equations::Parameter::name);
  return one == found.solved.end() ? NAN : one->value;
}

TEST(BoundaryValues, OfEachForm) {
  // The first three by SciPy's DOP853 at 1e-13.
  const std::vector<std::tuple<std::string, std::string, double>> cases{
      {support::model_text("blasius"), "f''(0)", 0.332057336215},
      {support::model_text("string"), "k", 2.55898325630},
      {support::model_text("cycle"), "T", 6.6632868593},
      {"y'' = -y; y(1) = 1; y(0) = 0", "y'(0)", 1 / std::sin(1)},
      {"y'' = -y; y(0) = 0; y(1) = 1; guess y'(1) = 0", "y'(1)", 1 / std::tan(1)},
      {"x' = v; v' = -x; x(0) = 0; v(1) = 1", "v(0)", 1 / std::cos(1)},
      {"y'' = 0; y(0) + y'(0) = 1; y(1) + 2*y'(1) = 5; guess y(0) = 3", "y'(0)", 2},
      {"y'' = y - sin(t); y(0) = y(2*pi); y'(0) = y'(2*pi)", "y'(0)", 0.5},
      {"u[i]'' = i for i = 1:2; u[i](0) = 0 for i = 1:2; u[i](2) = 0 for i = 1:2", "u[2]'(0)", -2},
      {"x' = z; z = -k*x; x(0) = 1; z(0) = 0; x(1) = 0.5; guess k = 1", "k", std::log(2)},
      {"x' = v; v' = 0; x(0) = 0; guess v(0) = 2; when x > 1: v = 3*v; x(1) = 7", "v(0)", 3},
      {"y'' = (t^2 - 2*E)*y; y(-8) = 0; y'(-8) = 1; y(8) = 0; guess E = 0.45", "E", 0.5}};
  for (const auto& [text, name, value] : cases)
    EXPECT_NEAR(solved(Equations::parse(text), name), value, 1e-10) << text;
  EXPECT_NEAR(
      solved(Equations::parse("y'' = 0; y(0) = 0; y(2) = 1", {{"y(2)", "6"}, {"y'(0)", "1"}}), "y'(0)"), 3,
      1e-13);
}

TEST(BoundaryValues, AnUnstableSolutionIsRightAllAlongInAnyUnits) {
  for (const auto& [s, u] : units) {
    EXPECT_NEAR(
        solved(in_units("y'' = 1600*y/s^2; y(0) = 0; y(s) = u", s, u), "y'(0)") * s / u * std::sinh(40), 40,
        1e-8);
    const odes::Simulation run = odes::simulate(in_units("y'' = 1600*y/s^2; y(0) = u; y(s) = u", s, u),
                                                {.at = {0.3 * s, 0.5 * s, 0.9 * s, s}});
    ASSERT_EQ(run.rows.size(), 4U) << run.message;
    for (const auto& row : run.rows)
      EXPECT_NEAR(row.y[0] / u * std::cosh(20) / std::cosh(40 * row.t / s - 20), 1, 1e-7);
    EXPECT_TRUE(run.events.empty() && !run.passed_horizon());
  }
}

TEST(BoundaryValues, WithoutASolutionFail) {
  // Bratu's problem has none past 3.51.
  for (const char* const text :
       {"y'' = -4*exp(y); y(0) = 0; y(1) = 0", "y'' = -pi^2*y; y(0) = 0; y(1) = 1",
        "y'' = 0; y'(0) = 1; y'(1) = 2",
        "x'' = -x - x'; x(0) = 1; guess x'(0) = 0; guess T = 6; x(T) = x(0); x'(T) = x'(0)"}) {
    const odes::Simulation run = odes::simulate(Equations::parse(text));
    EXPECT_FALSE(run.ok()) << text;
    EXPECT_THAT(run.message, HasSubstr("no solution was found")) << text;
  }
}

TEST(BoundaryValues, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"y' = y; y(0) = 1; y(1) = 2", "there is 1 for 0"},
      {"y''' = y; y(0) = 1; y(1) = 2", "for 2 (y'(0), y''(0))"},
      {"y'' = y; y(0) = 1; y(1) = 2; y(2) = 3", "a third"},
      {"y' = k; y(0) = 1; guess k = 1", "a second time"},
      {"y'' = 1; guess y(0) = 1; guess y'(1) = 1", "at one time"}};
  for (const auto& one : cases)
    EXPECT_THAT([&] { Equations::parse(one.first); },
                ThrowsMessage<odes::EquationError>(HasSubstr(one.second)));
  EXPECT_EQ(Equations::parse("guess' = -guess; guess(0) = 1").names()[0], "guess");
  EXPECT_THAT(
      odes::simulate(odes::simulation::model_of(Equations::parse(support::model_text("string")))).message,
      HasSubstr("k is only a guess"));
}

TEST(Equilibria, OfCompetingSpeciesInAnyUnits) {
  const std::vector<std::tuple<double, double, double, double, Kind>> right{
      {0, 0, 3, 2, Kind::unstable},
      {0, 2, -1, -2, Kind::stable},
      {1, 1, std::sqrt(2) - 1, -std::sqrt(2) - 1, Kind::saddle},
      {3, 0, -1, -3, Kind::stable}};
  for (const auto& [s, u] : units) {
    const auto found =
        odes::equilibria(
            in_units("x' = x*(3 - x/u - 2*y*u)/s; y' = y*(2 - x/u - y*u)/s; x(0) = 0; y(0) = 0", s, u),
            {{"x", -u, 4 * u}, {"y", -1 / u, 3 / u}})
            .found;
    ASSERT_EQ(found.size(), right.size());
    for (std::size_t k = 0; k < right.size(); ++k) {
      const auto& [x, y, first, second, kind] = right[k];
      EXPECT_LT(std::hypot(found[k].state[0] / u - x, found[k].state[1] * u - y), 1e-13);
      EXPECT_LT(
          std::abs(found[k].eigenvalues[0] * s - first) + std::abs(found[k].eigenvalues[1] * s - second),
          1e-13);
      EXPECT_EQ(found[k].kind, kind);
    }
  }
}

TEST(Equilibria, AreJudgedOnlyWhereTheEigenvaluesTell) {
  const std::vector<std::tuple<std::string, Kind, Shape>> cases{
      {"x' = x^2 - 2*x + 1", Kind::undecided, Shape::none},
      {"x' = -x^3", Kind::undecided, Shape::none},
      {"x' = -abs(x)", Kind::undecided, Shape::none},
      {"x' = z - x; z^3 + 2*z = x; z(0) = 0", Kind::stable, Shape::none},
      {"x'' = -sin(x); x'(0) = 0", Kind::undecided, Shape::centre},
      {"x'' = -x - 1e-9*x'; x'(0) = 0", Kind::stable, Shape::spiral},
      {"x'' = -x + 2*x'; x'(0) = 0", Kind::unstable, Shape::node}};
  for (const auto& [text, kind, shape] : cases) {
    const auto found = odes::equilibria(Equations::parse(text + "; x(0) = 2"), {{"x", -2, 3}}).found;
    ASSERT_EQ(found.size(), 1U) << text;
    EXPECT_TRUE(found[0].kind == kind && found[0].shape == shape && found[0].isolated) << text;
  }
}

TEST(Equilibria, AreNeitherInventedNorMerged) {
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"1/x", 0}, {"exp(-100*x^2)", 0}, {"x^2 + 1e-12", 0}, {"x^2 - 1e-12", 2}, {"sin(100*x)", 287}};
  for (const auto& [f, count] : cases)
    EXPECT_EQ(odes::equilibria(Equations::parse("x(0) = 1; x' = " + f), {{"x", -4, 5}}).found.size(), count)
        << f;
  const odes::Equilibria line = odes::equilibria(
      Equations::parse("a' = b - a; b' = a - b; a(0) = 1; b(0) = 0"), {{"a", 0, 1}, {"b", 0, 1}});
  EXPECT_THAT(line.notes, Contains(HasSubstr("whole curve")));
  for (const odes::Equilibrium& point : line.found)
    EXPECT_TRUE(!point.isolated && std::abs(point.state[0] - point.state[1]) < 1e-14);
  EXPECT_THAT(
      [] {
        static_cast<void>(odes::equilibria(Equations::parse("x' = t - x; x(0) = 0"), {{"x", 0, 1}}));
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("depends on t")));
}

TEST(BoundaryValues, AResonanceOrAnEndlessUnknownIsNoSolution) {
  for (const char* const text :
       {"y'' = -y; y(0) = 0; y(pi) = 1", "y'' + 4*y = 0; y(0) = 1; y(pi) = 2",
        "y'' + y = 1; y(0) = 0; y(pi) = 0", "y'' = -1e12*y; y(0) = 0; y(3e-6*pi) = 1e-9",
        "y' = -k*y; y(0) = 1; y(1) = 0; guess k = 5"})
    EXPECT_NE(odes::solve_boundary_values(odes::Equations::parse(text)).status, odes::Status::success)
        << text;
  const auto near = odes::solve_boundary_values(odes::Equations::parse("y'' = -y; y(0) = 0; y(3.1415) = 1"));
  EXPECT_NEAR(near.solved.at(0).value * std::sin(3.1415), 1, 1e-7);
}

TEST(Equilibria, GiveTheDoublePendulumsNormalModes) {
  // With l1 = 2 and l2 = m1 = m2 = 1, the squares of the frequencies are g (3 -+ sqrt(5)) / 2.
  const auto found = odes::equilibria(Equations::parse(support::model_text("double_pendulum")),
                                      {{"theta1", -1, 4}, {"theta2", -1, 4}})
                         .found;
  ASSERT_EQ(found.size(), 4U);
  EXPECT_THAT(found[0].state, testing::Each(0));
  for (const std::size_t k : {0U, 2U}) {
    EXPECT_EQ(found[0].eigenvalues[k].real(), 0);
    EXPECT_NEAR(std::norm(found[0].eigenvalues[k]), 9.80665 * (3 + (k == 0 ? -1 : 1) * std::sqrt(5)) / 2,
                1e-12);
  }
}

}  // namespace
}  // namespace analysis_test
