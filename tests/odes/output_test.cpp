// Rows, dense output, periods, the observer and events, on every method.
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

#include "tests/odes/every_method.hpp"

using odes::Direction;
using std::numbers::pi;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

namespace {

double first_variable(double /*t*/, In y) { return y[0]; }

std::vector<double> event_times(const Solution& s) {
  std::vector<double> times;
  for (const auto& hit : s.events()) times.push_back(hit.t);
  return times;
}

/// Options that let a method cross a polynomial's whole span in one step.
Options one_step(const Solver& solver, double span) {
  return solver.adaptive ? Options{.first_step = span} : Options{.fixed_step = span};
}

}  // namespace

FOR_SOLVERS(Output, all_solvers());
FOR_SOLVERS(Events, all_solvers());

TEST(MildStiffness, RowsStayAccurateInStepsBeyondStability) {
  for (int rate = 10; rate < 60; ++rate) {
    Problem problem{.y0 = {1, 2}, .t_end = 5};
    problem.f = [rate](double, auto y, auto dy) { dy[0] = -y[0] / 2, dy[1] = rate * (y[0] - y[1]) + dy[0]; };
    const Options options{.rtol = 1e-9, .atol = 1e-9, .save_interval = 0.05};
    for (const Solution& s : {odes::solve(problem, odes::DormandPrince8{}, options),
                              odes::solve(problem, odes::Automatic{}, options)}) {
      ASSERT_EQ(s.size(), 101U);
      for (std::size_t k = 0; k < s.size(); ++k) {
        ASSERT_NEAR(s.y(k)[1], std::exp(-s.t(k) / 2) + std::exp(-rate * s.t(k)), 3e-7) << rate;
      }
    }
  }
}

TEST_P(Output, RowsAreAccurateAndLeaveTheStepsAlone) {
  for (const double sign : {1.0, -1.0}) {
    const std::vector<double> times{0, sign * 0.1234, sign * 0.1234, sign * 2.71828};
    const Solution s = GetParam()(oscillator(3 * sign), {.save_at = times});
    ASSERT_EQ(s.size(), times.size());
    for (std::size_t k = 0; k < times.size(); ++k) {
      EXPECT_EQ(s.t(k), times[k]);
      EXPECT_NEAR(s.y(k)[1], -std::sin(times[k]), 1e-9);
    }
    const Solution plain = GetParam()(oscillator(3 * sign), {.save = false});
    EXPECT_EQ(plain.size(), 0U);
    EXPECT_EQ(plain.y_final()[0], s.y_final()[0]);
  }
}

TEST_P(Output, RowsCanBeStreamed) {
  std::vector<double> times;
  const auto on_row = [&](const odes::Row<double>& row) {
    times.push_back(row.t);
    EXPECT_NEAR(row.y[0], std::cos(row.t), 1e-9);
  };
  const Solution s = GetParam()(oscillator(0.35), {.save_interval = 0.1, .save = false, .on_row = on_row});
  EXPECT_THAT(times, ElementsAre(0, 0.1, 0.2, 0.3, 0.35));
  EXPECT_THROW(static_cast<void>(s.y(0)), std::out_of_range);
}

TEST_P(Output, DenseOutputCoversJustThePath) {
  for (const double sign : {1.0, -1.0}) {
    const Solution s = GetParam()(oscillator(2 * sign), {.dense = true});
    for (int k = 0; k <= 77; ++k) EXPECT_NEAR(s.at(sign * k / 38.5)[0], std::cos(k / 38.5), 1e-9);
    for (const double t : {-0.001 * sign, 2.001 * sign, double{NAN}}) {
      EXPECT_THROW(static_cast<void>(s.at(t)), std::out_of_range);
    }
  }
  EXPECT_THROW(static_cast<void>(GetParam()(oscillator(2)).at(1)), std::out_of_range);
}

TEST_P(Output, TheObserverSeesEveryStepAndCanStop) {
  double reached = 0;
  std::uint64_t steps = 0;
  const auto observer = [&](const odes::Step<double>& step) {
    EXPECT_EQ(step.t_start(), reached);
    const double middle = (step.t_start() + step.t()) / 2;
    EXPECT_NEAR(step.at(middle)[0], std::cos(middle), 1e-9);
    EXPECT_NEAR(step.polynomial_at(middle)[0], std::cos(middle), 1e-8);
    reached = step.t();
    ++steps;
    return step.y()[0] < 0 ? odes::Action::stop : odes::Action::proceed;
  };
  const Solution s = GetParam()(oscillator(10), {.observer = observer});
  EXPECT_EQ(s.status(), Status::stopped);
  EXPECT_EQ(s.t_final(), reached);
  EXPECT_EQ(s.stats().accepted, steps);
}

