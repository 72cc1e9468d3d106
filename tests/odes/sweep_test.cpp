// odes::sweep against closed forms, and against single runs of another method.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/sweep.hpp>
#include <odes/sweep/lane_runs.hpp>

namespace sweep_test {
namespace {

using odes::Equations;
using odes::Status;
using odes::SweepRun;
using std::numbers::pi;

std::vector<double> spaced(double from, double to, int count) {
  std::vector<double> values;
  values.reserve(count);
  for (int k = 0; k < count; ++k) values.push_back(from + (to - from) * k / (count - 1));
  return values;
}

std::vector<SweepRun> over_p(const std::string& text, const std::vector<double>& values,
                             const odes::SweepOptions& options = {}) {
  return odes::sweep(Equations::parse("p = 1\n" + text, {}, {"p"}), values, options);
}

/// A lane that erred would give its run up to an Integrator, and only the speed would show it.
bool ends_in_a_lane(const Equations& model, const std::vector<double>& values) {
  const odes::SweepOptions options;
  const odes::equations::SweepTask task{model, options};
  if (!odes::equations::LaneRuns::can_serve(task)) return false;
  odes::equations::LaneRuns lanes(task);
  odes::equations::SweepEntry entry{{.values = values}, {}};
  std::vector<odes::equations::SweepJob> finished, given_up;
  lanes.start({&entry});
  while (lanes.busy() > 0) lanes.advance(finished, given_up);
  return !finished.empty();
}

const std::string flip =
    "lagrangian a'^2 + b'^2/2 + a'*b'*cos(a - b) + 9.8*(2*cos(a) + cos(b))\n"
    "when abs(a) > pi: stop; when abs(b) > pi: stop\n"
    "a(0) = p; b(0) = 2.5; a'(0) = 0; b'(0) = 0; t_end = 3";

TEST(Sweep, KeepsRowsAcrossEventsAndUpToAStop) {
  // A ball from the height p, which is stopped at its second impact.
  const std::string ball =
      "h'' = -2; h(0) = p; h'(0) = 0; output twice = 2*h; t_end = 100\n"
      "when h == 0 && t < 1.5*sqrt(p): h' = -h'/2; when h == 0 && t > 1.5*sqrt(p): stop";
  for (const odes::AnyMethod method :
       {odes::AnyMethod(odes::Automatic{}), odes::AnyMethod(odes::RadauIIA{})}) {
    for (const SweepRun& run :
         over_p(ball, spaced(1.1, 9.3, 20), {.method = method, .save_interval = 0.25})) {
      const double fall = std::sqrt(run.values[0]);
      ASSERT_EQ(run.status, Status::stopped) << run.cause;
      ASSERT_EQ(run.rows.size(), 4 * (2 + static_cast<std::size_t>(8 * fall)));
      EXPECT_NEAR(run.rows[run.rows.size() - 4], 2 * fall, 1e-8);
      for (std::size_t k = 0; k < run.rows.size(); k += 4) {
        const double t = run.rows[k], h = t < fall ? fall * fall - t * t : (t - fall) * (2 * fall - t);
        ASSERT_NEAR(run.rows[k + 3], 2 * h, 1e-7) << t;
      }
    }
  }
}

TEST(Sweep, RowsChangeNoBitOfARunAndEndWithIt) {
  const std::string swing = "x'' = -p*sin(x); x(0) = 0; x'(0) = 7; t_end = 99";
  const SweepRun with = over_p(swing, {3}, {.save_at = {0, 1, 1, 20}})[0];
  EXPECT_EQ(with.y_final, over_p(swing, {3}, {.t_end = 20})[0].y_final);
  EXPECT_NEAR(with.rows.at(10), with.y_final[0], 1e-12);
  const std::vector<double> ends{0.5, 2.5};
  const auto runs = odes::sweep(Equations::parse("x' = 1; x(0) = 0; t_end = 9", {}, {"t_end"}), ends,
                                {.save_at = {1, 2, 3}});
  EXPECT_TRUE(runs[0].rows.empty());
  EXPECT_THAT(runs[1].rows, testing::Pointwise(testing::DoubleNear(1e-14), {1, 1, 2, 2}));
  EXPECT_EQ(over_p(swing, {3}, {.save_at = {2, 1, 3}})[0].status, Status::invalid_input);
  EXPECT_NEAR(over_p("x' = p*x; x(0) = 1", {1}, {.save_at = {-1, -2}})[0].rows.at(3), std::exp(-2), 1e-14);
}

TEST(Sweep, GivesEachRunItsClosedFormInOrder) {
  const std::vector<double> rates = spaced(0.5, 9, 37);
  const auto runs =
      over_p("w = 2*p; x'' = -w^2*x; x(0) = p; x'(0) = 0; output E = x'^2 + w^2*x^2; t_end = 3/p", rates);
  ASSERT_EQ(runs.size(), rates.size());
  for (std::size_t k = 0; k < runs.size(); ++k) {
    const double p = rates[k];
    EXPECT_EQ(runs[k].number, k);
    EXPECT_EQ(runs[k].values, std::vector{p});
    EXPECT_EQ(runs[k].status, Status::success);
    EXPECT_EQ(runs[k].t_final, 3 / p);
    EXPECT_NEAR(runs[k].y_final[0] / p, std::cos(6), 1e-14);
    EXPECT_NEAR(runs[k].columns.at(0) / std::pow(p, 4), 4, 1e-13);
  }
}

TEST(Sweep, AgreesWithSingleRunsOfAnotherMethod) {
  for (const std::string& text : std::vector<std::string>{
           flip,
           "x' = y - p*(x*y + 2*(x - y)) - -x*x/7 - p*(y*t); y' = -(2*x + p*sinh(y)*cosh(y)) + x/p - y*y*y; "
           "x(0) = 1; y(0) = 0; t_end = 1",
           "a'' = -sin(a); a(0) = 100; a'(0) = 5*p; when a > 110: a' = -a'/2; t_end = 9",
           "x'' = -x - p*x'*abs(x') + if(mod(t, 2) < p/3, 1, 0); x(0) = 1; x'(0) = 0",
           "x'' = -x - 30*max(x - p/4, 0); x(0) = 0; x'(0) = 1; when x' == 0: mark",
           "T' = (10 - T)/10 + 2*p*on; on' = 0; T(0) = 18.5; on(0) = 1\n"
           "when T > 19: on = 0; when T < 18: on = 1; t_end = 20",
           "x' = p/(1 + x^2.5) + tanh(y) - sqrt(x); y' = exp(-x)*cos(p*t) - atan(y)/p; x(0) = 1; y(0) = 0\n"
           "when log(x) > 0.1 && sin(9*t) > 0.99: mark; when y/x < -0.05: mark; when tan(y) > x^1.5/9: mark",
           "lagrangian (3*a'^2 + 2*b'^2 + c'^2)/2 + 2*a'*b'*cos(a - b) + a'*c'*cos(a - c) + b'*c'*cos(b - c) "
           "+ cos(a)\n"
           "a(0) = p; b(0) = 0; c(0) = 1; a'(0) = 0; b'(0) = 1; c'(0) = 0; when a'' > 0: mark; t_end = 4",
           "x' = -z; z^3 + z = p*x; x(0) = 1; z(0) = 1; t_end = 1",
           "x' = -sqrt(max(x, 0)); x(0) = p/9; t_end = 1",
       }) {
    const Equations model = Equations::parse("p = 1\n" + text, {}, {"p"});
    for (const SweepRun& run : odes::sweep(model, spaced(0.6, 2.9, 5), {.keep_events = true})) {
      SCOPED_TRACE(text + " at " + std::to_string(run.values[0]));
      const odes::AnyMethod method =
          model.index() > 0 ? odes::AnyMethod(odes::RadauIIA{}) : odes::DormandPrince8{};
      const auto single =
          odes::solve(model.problem<double>(run.values), method, {.rtol = 1e-12, .atol = 1e-12});
      ASSERT_TRUE(single.ok());
      const bool is_smooth_ode = model.index() == 0 && text.find("sqrt(max") == std::string::npos;
      EXPECT_TRUE(!is_smooth_ode || ends_in_a_lane(model, run.values));
      EXPECT_EQ(run.status, single.status());
      EXPECT_NEAR(run.t_final, single.t_final(), 1e-7);
      for (std::size_t i = 0; i < run.y_final.size(); ++i)
        EXPECT_NEAR(run.y_final[i], single.y_final()[i], 1e-6);
      ASSERT_EQ(run.events.size(), single.events().size());
      for (std::size_t k = 0; k < run.events.size(); ++k) {
        EXPECT_EQ(run.events[k].which, single.events()[k].which);
        EXPECT_NEAR(run.events[k].t, single.events()[k].t, 1e-7);
      }
    }
  }
}

TEST(Sweep, FindsNarrowPulsesAndGrazingEvents) {
  for (const SweepRun& run : over_p("x' = if(abs(t - 7) < p, 1/p, 0); x(0) = 0", {1e-7, 1e-3, 1}))
    EXPECT_NEAR(run.y_final[0], 2, 1e-7);
  for (const SweepRun& run : over_p("x' = exp(-((t - p)/0.2)^2); x(0) = 0", spaced(2, 8, 7)))
    EXPECT_NEAR(run.y_final[0], 0.2 * std::sqrt(pi), 1e-11);
  const auto runs = over_p("x'' = -x; x(0) = 0; x'(0) = 1; when x > p: stop", {1 - 1e-9, 1 + 1e-9});
  EXPECT_NEAR(runs[0].t_final, std::asin(1 - 1e-9), 1e-9);
  EXPECT_EQ(runs[1].status, Status::success);
}

TEST(Sweep, AFailureHarmsNoOtherRun) {
  for (const SweepRun& run : over_p("x' = x^2; x(0) = p; t_end = 1", spaced(-3.1, 3.1, 20))) {
    const double p = run.values[0];
    EXPECT_EQ(run.ok(), p < 1);
    EXPECT_EQ(run.cause.empty(), p < 1);
    EXPECT_NEAR(run.t_final, p < 1 ? 1 : 1 / p, 1e-6);
    if (p < 1) {
      EXPECT_NEAR(run.y_final[0], p / (1 - p), 1e-12);
    }
  }
  const auto balls =
      over_p("h'' = -2; h(0) = 1; h'(0) = 0; when h < 0: h' = -p*h'; t_end = 4", {0.5, 1, NAN});
  EXPECT_EQ(balls[0].status, Status::chattering);
  EXPECT_NEAR(balls[0].t_final, 3, 1e-5);
  EXPECT_NEAR(balls[1].y_final[0], 1, 1e-12);
  EXPECT_EQ(balls[2].status, Status::non_finite);
  const auto masses = over_p("x' + y' = 1; x' + p*y' = 2; x(0) = 0; y(0) = 0; t_end = 1", {1, 2});
  EXPECT_EQ(masses[0].status, Status::singular_matrix);
  EXPECT_NEAR(masses[1].y_final[1], 1, 1e-14);
}

TEST(Sweep, CopesWithStiffnessAndExtremeUnitsOfTime) {
  const Equations decay = Equations::parse("p = 1; x' = -p*(x - cos(t)); x(0) = 1", {}, {"p"});
  EXPECT_TRUE(ends_in_a_lane(decay, {1}));
  EXPECT_FALSE(ends_in_a_lane(decay, {1e5}));
  for (const SweepRun& run : over_p("x' = -p*(x - cos(t)) - sin(t); x(0) = 1", {1, 1e3, 1e6, 1e9}))
    EXPECT_NEAR(run.y_final[0], std::cos(10), 1e-9);
  for (const SweepRun& run : over_p("x' = p*y; y' = -p*x; x(0) = 1; y(0) = 0; t_end = 50/p", {1e-30, 1e30}))
    EXPECT_NEAR(run.y_final[0], std::cos(50), 1e-12);
}

TEST(Sweep, ARunHasTheSameBitsWhateverItsNeighboursAndThreads) {
  // The second model's large arguments take the sine another way.
  for (const std::string& text : {flip, std::string("x' = sin(t + p^12) - x; x(0) = 0")}) {
    std::vector<double> values = spaced(-3, 3, 40);
    const auto together = over_p(text, values, {.threads = 1});
    std::reverse(values.begin(), values.end());
    const auto reversed = over_p(text, values, {.threads = 3});
    for (std::size_t k = 0; k < values.size(); ++k) {
      const SweepRun& run = together[values.size() - 1 - k];
      EXPECT_EQ(run.t_final, reversed[k].t_final);
      EXPECT_EQ(run.y_final, reversed[k].y_final);
      if (k % 8 != 0) continue;
      EXPECT_EQ(run.y_final, over_p(text, {values[k]})[0].y_final);
    }
  }
}

TEST(Sweep, FindsASmoothPulseWhereverItLies) {
  for (const SweepRun& run : over_p("y' = exp(-((t - p)/0.2)^2); y(0) = 0; t_end = 100", spaced(21, 79, 9)))
    EXPECT_NEAR(run.y_final[0], 0.2 * std::sqrt(pi), 1e-12);
}

TEST(Sweep, TheNudgedRepeatSeesChaosInAMapAndInSmallUnits) {
  const auto map = over_p("x' = 0; x(0) = 0.3; when mod(t, 1) == 0: x = p*x*(1 - x); t_end = 99.5", {2.5, 4},
                          {.nudge = 1e-9});
  const auto small = over_p(
      "s = 1e-6; x' = 10*(y - x); y' = x*(p - z/s) - y; z' = x*y/s - 8/3*z; x(0) = s; y(0) = s; z(0) = s; "
      "t_end = 80",
      {0.5, 28}, {.nudge = 1e-9});
  for (const auto& runs : {map, small}) {
    EXPECT_TRUE(runs[0].agrees);
    EXPECT_FALSE(runs[1].agrees);
  }
}

TEST(Sweep, JoinedConditionsFireAsInASingleRun) {
  const std::vector<std::pair<std::string, std::vector<double>>> conditions{
      {"x == 0 && x' > 0", {1.5 * pi}},
      {"t > 3 && mod(t, 2) == 0 && on == 1", {4, 6}},
      {"on == 1 && t > 5", {5}},
      {"on == 0 && x == 0", {}},
      {"on > 1 && t >= 5", {}},
      {"on == 2 || x <= 0", {0.5 * pi}},
      {"floor(t) == 3", {3}}};
  for (const auto& [condition, times] : conditions) {
    SCOPED_TRACE(condition);
    const std::string text =
        "x'' = -x; x(0) = 1; x'(0) = 0; on' = 0; on(0) = 1; t_end = 7; when " + condition + ": mark";
    for (const auto& hits : {over_p(text, {1}, {.keep_events = true})[0].events,
                             odes::solve(Equations::parse(text).problem<double>(), odes::DormandPrince8{},
                                         {.rtol = 1e-12, .atol = 1e-12})
                                 .events()}) {
      ASSERT_EQ(hits.size(), times.size());
      for (std::size_t k = 0; k < hits.size(); ++k) EXPECT_NEAR(hits[k].t, times[k], 1e-10);
    }
  }
  for (const std::string condition : {"x == 0 || t > 9", "x == 0 && t == 9"})
    EXPECT_THROW(Equations::parse("x' = -1; x(0) = 1; when " + condition + ": mark"), odes::EquationError);
}

TEST(Sweep, TheNudgedRepeatTellsChaosFromOrder) {
  const std::string lorenz =
      "x' = 10*(y - x); y' = x*(p - z) - y; z' = x*y - 8/3*z; x(0) = 1; y(0) = 1; z(0) = 1";
  const auto plain = over_p(lorenz, {10, 28}, {.t_end = 50});
  const auto checked = over_p(lorenz, {10, 28}, {.t_end = 50, .nudge = 1e-9});
  EXPECT_TRUE(checked[0].agrees);
  EXPECT_FALSE(checked[1].agrees);
  EXPECT_EQ(checked[1].y_final, plain[1].y_final);
  EXPECT_FALSE(
      over_p(lorenz, {28}, {.method = odes::Euler{}, .fixed_step = 0.01, .t_end = 1, .nudge = 0})[0].agrees);
}

TEST(Sweep, HonoursTheMethodOrRefusesIt) {
  const std::string growth = "x' = p*x; x(0) = 1; t_end = 1";
  EXPECT_EQ(over_p(growth, {2}, {.method = odes::Euler{}, .fixed_step = 0.5})[0].y_final[0], 4);
  // The default step is a 200th of the span, over 40, to one digit.
  EXPECT_NEAR(over_p(growth, {2}, {.method = odes::Euler{}})[0].y_final[0], std::pow(1 + 2e-4, 1e4), 1e-10);
  EXPECT_EQ(over_p(growth, {2}, {.rtol = -1})[0].status, Status::invalid_input);
  EXPECT_NEAR(over_p(growth, {2}, {.t_end = -1})[0].y_final[0], std::exp(-2), 1e-12);
  EXPECT_TRUE(over_p(growth, {}).empty());
  EXPECT_THROW(static_cast<void>(odes::sweep(Equations::parse(growth + "; p = 1"), std::vector{1.0})),
               std::invalid_argument);
}

TEST(Sweep, StreamsAnEndlessSweepUntilToldToStop) {
  const Equations model = Equations::parse("x' = 1; x(0) = 0", {}, {"x(0)"});
  std::uint64_t asked = 0;
  std::uint64_t given = 0;
  const auto values = [&](std::uint64_t number, std::span<double> out) {
    out[0] = static_cast<double>(asked = number);
  };
  const auto count = [&](SweepRun&& run) { EXPECT_EQ(run.number, given++); };
  const auto poll = [&] { return given > 0 ? odes::Action::stop : odes::Action::proceed; };
  const std::uint64_t made = odes::sweep(model, UINT64_MAX, values, count, {.threads = 2, .poll = poll});
  EXPECT_EQ(made, given);
  EXPECT_LT(asked, 100'000U);
  EXPECT_THROW(odes::sweep(model, 100, values, [](SweepRun&&) { throw std::range_error("enough"); }),
               std::range_error);
}

}  // namespace
}  // namespace sweep_test
