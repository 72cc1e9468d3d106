// odes::simulate, and the choices behind it.
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/simulate.hpp>
#include <odes/simulation/lyapunov.hpp>
#include <odes/simulation/plan.hpp>

namespace simulation_test {

using namespace odes::simulation;
using odes::Equations, odes::Remedy, odes::Status;
using odes::simulation::Model;
using testing::HasSubstr, testing::Not;

const char* const swing = "x'' = -sin(x); x(0) = 1; x'(0) = 0";
const char* const relaxing = "x' = -1e6*(x - cos(t)); x(0) = 0";
const char* const constrained = "x' = -y; y = x; x(0) = 1; y(0) = 1";
const char* const lorenz =
    "x' = 10*(y - x); y' = x*(28 - z) - y; z' = x*y - 8/3*z; x(0) = 1; y(0) = 1; z(0) = 1";

/// One that can be planned in any digits.
Model plannable(const char* text, Nature nature = Nature::unknown) {
  Model model = model_of(Equations::parse(text));
  model.nature = nature;
  if (nature == Nature::hamiltonian) model.natural_step = 0.04;
  model.in_more_digits = [](const Model&, const Request&, const Plan&) { return Result{}; };
  return model;
}

// The table of docs/simulations.md.
TEST(Plan, ChoosesAsTheManualSays) {
  struct Choice {
    const char* text;
    Nature nature;
    Request request;
    const char* description;
    Control control;
    /// The part of each variable's own size, unless the request gives atol.
    double atol;
  };
  using enum Nature;
  constexpr Control rounding = Control::rounding, tolerances = Control::tolerances;
  const std::vector<Choice> table{
      {swing, unknown, {}, "Automatic, with Taylor", rounding, 1},
      {swing, unknown, {.rtol = 1e-6}, "Automatic, rtol = 1e-06", tolerances, 1e-12},
      {swing, unknown, {.rtol = 1e-13}, "Automatic, rtol = 1e-13", tolerances, 1e-16},
      {swing, unknown, {.atol = {1e-3}}, "Automatic, rtol = 1e-10, atol = 0.001", tolerances, 1e-3},
      {swing, unknown, {.digits = 50}, "Automatic, with Taylor, 50 digits", rounding, 1},
      {swing, unknown, {.method = odes::Taylor{}}, "Taylor", rounding, 1},
      {swing, unknown, {.method = odes::DormandPrince5{}}, "Dormand-Prince, rtol = 1e-10", tolerances, 1e-16},
      {swing, unknown, {.method = odes::RK4{}}, "RK4, h = 0.001", Control::none, 0},
      {swing, unknown, {.t_end = 0.08, .method = odes::RK4{}}, "RK4, h = 1e-05", Control::none, 0},
      {swing,
       unknown,
       {.method = odes::GaussLegendre{}},
       "Gauss-Legendre, 8 stages, rtol = 2e-16",
       rounding,
       2e-16},
      {relaxing, unknown, {}, "Automatic, rtol = 1e-10", tolerances, 1e-16},
      {relaxing, unknown, {.digits = 24}, "Radau IIA, rtol = 1e-18, 24 digits", tolerances, 1e-24},
      {relaxing, unknown, {.digits = 60}, "Radau IIA, rtol = 1e-22, 60 digits", tolerances, 1e-28},
      {constrained, unknown, {}, "Automatic, rtol = 1e-10", tolerances, 1e-16},
      {swing, Nature::stiff, {}, "Radau IIA, rtol = 1e-10", tolerances, 1e-16},
      {swing, hamiltonian, {}, "Gauss-Legendre, 8 stages, h = 0.04 or less", rounding, 2e-16},
      {swing, hamiltonian, {.digits = 40}, "Taylor, 40 digits", rounding, 1},
      {swing,
       hamiltonian,
       {.step = 0.01, .digits = 40},
       "Gauss-Legendre, 20 stages, h = 0.01, 40 digits",
       Control::none,
       0}};
  for (const Choice& choice : table) {
    const Plan plan = Plan::of(plannable(choice.text, choice.nature), choice.request);
    EXPECT_EQ(plan.description, choice.description);
    EXPECT_EQ(plan.control, choice.control) << choice.description;
    const std::vector<double>& atol = plan.atol.empty() ? plan.own_atol : plan.atol;
    EXPECT_DOUBLE_EQ(atol.empty() ? 0 : atol[0], choice.atol) << choice.description;
  }
}

TEST(Plan, RefusesWhatItCannotHonour) {
  const std::vector<std::tuple<const char*, Request, const char*>> table{
      {constrained, {.method = odes::RK4{}}, "cannot solve equations with a constraint"},
      {swing, {.method = odes::RK4{}, .rtol = 1e-6}, "has no use for rtol"},
      {swing, {.rtol = 1e-30}, "needs more than 16 digits"},
      {swing, {.rtol = -1}, "not negative"},
      {swing, {.step = 1e-12}, "past the limit"},
      {swing, {.t_end = INFINITY}, "finite"},
      {swing, {.digits = 40}, "need MPFR"},
      {swing, {.find_digits = true}, "needs MPFR"}};
  for (const auto& [text, request, words] : table) {
    const odes::Simulation run = odes::simulate(Equations::parse(text), request);
    EXPECT_EQ(run.status, Status::invalid_input) << words;
    EXPECT_THAT(run.message, HasSubstr(words));
  }
}

TEST(Simulate, FindsANarrowPulse) {
  const auto run = odes::simulate(Equations::parse("y' = exp(-400*(t - 37)^2); y(0) = 0"), {.at = {100}});
  ASSERT_EQ(run.rows.size(), 1);
  EXPECT_NEAR(run.rows[0].y[0], std::sqrt(std::numbers::pi) / 20, 1e-14);
  EXPECT_EQ(run.horizon, 100);
  EXPECT_EQ(run.doubt(), "");
}

TEST(Simulate, TheHorizonIsWhereEulerErrsByAThousandth) {
  // With x' = cos t the error of Euler's method is h/2 (1 - cos t), to first order.
  for (const double direction : {1.0, -1.0}) {
    const auto run = odes::simulate(Equations::parse("x' = cos(t); x(0) = 0"),
                                    {.t_end = 3 * direction, .method = odes::Euler{}, .step = 0.002});
    EXPECT_LT(run.horizon * direction, std::numbers::pi / 2);
    EXPECT_GT(run.horizon * direction, 1.2);
    EXPECT_THAT(run.doubt(), HasSubstr("a shorter step goes further"));
  }
  EXPECT_TRUE(std::isnan(odes::simulate(Equations::parse(swing), {.find_horizon = false}).horizon));
}

TEST(Simulate, AFailureHasItsVariableLineAndRemedy) {
  const Equations model = Equations::parse("x' = 1; x(0) = 0\n\ny' = y^2\ny(0) = 1");
  const auto run = odes::simulate(model);
  EXPECT_FALSE(run.ok());
  EXPECT_NEAR(run.t_final, 1, 1e-6);
  EXPECT_EQ(run.variable, "y");
  EXPECT_EQ(run.line, 3);
  EXPECT_NE(run.remedy, Remedy::none);

  const auto ball =
      odes::simulate(Equations::parse("h'' = -10; h(0) = 1; h'(0) = 0\nwhen h < 0: h' = -h'/2"));
  EXPECT_EQ(ball.status, Status::chattering);
  EXPECT_EQ(ball.line, 2);
  EXPECT_EQ(ball.remedy, Remedy::model_the_contact);
}

TEST(Simulate, AdviceIsInTheCallersTerms) {
  const auto run =
      odes::simulate(Equations::parse(lorenz),
                     {.rtol = 1e-9, .max_steps = 20, .terms = {.rtol = "RelTol", .max_steps = ""}});
  EXPECT_EQ(run.status, Status::too_many_steps);
  EXPECT_THAT(run.message, HasSubstr("RelTol"));
  EXPECT_THAT(run.message, Not(HasSubstr("max_steps")));
}

TEST(Simulate, LorenzHasItsLyapunovExponent) {
  // Viswanath, Lyapunov exponents from random Fibonacci sequences to the Lorenz equations (1998).
  EXPECT_NEAR(find_lyapunov_exponent(model_of(Equations::parse(lorenz)), 3000).exponent, 0.9056, 0.02);
}

TEST(Simulate, AVariableMayRestAtZeroBetweenLargeOnes) {
  constexpr int n = 40;
  std::string ring;
  for (int k = 0; k < n; ++k) {
    const auto u = [&](int step) { return "u" + std::to_string((k + step + n) % n); };
    ring += u(0) + "' = 100*(" + u(-1) + " - 2*" + u(0) + " + " + u(1) + "); " + u(0) + "(0) = cos(pi*" +
            std::to_string(k) + "/20)\n";
  }
  const auto run = odes::simulate(
      Equations::parse(ring),
      {.t_end = 1, .method = odes::RadauIIA{}, .rtol = 1e-12, .max_steps = 300, .find_horizon = false});
  ASSERT_TRUE(run.ok()) << run.message;
  EXPECT_NEAR(run.last.y[0], std::exp(-400 * std::pow(std::sin(std::numbers::pi / n), 2)), 1e-11);
}

}  // namespace simulation_test
