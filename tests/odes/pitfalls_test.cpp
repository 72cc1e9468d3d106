// The ways in which integrators are known to break, on every method.
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "tests/odes/every_method.hpp"

using testing::HasSubstr;

FOR_SOLVERS(Pitfalls, all_solvers());
FOR_SOLVERS(AdaptivePitfalls, adaptive_solvers());
FOR_SOLVERS(FixedStepPitfalls, fixed_step_solvers());

TEST_P(Pitfalls, NaNIsANamedFailureAtOnce) {
  const auto root = [](double, double y) { return std::sqrt(y); };
  EXPECT_EQ(GetParam()(scalar(root, NAN, 1)).status(), Status::invalid_input);
  EXPECT_EQ(GetParam()(scalar(root, 1, NAN)).status(), Status::invalid_input);
  EXPECT_EQ(GetParam()(scalar(root, 1, INFINITY)).status(), Status::invalid_input);
  const Solution s = GetParam()(scalar(root, -1, 1));
  EXPECT_EQ(s.status(), Status::non_finite);
  EXPECT_LT(s.stats().f_calls, 50U);
  EXPECT_THAT(s.message(), HasSubstr("t = 0"));
  EXPECT_EQ(s.y_final()[0], -1);
}

TEST_P(Pitfalls, FIsCalledOnlyInsideTheSpan) {
  for (const auto& [t0, t_end] : {std::pair{0.0, 1e-4}, {0.0, -1e-4}, {0.1, 0.3}, {0.7, 0.1}}) {
    const auto slope = [low = std::min(t0, t_end), high = std::max(t0, t_end)](double t, double y) {
      EXPECT_TRUE(low <= t && t <= high) << t;
      return 2 * y;
    };
    const Solution s = GetParam()(scalar(slope, 1, t_end, t0), {.dense = true});
    EXPECT_NEAR(s.y_final()[0], std::exp(2 * (t_end - t0)), 1e-9);
  }
}

TEST_P(Pitfalls, BackwardTime) {
  const Solution s = GetParam()(scalar([](double, double) { return -2 * std::numbers::pi / 35; }, 0, -23.8));
  EXPECT_EQ(s.t(s.size() - 1), -23.8);
  EXPECT_NEAR(s.y_final()[0], 4.2725660088821, 1e-12);
}

TEST_P(Pitfalls, AnEmptySpanGivesOneRow) {
  for (const Options& options : {Options{.dense = true}, Options{.save_interval = 1, .dense = true}}) {
    const Solution s = GetParam()(oscillator(0), options);
    EXPECT_EQ(s.status(), Status::success);
    EXPECT_EQ(s.size(), 1U);
    EXPECT_EQ(s.at(0)[0], 1);
  }
}

TEST_P(Pitfalls, RoundingNeitherLosesNorAddsARow) {
  for (int tenths = 1; tenths <= 40; ++tenths) {
    for (const double t_end : {tenths / 10.0, tenths * 0.1, -tenths * 0.1}) {
      for (const Options& options : {Options{.fixed_step = 0.1}, Options{.save_interval = 0.1}}) {
        const Solution s = GetParam()(oscillator(t_end), options);
        ASSERT_EQ(s.size(), tenths + 1U) << t_end;
        EXPECT_EQ(s.t(tenths), t_end);
      }
    }
  }
}

TEST_P(Pitfalls, AbsurdStepsAndRowsAreRefused) {
  for (const double h : {0.0, -0.1, 1e-300, 1e-12, double{NAN}, double{INFINITY}}) {
    EXPECT_EQ(GetParam()(oscillator(1), {.fixed_step = h}).status(), Status::invalid_input) << h;
    EXPECT_EQ(GetParam()(oscillator(1), {.save_interval = h}).status(), Status::invalid_input) << h;
  }
}

TEST_P(Pitfalls, TheStepLimitKeepsThePath) {
  const Solution s = GetParam()(oscillator(1000), {.max_steps = 5});
  EXPECT_EQ(s.status(), Status::too_many_steps);
  EXPECT_EQ(s.size(), 6U);
  EXPECT_NEAR(s.y_final()[0], std::cos(s.t_final()), 1e-9);
}

TEST_P(Pitfalls, BadInputIsRefusedByName) {
  const auto complaint = [](const Problem& problem, const Options& options) {
    const Solution s = GetParam()(problem, options);
    EXPECT_EQ(s.status(), Status::invalid_input);
    return s.message();
  };
  const Problem good = oscillator(1);
  EXPECT_THAT(complaint({.y0 = {1}}, {}), HasSubstr("f is not set"));
  EXPECT_THAT(complaint({.f = good.f}, {}), HasSubstr("y0"));
  EXPECT_THAT(complaint({.f = good.f, .y0 = {1, 0}, .period = {1}}, {}), HasSubstr("period"));
  EXPECT_THAT(complaint(good, {.rtol = -1}), HasSubstr("rtol"));
  EXPECT_THAT(complaint(good, {.atol = {1, 2, 3}}), HasSubstr("atol"));
  EXPECT_THAT(complaint(good, {.save_at = {0.5, 0.2}}), HasSubstr("order"));
  EXPECT_THAT(complaint(good, {.save_at = {1.5}}), HasSubstr("outside"));
  EXPECT_THAT(complaint(good, {.save_interval = 0.1, .save_at = {0.5}}), HasSubstr("not both"));
  EXPECT_THAT(complaint(good, {.fixed_step = 0.1, .max_step = 0.01}), HasSubstr("max_step"));
  EXPECT_THAT(complaint(good, {.events = {odes::Event<double>{}}}), HasSubstr("event"));
}

