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
#include <odes/equations/collocation/stages.hpp>
#include <odes/simulate.hpp>
#include <odes/sweep.hpp>
#include <odes/sweep/lane_rules.hpp>
#include <odes/sweep/lane_series.hpp>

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
  const Simulation turn = run("g = (1 - x^2 - y^2)/9; x' = g*x - y; y' = g*y + x; x(0) = 1; y(0) = 0", times);
  for (const auto& row : turn.rows) ASSERT_NEAR(row.y[0], std::cos(row.t), 2e-12);
}

TEST(Collocation, SeesAWeakQuickForceUnderAStrongSlowOne) {
  const double t = 4000;
  const Simulation swing = run("x'' = -x + 1e-9*sin(50*t); x(0) = 1; x'(0) = 0", {t});
  EXPECT_NEAR(swing.last.y[0], std::cos(t) + 1e-9 * (50 * std::sin(t) - std::sin(50 * t)) / 2499, 1e-12);
}

TEST(Collocation, AVariableThatDipsDeepKeepsItsDigits) {
  for (const double depth : {3.0, 10.0, 20.0, 60.0}) {
    const std::string k = "k = " + text_of(depth) + "; y(0) = 1\n";
    const double truth = std::exp(depth * std::sin(1000));
    EXPECT_NEAR(run(k + "y' = k*y*cos(t)", {1000}).last.y[0] / truth, 1, 1e-10) << depth;
    // In this form each rounding error goes on growing with t.
    EXPECT_NEAR(run(k + "y'' = y'^2/y - k*y*sin(t); y'(0) = k", {1000}).last.y[0] / truth, 1, 1e-5) << depth;
  }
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
  EXPECT_GT(parting.horizon, 8995);  // a calm run's checkpoints are a few long steps apart
  EXPECT_LT(parting.horizon, 9050);
  for (const auto& row : parting.rows) {
    if (row.t > parting.horizon) break;
    ASSERT_NEAR(row.y[2], std::cos(row.t), 1e-3) << row.t;
  }
}

TEST(Collocation, TheRoundingOfALargeTimeDoesNotShrinkItsSteps) {
  for (const double t0 : {0.0, 2e4, 1e6}) {
    const std::string start = text_of(t0);
    const std::string text = odes::detail::words(
        {"w = 0.36; x'' = -x - x^3 + cos(w*t)*(1 - w^2 + cos(w*t)^2) - (x' + w*sin(w*t))/9\nx(", start,
         ") = cos(w*", start, "); x'(", start, ") = -w*sin(w*", start, ")"});
    const double end = t0 + 20000;
    const Simulation forced = run(text, {end});
    EXPECT_NEAR(forced.last.y[0], std::cos(0.36 * end), 1e-9) << t0;
    EXPECT_LT(forced.stats.accepted, 1.5 * static_cast<double>(steps_of_taylor(text, end))) << t0;
  }
}

TEST(Collocation, TakesTheSinesOfLargeAngles) {
  const double t = 3000;
  const Simulation swing =
      run("x'' = -x + sin(1e6 + t/2 + 0*x)*(1 + sin(2e5 + x)^2 + cos(2e5 + x)^2)*3/8\n"
          "x(0) = sin(1e6); x'(0) = cos(1e6)/2",
          {t});
  EXPECT_NEAR(swing.last.y[0], std::sin(1e6 + t / 2), 1e-7);
}

/// M(x) x'' = -w^2 M(x) x, with a dense M that needs its rows swapped.
std::string disguised_swings(std::size_t n) {
  std::string text = "w = 1; t_end = 30\n";
  for (std::size_t i = 0; i < n; ++i) {
    std::string left = "0", right = "0";
    for (std::size_t j = 0; j < n; ++j) {
      const std::string x = "x" + std::to_string(j);
      const std::string entry = " + (" + std::to_string((i + 2) % n == j ? 2 * n : 0) + " + cos(" +
                                std::to_string(i + 1) + "*x" + std::to_string((i + j) % n) + "/9))*" + x;
      left += entry + "''";
      right += entry;
    }
    const std::string x = "x" + std::to_string(i);
    text += odes::detail::words(
        {left, " = -w^2*(", right, "); ", x, "(0) = ", std::to_string(i + 1), "/9; ", x, "'(0) = 0\n"});
  }
  return text;
}

TEST(Collocation, SolvesMassMatricesOfManyRowsAsSweepsDo) {
  for (const std::size_t n : {3U, 4U, 7U}) {
    const std::string text = disguised_swings(n);
    const Simulation swings = run(text, {3000});
    EXPECT_NEAR(9 * swings.last.y[0], std::cos(3000), 1e-10) << n;
    EXPECT_LT(2 * swings.stats.accepted, steps_of_taylor(text, 3000)) << n;
    const auto rate = [](std::uint64_t number) { return 1 + 0.1 * static_cast<double>(number); };
    odes::sweep(
        Equations::parse(text, {}, {"w"}), 5,
        [&](std::uint64_t number, std::span<double> w) { w[0] = rate(number); },
        [&](const odes::SweepRun& one) {
          EXPECT_NEAR(9 * one.y_final[0], std::cos(30 * rate(one.number)), 1e-11) << n;
        });
  }
}