TEST_P(Output, AnglesAreReducedInsideAndWholeOutside) {
  Problem wheel = scalar([](double, double) { return 1024; }, 100, 4);
  wheel.period = {2 * pi};
  const Solution s = GetParam()(wheel, one_step(GetParam(), 0.25));
  EXPECT_EQ(s.y(0)[0], 100);
  EXPECT_NEAR(s.y_final()[0], 4196, 1e-10);
  EXPECT_NEAR(s.y_final_reduced()[0], std::atan2(std::sin(4196.0), std::cos(4196.0)), 1e-10);
}

TEST(Periods, TwoPiIsTakenExactly) {
  // Reducing by the rounded 2 pi would be 1.3e-12 wrong after these turns.
  Problem wheel = scalar([](double, double) { return 1; }, 0, 0x1p15);
  wheel.period = {2 * pi};
  const Solution s = odes::solve(wheel, odes::Euler{}, {.fixed_step = 0.25, .save = false});
  EXPECT_NEAR(s.y_final_reduced()[0], std::atan2(std::sin(0x1p15), std::cos(0x1p15)), 2e-13);
}

TEST_P(Events, SeveralRootsInOneStep) {
  Options options = one_step(GetParam(), 12);
  options.events = {{.g = first_variable}};
  const Solution s =
      GetParam()(scalar([](double t, double) { return 3 * t * t + 12 * t - 4; }, -120, 4, -8), options);
  EXPECT_THAT(event_times(s), Pointwise(DoubleNear(1e-10), {-6, -2, 2}));
}

TEST_P(Events, CloseAndFrequentRootsInOneStep) {
  Options options = one_step(GetParam(), 1);
  const Problem still = scalar([](double, double) { return 0; }, 0, 1);
  options.events = {{.g = [](double t, In) { return (t - 0.3) * (t - 0.30001); }}};
  EXPECT_THAT(event_times(GetParam()(still, options)), Pointwise(DoubleNear(1e-14), {0.3, 0.30001}));
  options.events = {{.g = [](double t, In) { return std::cos(40 * pi * t); }}};
  EXPECT_EQ(GetParam()(still, options).events().size(), 40U);
}

TEST_P(Events, ARootAtTheStartDoesNotFireAndOneOnAStepsEndFiresOnce) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = y[1];
    dy[1] = -0.5;
  };
  for (const double h : {0.5, 1.0, 8.0, 50.0}) {
    const Solution s = GetParam()({f, {0, 10}, 0, 50}, {.fixed_step = h, .events = {{.g = first_variable}}});
    EXPECT_THAT(event_times(s), ElementsAre(DoubleNear(40, 1e-11))) << h;
  }
}

TEST_P(Events, AFlatRootIsConvergedInTime) {
  const auto g = [](double t, In) { return std::pow(t - 0.777, 9); };
  EXPECT_THAT(event_times(GetParam()(oscillator(2), {.events = {{.g = g}}})),
              ElementsAre(DoubleNear(0.777, 1e-14)));

  // Here rounding blurs the root, which must still fire once.
  for (const double h : {0.7, 0.5, 0.1, 0.013, 2.0}) {
    Options options = one_step(GetParam(), h);
    options.events = {{.g = first_variable}};
    const Solution s =
        GetParam()(scalar([](double t, double) { return 3 * (t - 1) * (t - 1); }, -1, 2), options);
    EXPECT_THAT(event_times(s), ElementsAre(DoubleNear(1, 1e-4))) << h;
  }
}

TEST_P(Events, DirectionsOrderAndStopping) {
  const std::vector<odes::Event<double>> events{{first_variable, Direction::rising, 2},
                                                {first_variable, Direction::falling}};
  const Solution s = GetParam()(oscillator(100), {.save_interval = 5, .dense = true, .events = events});
  EXPECT_EQ(s.status(), Status::stopped);
  EXPECT_THAT(event_times(s), Pointwise(DoubleNear(1e-9), {0.5 * pi, 1.5 * pi, 2.5 * pi, 3.5 * pi}));
  EXPECT_EQ(s.events()[0].which, 1U);
  EXPECT_NEAR(s.events()[0].y[1], -1, 1e-9);
  EXPECT_EQ(s.t_final(), s.events().back().t);
  ASSERT_EQ(s.size(), 4U);
  EXPECT_EQ(s.t(3), s.t_final());
  EXPECT_NEAR(s.at(s.t_final() - 1e-4)[0], -1e-4, 1e-9);
  EXPECT_THROW(static_cast<void>(s.at(s.t_final() + 1e-6)), std::out_of_range);
}

