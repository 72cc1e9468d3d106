// Runs that the caller steps, advances and restarts.
#include <cmath>
#include <numbers>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/chain.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/stiff_problems.hpp"
#include "tests/support/table.hpp"

using testing::ElementsAreArray;
using testing::HasSubstr;

namespace {

std::vector<double> copy(In y) { return {y.begin(), y.end()}; }

}  // namespace

FOR_SOLVERS(Stepping, all_solvers());

TEST_P(Stepping, GivesWhatSolveGives) {
  const Solution whole = GetParam()(oscillator(2));
  Integrator first = GetParam().start(oscillator(2));
  ASSERT_TRUE(first.step());
  Integrator run = std::move(first);
  for (std::size_t k = 1; k < whole.size(); ++k) {
    ASSERT_EQ(run.t(), whole.t(k));
    EXPECT_THAT(copy(run.y()), ElementsAreArray(whole.y(k)));
    EXPECT_EQ(run.step(), k + 1 < whole.size());
  }
  EXPECT_EQ(run.message(), "reached t = 2");
  EXPECT_EQ(run.stats().f_calls, whole.stats().f_calls);
  EXPECT_THAT(copy(run.solution().rows()), ElementsAreArray(whole.rows()));
  EXPECT_EQ(whole.rows().size(), 2 * whole.times().size());
}

TEST_P(Stepping, LegsEndExactlyAndFIsNotCalledPastThem) {
  for (const double sign : {1.0, -1.0}) {
    double allowed = 0;
    Problem problem = oscillator(3 * sign);
    problem.f = [&, f = problem.f](double t, In y, Out dy) {
      EXPECT_LE(std::abs(t), allowed);
      f(t, y, dy);
    };
    Integrator run = GetParam().start(problem, {.save_interval = 0.1, .dense = true});
    for (const double t : {0.0, 1e-9, 0.0137, 0.3, 3 * 0.1, 0.3001, 2.5, 3.0}) {
      allowed = t;
      ASSERT_TRUE(run.advance_to(sign * t)) << run.message();
      EXPECT_EQ(run.t(), sign * t);
      EXPECT_NEAR(run.y()[0], std::cos(t), 1e-9);
    }
    EXPECT_FALSE(run.advance_to(4 * sign));
    EXPECT_EQ(run.status(), Status::success);
    EXPECT_EQ(run.solution().size(), 31U);
    EXPECT_NEAR(run.solution().at(sign)[0], std::cos(1), 1e-9);
  }
}

TEST_P(Stepping, ARefusedArgumentLosesNothing) {
  Integrator run = GetParam().start(oscillator(2));
  ASSERT_TRUE(run.advance_to(1));
  EXPECT_FALSE(run.advance_to(0.5));
  EXPECT_THAT(run.message(), HasSubstr("ahead"));
  EXPECT_FALSE(run.advance_to(NAN));
  EXPECT_FALSE(run.set_state({1}));
  EXPECT_FALSE(run.set_state({1, NAN}));
  EXPECT_EQ(run.status(), Status::invalid_input);
  EXPECT_TRUE(run.advance_to(2));
  EXPECT_NEAR(run.y()[0], std::cos(2), 1e-9);

  Integrator refused = GetParam().start({.y0 = {1}});
  EXPECT_FALSE(refused.step() || refused.advance_to(0) || refused.set_state({1}));
  EXPECT_THAT(refused.message(), HasSubstr("f is not set"));
}

TEST_P(Stepping, ARestartSeesTheNewStateAndTheNewF) {
  double input = 0;
  Integrator run = GetParam().start(scalar([&](double, double y) { return input - y; }, 0, INFINITY));
  double exact = 0;
  for (int leg = 1; leg <= 20; ++leg) {
    input = leg % 3;
    exact += 0.25;
    ASSERT_TRUE(run.set_state({run.y()[0] + 0.25}));
    ASSERT_TRUE(run.advance_to(0.0731 * leg));
    exact = input + (exact - input) * std::exp(-0.0731);
    EXPECT_NEAR(run.y()[0], exact, 1e-9);
  }
}

TEST_P(Stepping, ALoopOverATerminalEventEndsWhereTheBouncesPileUp) {
  Integrator run = GetParam().start(dropped_ball(10),
                                    {.events = {{.g = [](double, In y) { return y[0]; }, .stop_after = 1}}});
  while (!run.advance_to(10) && run.status() == Status::stopped)
    run.set_state({run.y()[0], -0.8 * run.y()[1]});
  EXPECT_EQ(run.status(), Status::chattering);
  EXPECT_NEAR(run.t(), 9 * std::sqrt(2 / 9.81), 1e-6);
}

