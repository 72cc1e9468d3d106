// Actions, breakpoints, pulses and chatter.
#include <cmath>
#include <numbers>

#include <odes/models/cartesian_pendulum.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/table.hpp"

using odes::Direction;
using testing::HasSubstr;

namespace {

const double first_fall = std::sqrt(2 / 9.81);

odes::Event<double> bounce(double restitution, Direction direction = Direction::falling, double floor = 0) {
  return {.g = [floor](double, In y) { return y[0] - floor; },
          .direction = direction,
          .action = [restitution](double, Out y) { y[1] *= -restitution; }};
}

}  // namespace

FOR_SOLVERS(Actions, all_solvers());
FOR_SOLVERS(Breakpoints, all_solvers());
FOR_SOLVERS(Unannounced, adaptive_solvers());

TEST_P(Actions, ABallBouncesOnTime) {
  for (const Direction direction : {Direction::falling, Direction::any}) {
    const Solution s = GetParam()(dropped_ball(2.3),
                                  {.save_interval = 0.1, .dense = true, .events = {bounce(0.8, direction)}});
    EXPECT_EQ(s.status(), Status::success);
    ASSERT_EQ(s.events().size(), 4U);
    for (std::size_t k = 0; k < 4; ++k)
      EXPECT_NEAR(s.events()[k].t, first_fall * (9 - 8 * std::pow(0.8, k)), 1e-11);
    EXPECT_NEAR(s.events()[0].y[1], -9.81 * first_fall, 1e-10);
    EXPECT_EQ(s.size(), 24U);
    EXPECT_NEAR(s.at(1.8 * first_fall)[0], 0.64, 1e-10);
    EXPECT_NEAR(s.at(first_fall + 1e-9)[1], 0.8 * 9.81 * first_fall, 1e-7);
  }
}

TEST_P(Actions, BouncesThatPileUpEndAsChattering) {
  for (const double e : {0.0, 1e-9, 0.01, 0.3, 0.8, 0.95}) {
    for (const double floor : {0.0, 1.0, -1000.0}) {
      for (const Direction direction : {Direction::falling, Direction::any}) {
        const Solution s =
            GetParam()(dropped_ball(30, floor), {.save = false, .events = {bounce(e, direction, floor)}});
        EXPECT_EQ(s.status(), Status::chattering) << e << ' ' << floor << ' ' << s.message();
        EXPECT_NEAR(s.t_final(), first_fall * (1 + e) / (1 - e), floor == 0 ? 1e-6 : 1e-3)
            << e << ' ' << floor;
        EXPECT_NEAR(s.y_final()[0], floor, 1e-9);
      }
    }
  }
}

TEST_P(Actions, AResetAndAPassingActionFireOnceEach) {
  Problem ramp = scalar([](double, double) { return 1; }, 0, 10.5);
  int passes = 0;
  ramp.events = {{.g = [](double, In y) { return y[0] - 1; }, .action = [](double, Out y) { y[0] = 0; }}};
  const odes::Event<double> passing{.g = [](double t, In) { return std::sin(t); },
                                    .action = [&](double, Out) { ++passes; }};
  const Solution s = GetParam()(ramp, {.events = {passing}});
  EXPECT_EQ(passes, 3);
  EXPECT_EQ(s.events().size(), 13U);
  EXPECT_EQ(s.events()[0].which, 1U);
  EXPECT_NEAR(s.y_final()[0], 0.5, 1e-11);
}

TEST_P(Actions, ANaNFromAnActionIsNamed) {
  const Solution s = GetParam()(dropped_ball(1), {.events = {bounce(NAN)}});
  EXPECT_EQ(s.status(), Status::non_finite);
  EXPECT_THAT(s.cause(), HasSubstr("action of event 0"));
  EXPECT_TRUE(std::isfinite(s.y_final()[1]));
}