TEST_P(Pitfalls, ExceptionsPassThrough) {
  const auto slope = [](double t, double) { return t > 0.5 ? throw std::domain_error("mine") : 1.0; };
  EXPECT_THROW(static_cast<void>(GetParam()(scalar(slope, 0, 1))), std::domain_error);
}

TEST_P(AdaptivePitfalls, ATrialStepThatGivesNaNIsRetried) {
  const Solution s =
      GetParam()(scalar([](double, double y) { return -std::sqrt(y); }, 1, 1.9), {.first_step = 1.9});
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(s.y_final()[0], 0.0025, 1e-8);
  EXPECT_GT(s.stats().rejected, 0U);
}

TEST_P(AdaptivePitfalls, ZeroWeightsAndZeroErrors) {
  const Solution swinging = GetParam()(oscillator(5), {.atol = 0});
  ASSERT_TRUE(swinging.ok()) << swinging.message();
  EXPECT_NEAR(swinging.y_final()[0], std::cos(5), 1e-9);
  const Solution still = GetParam()(scalar([](double, double) { return 0; }, 0, 1e6), {.atol = 0});
  EXPECT_TRUE(still.ok()) << still.message();
  EXPECT_LT(still.stats().accepted, 30U);
  EXPECT_EQ(GetParam()(oscillator(1), {.rtol = 0, .atol = 0}).status(), Status::invalid_input);
  EXPECT_EQ(GetParam()(oscillator(1), {.rtol = 1e-30, .atol = 1e-30}).status(), Status::invalid_input);
}

TEST_P(AdaptivePitfalls, ABlowUpIsLocatedAndNoRowIsInvented) {
  const Solution s =
      GetParam()(scalar([](double, double y) { return y * y; }, 1, 2), {.save_at = {0.5, 0.9, 1.1, 2}});
  EXPECT_FALSE(s.ok());
  EXPECT_NEAR(s.t_final(), 1, 1e-6);
  ASSERT_EQ(s.size(), 2U);
  EXPECT_NEAR(s.y(1)[0], 10, 1e-7);
}

TEST_P(AdaptivePitfalls, StepBoundsAreHonoured) {
  const Solution s = GetParam()(oscillator(1), {.rtol = 1e-3, .first_step = 0.001, .max_step = 0.03});
  EXPECT_EQ(s.t(1), 0.001);
  for (std::size_t k = 1; k < s.size(); ++k) EXPECT_LE(s.t(k) - s.t(k - 1), 0.03 + 1e-15);
}

TEST_P(FixedStepPitfalls, ABlowUpFailsByNameWithAFinitePath) {
  const Solution s = GetParam()(scalar([](double, double y) { return y * y; }, 1, 2));
  EXPECT_THAT(s.status(), testing::AnyOf(Status::non_finite, Status::no_convergence));
  EXPECT_NEAR(s.t_final(), 1, 0.01);
  EXPECT_TRUE(std::isfinite(s.y_final()[0]));
}

TEST_P(FixedStepPitfalls, WhatCannotBeHonouredIsRefused) {
  EXPECT_THAT(GetParam().raw(oscillator(1), {}).message(), HasSubstr("needs options.fixed_step"));
  EXPECT_EQ(GetParam()(oscillator(1), {.rtol = 1e-3}).status(), Status::invalid_input);
  Problem dae = oscillator(1);
  dae.mass = odes::Mass<double>::diagonal({1, 0});
  EXPECT_THAT(GetParam()(dae).message(), HasSubstr("RadauIIA"));
}

TEST_P(Pitfalls, RoundingInTheCallersTimesIsForgiven) {
  const Solution s = GetParam()(oscillator(0.3), {.save_at = {0, 0.1, 0.2, 3 * 0.1}, .dense = true});
  ASSERT_EQ(s.size(), 4U) << s.message();
  EXPECT_NEAR(s.y(3)[0], std::cos(0.3), 1e-10);
  EXPECT_EQ(s.at(3 * 0.1)[0], s.y_final()[0]);
  EXPECT_EQ(GetParam()(oscillator(0.3), {.save_at = {0.3 + 1e-12}}).status(), Status::invalid_input);
}

TEST_P(Pitfalls, InfinityMeansNoLimit) {
  Options options{.max_step = INFINITY, .save_interval = 0.5};
  options.events = {{.g = [](double, In y) { return y[0]; }, .stop_after = 1}};
  for (const double sign : {1.0, -1.0}) {
    const Solution s = GetParam()(oscillator(sign * INFINITY), options);
    EXPECT_NEAR(s.t_final(), sign * std::numbers::pi / 2, 1e-9) << s.message();
    EXPECT_EQ(s.size(), 5U);
  }
  options.max_steps = 2000;
  const Problem still = scalar([](double, double) { return 0; }, 1, INFINITY);
  EXPECT_EQ(GetParam()(still, options).status(), Status::too_many_steps);
  options.save_interval.reset();
  EXPECT_EQ(GetParam()(still, options).status(), Status::too_many_steps);
}