TEST_P(Events, NoneIsLostWhenLongStepsSpanManySwings) {
  const Problem steady = scalar([](double, double) { return 1; }, 0, 0);
  for (int periods = 1; periods < 100; periods += 3) {
    for (const double level : {0.0, 0.9, 0.995}) {
      Problem problem = steady;
      problem.t_end = periods;
      Options options{.events = {{.g = [=](double t, In) { return std::sin(2 * pi * t + 1) - level; }}}};
      if (!GetParam().adaptive) options.fixed_step = 17.3;
      EXPECT_EQ(GetParam()(problem, options).events().size(), 2U * periods) << periods << " " << level;
    }
  }
}

TEST_P(Events, AStopBeforeGBecomesNaNStands) {
  Options options = one_step(GetParam(), 5);
  options.events = {{.g = [](double, In y) { return std::sqrt(y[0]) - 0.1; }, .stop_after = 1}};
  const Solution s = GetParam()(scalar([](double, double) { return -1; }, 1, 5), options);
  EXPECT_EQ(s.status(), Status::stopped);
  EXPECT_NEAR(s.t_final(), 0.99, 1e-12);
}

TEST_P(Events, ANaNInGIsAFailure) {
  const Solution s =
      GetParam()(oscillator(3), {.events = {{.g = [](double, In y) { return std::sqrt(y[0]) + 1; }}}});
  EXPECT_EQ(s.status(), Status::non_finite);
  EXPECT_THAT(s.message(), testing::HasSubstr("event 0"));
}

TEST_P(Output, RandomRunsEndInAFiniteSuccessOrANamedFailure) {
  std::mt19937_64 random(2024);
  const auto uniform = [&](double a, double b) {
    return a + (b - a) * static_cast<double>(random() >> 11) * 0x1p-53;
  };
  const auto decades = [&](double a, double b) { return std::pow(10, uniform(a, b)); };
  int successes = 0;
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const double t0 = trial % 3 == 0 ? 0 : uniform(-1, 1) * decades(-3, 6);
    const double span = uniform(-1, 1) * decades(-8, 1.5);
    const double rate = uniform(-3, 3);
    const int kind = trial % 4;
    const auto slope = [=](double t, double y) {
      return kind == 0   ? rate * y
             : kind == 1 ? rate * y * y
             : kind == 2 ? std::sqrt(y) * rate
                         : std::sin(t * rate) - y;
    };
    const Problem problem = scalar(slope, uniform(-0.2, 2), t0 + span, t0);
    Options options{.max_steps = 3000, .dense = trial % 2 == 0};
    if (GetParam().adaptive) {
      options.rtol = decades(-15, -1);
      options.atol = trial % 7 == 0 ? 0 : decades(-15, -1);
    } else {
      options.fixed_step = std::abs(span) * decades(-2.5, 0.5);
    }
    if (trial % 5 == 0) options.save_interval = std::abs(span) * decades(-2, 1);
    if (trial % 5 == 1) options.save_at = {t0 + span * uniform(0, 0.5), t0 + span * uniform(0.5, 1)};
    const double level = uniform(0, 2);
    options.events = {{.g = [=](double, In y) { return y[0] - level; }, .stop_after = random() % 3}};

    const Solution s = GetParam().raw(problem, options);
    EXPECT_FALSE(s.message().empty());
    EXPECT_TRUE(std::isfinite(s.y_final()[0]));
    EXPECT_TRUE(s.status() != Status::success || s.t_final() == problem.t_end);
    for (std::size_t k = 0; k < s.size(); ++k) {
      EXPECT_TRUE(std::isfinite(s.y(k)[0]));
      EXPECT_GE((s.t(k) - (k == 0 ? t0 : s.t(k - 1))) * span, 0);
      EXPECT_GE((s.t_final() - s.t(k)) * span, 0);
    }
    successes += s.ok() ? 1 : 0;
  }
  EXPECT_GT(successes, 200);
}