TEST_P(Actions, EveryGThatHasCrossedAtAStopIsListed) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = y[1], dy[1] = -9.8;
    dy[2] = y[3], dy[3] = -3 * 9.8;
  };
  const std::vector<odes::Event<double>> floors{{.g = [](double, In y) { return y[0]; }, .stop_after = 1},
                                                {.g = [](double, In y) { return y[2]; }, .stop_after = 1}};
  for (int tenths = 1; tenths <= 100; ++tenths) {
    Options options{.save = false, .events = floors};
    if (!GetParam().adaptive) options.fixed_step = 0.1;
    const Solution s = GetParam()({f, {0.1 * tenths, 0, 0.3 * tenths, 0}, 0, INFINITY}, options);
    EXPECT_EQ(s.status(), Status::stopped);
    EXPECT_EQ(s.events().size(), (s.y_final()[0] <= 0 ? 1U : 0U) + (s.y_final()[2] <= 0 ? 1U : 0U)) << tenths;
  }
}

TEST(DaeActions, APendulumBouncesOffAWall) {
  // Each impact at the bottom keeps 0.64 of the energy.
  for (const double tolerance : {1e-4, 1e-6, 1e-8, 1e-11}) {
    const odes::Event<double> wall{.g = [](double, In u) { return u[0]; },
                                   .action = [](double, Out u) { u[2] *= -0.8, u[3] *= -0.8; }};
    const Solution s =
        odes::solve(rod(6), odes::RadauIIA{}, {.rtol = tolerance, .atol = tolerance, .events = {wall}});
    ASSERT_TRUE(s.ok()) << s.message();
    ASSERT_EQ(s.events().size(), 6U);
    EXPECT_NEAR(odes::models::CartesianPendulum<double>{}.energy(s.y_final()),
                9.80665 * (std::pow(0.64, 6) - 1), 300 * tolerance);
  }
}

TEST(DaeActions, APendulumComesToRestAgainstAWall) {
  for (const double tolerance : {1e-4, 1e-6, 1e-8, 1e-11}) {
    for (const double e : {0.0, 0.1, 0.8}) {
      const odes::Event<double> wall{.g = [](double, In u) { return u[0] - 0.5; },
                                     .direction = Direction::falling,
                                     .action = [e](double, Out u) { u[2] *= -e, u[3] *= -e; }};
      const Solution s =
          odes::solve(rod(20), odes::RadauIIA{}, {.rtol = tolerance, .atol = tolerance, .events = {wall}});
      EXPECT_EQ(s.status(), Status::chattering) << tolerance << ' ' << e << ' ' << s.message();
      EXPECT_NEAR(s.y_final()[0], 0.5, 1e-3);
    }
  }
}

TEST_P(Breakpoints, EachSideSeesItsOwnF) {
  const double exact = 1000 * -std::expm1(-1e-4) * std::exp(-0.0999);
  for (const bool closed : {false, true}) {
    const auto slope = [closed](double t, double y) {
      return -y / 10 + ((closed ? t >= 50 && t <= 50.001 : t > 50 && t < 50.001) ? 100 : 0);
    };
    const Options options{.save = false, .breakpoints = {50.001, 50, 50, 200, -3}};
    EXPECT_NEAR(GetParam()(scalar(slope, 0, 51, 49), options).y_final()[0], exact, 1e-11);
    EXPECT_NEAR(GetParam()(scalar(slope, 0, 51, 50), options).y_final()[0], exact, 1e-11);
    EXPECT_NEAR(GetParam()(scalar(slope, exact, 49, 51), options).y_final()[0], 0, 1e-11);
  }
  EXPECT_EQ(GetParam()(oscillator(1), {.breakpoints = {NAN}}).status(), Status::invalid_input);
}

TEST_P(Breakpoints, AStaircaseIsSummedExactly) {
  Options options{.save_interval = 0.1};
  for (int k = 0; k <= 30; ++k) options.breakpoints.push_back(0.1 * k);
  const Solution s = GetParam()(scalar([](double t, double) { return std::floor(10 * t); }, 0, 3), options);
  EXPECT_EQ(s.size(), 31U);
  EXPECT_NEAR(s.y_final()[0], 43.5, 1e-11);
}