/// Sums, products and functions of earlier terms, of which more are alive than a processor has registers.
std::string random_model(std::mt19937& random, std::size_t n) {
  const std::vector<std::string> forms{"A + B",      "A - B",     "A*B",         "-A",
                                       "A*B + C",    "C - A*B",   "A/(2 + B^2)", "sqrt(1 + A^2)",
                                       "sin(A + t)", "exp(-A^2)", "cos(t)*A"};
  std::vector<std::string> names;
  std::string text;
  for (std::size_t i = 0; i < n; ++i) names.push_back("y" + std::to_string(i));
  for (std::size_t k = 0; k < 6 * n; ++k) {
    text += "w" + std::to_string(k) + " = (";
    for (const char c : forms[random() % forms.size()])
      text += c >= 'A' && c <= 'C' ? names[random() % names.size()] : std::string(1, c);
    text += ")/2\n";
    names.push_back("w" + std::to_string(k));
  }
  for (std::size_t i = 0; i < n; ++i)
    text += names[i] + "' = " + names[names.size() - 1 - i] + " - " + names[random() % names.size()] + "; " +
            names[i] + "(0) = 1/" + std::to_string(i + 2) + "\n";
  return text;
}

TEST(Collocation, MachineCodeGivesTheInterpretersBitsAndTaylorsStep) {
  std::mt19937 random(7);
  for (std::size_t trial = 0; trial < 30; ++trial) {
    const std::size_t n = 1 + 2 * trial;
    const Equations model = Equations::parse(random_model(random, n) + "t_end = 0.05");
    const auto problem = model.problem<double>();
    const std::vector<double> zeros(n), goals(n, 1e-16);
    const auto change_by = [&](bool may_assemble) {
      odes::equations::ModelStages stages(model.compiled(), {}, may_assemble);
      odes::detail::AlignedVector<double> modes(n * odes::equations::collocation_stages);
      std::vector<double> change(n);
      EXPECT_GT(stages.solve({0, 0.05, problem.y0.data(), zeros.data(), goals.data(), modes.data(), 1, 1,
                              modes.data(), change.data()}),
                0);
      return change;
    };
    const std::vector<double> change = change_by(true);
    ASSERT_EQ(change, change_by(false));
    const auto truth = odes::solve(problem, odes::Taylor{}, {.rtol = 1e-15, .atol = 1e-15});
    for (std::size_t i = 0; i < n; ++i) ASSERT_NEAR(problem.y0[i] + change[i], truth.y_final()[i], 1e-14);
  }
}

/// One lane of a sweep's series, in plain arithmetic.
struct OneLane {
  struct Term {
    friend Term operator+(Term a, Term b) { return {a.x + b.x}; }
    friend Term operator-(Term a, Term b) { return {a.x - b.x}; }
    friend Term operator*(Term a, Term b) { return {a.x * b.x}; }
    friend Term operator*(Term a, double b) { return {a.x * b}; }
    friend Term operator/(Term a, Term b) { return {a.x / b.x}; }
    friend Term operator-(Term a) { return {-a.x}; }
    friend Term multiply_add(Term a, Term b, Term c) { return {std::fma(a.x, b.x, c.x)}; }
    friend void add_product(Term& sum, Term a, Term b) { sum.x = std::fma(a.x, b.x, sum.x); }
    double x;
  };

  [[nodiscard]] std::size_t lanes() const { return count; }
  [[nodiscard]] Term load(const double* place) const { return {place[lane]}; }
  void store(double* place, Term value) const { place[lane] = value.x; }
  static Term zero() { return {0}; }
  static Term held(Term term) { return term; }
  static Term select(Term condition, Term a, Term b) { return condition.x == 0 ? b : a; }

  std::size_t count, lane;
};

TEST(Lanes, MachineCodeGivesTheBitsOfPlainRecurrences) {
  namespace equations = odes::equations;
  const std::size_t lanes = equations::lane_packs * lufac::simd::dispatch([](auto isa) {
                                                      return equations::lane_step_kernel<isa()>();
                                                    }).width;
  std::mt19937 random(11);
  for (std::size_t trial = 0; trial < 12; ++trial) {
    const Equations model = Equations::parse(
        trial == 0 ? disguised_swings(3) : random_model(random, 1 + trial / 3) + "z' = max(y0, z); z(0) = 0");
    equations::LaneStepJob job{};
    job.n = model.compiled().system.states.size();
    job.order = 6 + trial;
    const equations::LaneRules rules(model.compiled().recurrences(), lanes, job);
    if (trial == 0 && job.machine_code == nullptr) GTEST_SKIP() << "there is no machine code here";
    ASSERT_NE(job.machine_code, nullptr) << trial;
    const std::span<double> memory(job.terms[0], job.scale + lanes);
    for (double& x : memory) x = random() % 8 == 0 ? 0 : 1 + static_cast<double>(random() % 1000) / 999;
    const std::vector<double> before(memory.begin(), memory.end());
    job.machine_code();
    const std::vector<double> after(memory.begin(), memory.end());
    std::ranges::copy(before, memory.begin());
    for (OneLane one{lanes, 0}; one.lane < lanes; ++one.lane) {
      for (std::size_t k = 1; k <= job.order; ++k) equations::LaneSeries(job, one, k).find_order(k);
    }
    ASSERT_THAT(after, testing::Pointwise(testing::NanSensitiveDoubleEq(), memory)) << trial;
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
