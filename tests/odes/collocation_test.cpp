// Long smooth runs, which Automatic hands from Taylor's method to collocation, against closed forms.
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/detail/decimal.hpp>
#include <odes/equations.hpp>
#include <odes/simulate.hpp>

namespace collocation_test {
namespace {

using odes::Equations;
using odes::Simulation;
using std::numbers::pi;

std::string text_of(double x) { return "(" + odes::detail::show(x, 17) + ")"; }

Simulation run(const std::string& text, const std::vector<double>& at, bool find_horizon = false) {
  return odes::simulate(Equations::parse(text), {.at = {at.begin(), at.end()}, .find_horizon = find_horizon});
}

/// Far fewer steps show that collocation took them.
std::uint64_t steps_of_taylor(const std::string& text, double t_end) {
  return odes::simulate(Equations::parse(text),
                        {.at = {t_end}, .method = odes::Taylor{}, .find_horizon = false})
      .stats.accepted;
}

TEST(Collocation, FollowsKeplersOrbitsInAnyUnitsAndFormAndDirection) {
  std::mt19937 random(23);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 6; ++trial) {
    const double a = std::pow(10, 30 * unit(random) - 15), period = std::pow(10, 30 * unit(random) - 15);
    const double e = 0.8 * unit(random), rate = 2 * pi / period, direction = trial % 2 == 0 ? 1 : -1;
    const std::string text =
        "a = " + text_of(a) + "; w = " + text_of(rate) + "; e = " + text_of(e) +
        "; pull = -w^2*a^3*(x^2 + y^2)^-1.5; v = a*w*sqrt((1 + e)/(1 - e)); x(0) = a*(1 - e); y(0) = 0\n" +
        (trial < 3 ? "x'' = pull*x; y'' = pull*y; x'(0) = 0; y'(0) = v"
                   : "x' = p/3; y' = -q; p' = 3*pull*x; q' = -pull*y; p(0) = 0; q(0) = -v");
    // Kepler's equation gives the time at which the eccentric anomaly has a value.
    std::vector<double> anomalies, times;
    for (int k = 1; k <= 10; ++k) {
      anomalies.push_back(direction * 200 * (k + unit(random) / 2));
      times.push_back((anomalies.back() - e * std::sin(anomalies.back())) / rate);
    }
    const Simulation orbit = run(text, times);
    ASSERT_TRUE(orbit.ok()) << orbit.message;
    for (std::size_t k = 0; k < times.size(); ++k)
      ASSERT_NEAR(orbit.rows[k].y[0] / a, std::cos(anomalies[k]) - e, 1e-9) << text;
    if (trial == 0) {
      EXPECT_LT(2 * orbit.stats.accepted, steps_of_taylor(text, times.back()));
    }
  }
}

TEST(Collocation, RowsBetweenStepsHaveAllTheirDigits) {
  std::vector<double> times(50);
  for (std::size_t k = 0; k < times.size(); ++k) times[k] = 3000 + 0.25 * static_cast<double>(k);
  const Simulation turn = run("x' = -y*(x^2 + y^2); y' = x*(x^2 + y^2); x(0) = 1; y(0) = 0", times);
  for (const auto& row : turn.rows) ASSERT_NEAR(row.y[0], std::cos(row.t), 5e-11);
}

TEST(Collocation, SeesAWeakQuickForceUnderAStrongSlowOne) {
  const double t = 4000;
  const Simulation swing = run("x'' = -x + 1e-9*sin(50*t); x(0) = 1; x'(0) = 0", {t});
  EXPECT_NEAR(swing.last.y[0], std::cos(t) + 1e-9 * (50 * std::sin(t) - std::sin(50 * t)) / 2499, 1e-12);
}

TEST(Collocation, StepsOverNoPulseAndEndsAtAPole) {
  const std::string swing = "x'' = -x; x(0) = 1; x'(0) = 0; q(0) = 0\n";
  for (const double width : {1e-1, 1e-3, 1e-5}) {
    EXPECT_NEAR(run(swing + "q' = exp(-((t - 3210.7)/" + text_of(width) + ")^2)", {4000}).last.y[2] / width,
                std::sqrt(pi), 1e-6);
  }
  const Simulation pole = run(swing + "q' = 1e-20/(3210.7 - t)", {4000});
  EXPECT_FALSE(pole.ok());
  EXPECT_NEAR(pole.t_final, 3210.7, 1e-6);
}

TEST(Collocation, HandsOverWhereAModelTurnsStiff) {
  const Simulation late =
      run("x'' = -x; x(0) = 1; x'(0) = 0; y(0) = 1\n"
          "y' = x' - 1e6*(1 + tanh(t - 3000))*(y - x)",
          {3200});
  ASSERT_TRUE(late.ok()) << late.message;
  EXPECT_NEAR(late.last.y[2], std::cos(3200), 1e-10);
  EXPECT_LT(late.stats.accepted, 100'000);
}

TEST(Collocation, TheHorizonOfALongRunIsNeitherLateNorNeedlesslyEarly) {
  EXPECT_EQ(run("x'' = -sin(x); x(0) = 2; x'(0) = 0", {20000}, true).horizon, 20000);
  // z is 0 if the two swings agree exactly, and from t = 9000 on it multiplies what they do not.
  const std::string late =
      "x'' = -x; x(0) = 1; x'(0) = 0; z(0) = 1\n"
      "z' = tanh(t - 9000)*(z - x) + x'";
  std::vector<double> times(400);
  for (std::size_t k = 0; k < times.size(); ++k) times[k] = 9000 + 0.25 * static_cast<double>(k);
  const Simulation parting = run(late, times, true);
  EXPECT_GT(parting.horizon, 9010);
  EXPECT_LT(parting.horizon, 9050);
  for (const auto& row : parting.rows) {
    if (row.t > parting.horizon) break;
    ASSERT_NEAR(row.y[2], std::cos(row.t), 1e-3) << row.t;
  }
}

TEST(Lanes, FunctionsAgreeWithTheLibrarysToTheLastDigits) {
  const auto problem = Equations::parse(
                           "a' = exp(a); b' = log(b); c' = tanh(c); d' = d^2.3; e' = e^-2.5\n"
                           "a(0) = 1; b(0) = 1; c(0) = 1; d(0) = 1; e(0) = 1")
                           .problem<double>();
  constexpr std::size_t count = 4000;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  std::vector<double> t(count), y(5 * count), f(y.size());
  for (std::size_t k = 0; k < count; ++k) {
    const double size = std::pow(10, 3 * unit(random));
    y[k] = y[2 * count + k] = size * unit(random);
    y[count + k] = y[3 * count + k] = y[4 * count + k] =
        k % 50 == 0 ? -size : std::exp(size * unit(random) / 4);
  }
  problem.f_batch(t, y, f);
  for (std::size_t k = 0; k < y.size(); ++k) {
    const long double x = y[k];
    const std::size_t which = k / count;
    const auto truth =
        static_cast<double>(which == 0   ? std::exp(x)
                            : which == 1 ? std::log(x)
                            : which == 2 ? std::tanh(x)
                                         : std::pow(x, which == 3 ? static_cast<long double>(2.3) : -2.5L));
    if (!std::isnormal(truth)) {
      ASSERT_EQ(std::isnan(f[k]), std::isnan(truth)) << y[k];
    } else {
      ASSERT_NEAR(f[k] / truth, 1, 7e-16) << which << ": " << y[k];
    }
  }
}

}  // namespace
}  // namespace collocation_test