TEST(Legs, CostNoMoreThanOneStepEach) {
  const std::vector<std::pair<Problem, double>> cases{
      {support::van_der_pol(), support::reference("vdpol").rows.back()[1]},
      {rod(10), support::reference("pendulum_cartesian").at(10)[1]}};
  for (const auto& [problem, truth] : cases) {
    Integrator run(problem, odes::RadauIIA{}, {.save = false});
    for (int leg = 1; leg <= 10000; ++leg)
      ASSERT_TRUE(run.advance_to(problem.t_end * leg / 10000)) << run.message();
    EXPECT_NEAR(run.y()[0], truth, 1e-7);
    EXPECT_LT(run.stats().accepted + run.stats().rejected, 11000U);
    EXPECT_LT(run.stats().jacobians, 6000U);
  }
}

TEST(Legs, OfAnyLengthLeaveTheMultiplierRight) {
  const double g = odes::models::CartesianPendulum<double>{}.g;
  for (double gap = 1e-16; gap < 0.1; gap *= 7) {
    Integrator run(rod(10), odes::RadauIIA{});
    for (const double t : {0.5, 0.5 + gap, 0.5 + 2 * gap, 1.0}) {
      ASSERT_TRUE(run.advance_to(t)) << run.message();
      EXPECT_NEAR(run.y()[4], -3 * g * run.y()[1], 0.02) << gap;  // by the energy
    }
    EXPECT_NEAR(run.y()[0], support::reference("pendulum_cartesian").at(1)[1], 1e-6) << gap;
  }
}

TEST(DaeRestart, TheRodTakesUpAKickAlongItAndRefusesAStretch) {
  Integrator run(rod(10), odes::RadauIIA{});
  ASSERT_TRUE(run.advance_to(0.4));
  const std::vector<double> u = copy(run.y());
  ASSERT_TRUE(run.set_state({u[0], u[1], 1, 0, 0})) << run.message();
  const double along = u[0];
  EXPECT_NEAR(run.y()[2], 1 - along * u[0], 1e-7);
  EXPECT_NEAR(run.y()[3], -along * u[1], 1e-7);
  EXPECT_NEAR(run.y()[4], 1 - along * along - 9.80665 * u[1], 1e-5);
  EXPECT_THAT(run.message(), HasSubstr("made consistent"));

  EXPECT_FALSE(run.set_state({1, 0.5, 0, 0, 0}));
  EXPECT_EQ(run.status(), Status::inconsistent_start);
  EXPECT_FALSE(run.step());
  ASSERT_TRUE(run.set_state(u));
  ASSERT_TRUE(run.advance_to(1));
  EXPECT_NEAR(run.y()[0], support::reference("pendulum_cartesian").at(1)[1], 1e-6);
}

TEST(DaeRestart, AKickRunsAlongAStraightChain) {
  // The rods cannot stretch and the first is pinned, so all of a kick along the chain is lost.
  const odes::models::Chain<double> chain{.links = 40, .g = 0};
  Integrator run(chain.problem(chain.straight(), 1), odes::RadauIIA{});
  ASSERT_TRUE(run.advance_to(0.1));
  std::vector<double> u = copy(run.y());
  u[u.size() - 3] = 1;
  u[u.size() - 2] = 0.5;
  ASSERT_TRUE(run.set_state(u));
  EXPECT_NEAR(chain.energy(run.y()), 0.125 / 40, 1e-10);
}

TEST(DaeRestart, ADaeAcceptsItsOwnOutput) {
  for (const int index : {3, 2, 1}) {
    for (double tolerance = 1e-3; tolerance > 1e-12; tolerance /= 3) {
      for (const std::size_t watched : {0U, 2U}) {
        SCOPED_TRACE(testing::Message() << index << ' ' << tolerance << ' ' << watched);
        Problem problem = odes::models::CartesianPendulum<double>{}.problem(index, 1.3, 10);
        const Options options{.rtol = tolerance,
                              .events = {{.g = [=](double, In y) { return y[watched]; }, .stop_after = 1}}};
        const Solution there = odes::solve(problem, odes::RadauIIA{}, options);
        problem.t0 = there.t_final();
        problem.y0 = copy(there.y_final());
        problem.y0[2] *= -0.8;
        problem.y0[3] *= -0.8;
        const Solution back = odes::solve(problem, odes::RadauIIA{}, {.rtol = tolerance});
        EXPECT_TRUE(back.ok()) << back.message();
      }
    }
  }
}

TEST(DaeRestart, AStartOnAJumpSeesTheSideItRunsInto) {
  for (const double jump : {5.0, 0.0}) {
    const auto f = [jump](double t, In y, Out dy) {
      dy[0] = y[1];
      dy[1] = y[1] - (t > jump ? 1 : 0);
    };
    const Problem whole{.f = f,
                        .y0 = {0, 0},
                        .t0 = jump - 5,
                        .t_end = jump + 5,
                        .mass = odes::Mass<double>::diagonal({1, 0})};
    Problem second = whole;
    second.t0 = jump;
    EXPECT_NEAR(odes::solve(second, odes::RadauIIA{}).y_final()[0], 5, 1e-9);
    Integrator run(whole, odes::RadauIIA{});
    EXPECT_TRUE(run.advance_to(jump) && run.advance_to(jump + 5)) << run.message();
    EXPECT_NEAR(run.y()[0], 5, 1e-6);
  }
}