TEST(DaeBreakpoints, AForceThatJumpsAtIndex3IsCrossedToFullTolerance) {
  // Gravity is off until t = 1, so the reference orbit begins then.
  Problem problem = rod(3);
  problem.f = [f = problem.f](double t, In u, Out du) {
    f(t, u, du);
    if (t < 1) du[3] += 9.80665;
  };
  const support::Table truth = support::reference("pendulum_cartesian");
  for (const double tolerance : {1e-6, 1e-8, 1e-10}) {
    const Solution s =
        odes::solve(problem, odes::RadauIIA{}, {.rtol = tolerance, .atol = tolerance, .breakpoints = {1}});
    EXPECT_NEAR(s.y_final()[0], truth.at(2)[1], 10 * tolerance) << s.message();
  }

  // Gravity doubles in mid-swing. From there the energy with the new g is constant.
  problem.f = [f = rod(3).f](double t, In u, Out du) {
    f(t, u, du);
    if (t > 0.5) du[3] -= 9.80665;
  };
  const Solution s =
      odes::solve(problem, odes::RadauIIA{}, {.rtol = 1e-10, .atol = 1e-10, .breakpoints = {0.5}});
  EXPECT_NEAR(odes::models::CartesianPendulum<double>{.g = 2 * 9.80665}.energy(s.y_final()),
              9.80665 * truth.at(0.5)[2], 1e-8);
}

TEST(DaeBreakpoints, RowsBesideAKinkAreRight) {
  const auto wave = [](double t) { return std::abs(t - std::round(t)); };
  const auto f = [&](double t, In y, Out dy) { dy[0] = y[1], dy[1] = y[1] - wave(t); };
  Options options{.rtol = 1e-6, .save_interval = 0.001};
  for (int k = 1; k < 10; ++k) options.breakpoints.push_back(0.5 * k);
  const Solution s =
      odes::solve(Problem{.f = f, .y0 = {0, 0}, .t_end = 5, .mass = odes::Mass<double>::diagonal({1, 0})},
                  odes::RadauIIA{}, options);
  ASSERT_EQ(s.size(), 5001U);
  for (std::size_t k = 0; k < s.size(); ++k) ASSERT_NEAR(s.y(k)[1], wave(s.t(k)), 1e-9);
}

TEST_P(Unannounced, APulseATwentiethOfTheSpanWideIsFoundFromRest) {
  for (const double rest : {0.0, 3.0}) {
    for (double from = 0.013; from < 1.9; from += 0.0371) {
      const auto slope = [=](double t, double y) { return rest - y + (t > from && t < from + 0.1 ? 5 : 0); };
      const Solution s = GetParam().raw(scalar(slope, rest, 2), {});
      EXPECT_NEAR(s.y_final()[0], rest + 5 * std::expm1(0.1) * std::exp(from - 2), 1e-5)
          << from << s.message();
    }
  }
}

TEST_P(Unannounced, SlidingAlongAJumpIsNamedSoon) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = y[1];
    dy[1] = 1 - y[0] - 0.1 * (y[1] > 0 ? 1 : y[1] < 0 ? -1 : 0) * std::abs(1 + y[0]);
  };
  for (const double tolerance : {1e-9, 1e-10, 1e-12}) {
    const Solution s = GetParam().raw({f, {0, 0}, 0, 50}, {.atol = tolerance, .save = false});
    EXPECT_EQ(s.status(), Status::chattering) << s.message();
    EXPECT_LT(s.stats().f_calls, 100000U);
    EXPECT_NEAR(s.y_final()[0], 82.0 / 99, 1e-5);
  }
  const Solution relay = GetParam().raw(scalar([](double, double y) { return y > 0 ? -1 : 0.1; }, 1, 50), {});
  EXPECT_EQ(relay.status(), Status::chattering) << relay.message();
  EXPECT_EQ(relay.remedy(), odes::Remedy::model_the_contact);
  EXPECT_NEAR(relay.t_final(), 1, 0.01);
}

TEST_P(Unannounced, JumpsThatAreCrossedAreNoChatter) {
  const auto f = [](double, In y, Out dy) { dy[0] = y[1], dy[1] = y[0] > 0 ? -1 : 1; };
  const Solution s = GetParam().raw(
      {f, {0.5, 0}, 0, INFINITY},
      {.save = false, .events = {{.g = [](double t, In) { return t - 400; }, .stop_after = 1}}});
  EXPECT_EQ(s.status(), Status::stopped) << s.message();
  EXPECT_NEAR(s.y_final()[0], 0.5, 1e-3);
}
