// RadauIIA on stiff ODEs, and the parts that it is made of.
#include <cmath>
#include <numbers>
#include <random>

#include <odes/models/robertson.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/stiff_problems.hpp"
#include "tests/support/table.hpp"

using odes::RadauIIA;
using support::correct_digits;
using testing::HasSubstr;
using Robertson = odes::models::Robertson<double>;
using Jacobian = odes::JacobianRef<double>;

namespace {

In values(const std::vector<double>& row) { return In(row).subspan(1); }

/// The heat equation on n inner points, from its slowest mode, which decays at heat_rate(n).
Problem heat(std::size_t n) {
  const auto cells = static_cast<double>(n + 1);
  Problem problem{.t_end = 0.1, .band = lufac::Band{1, 1}};
  for (std::size_t i = 1; i <= n; ++i) {
    problem.y0.push_back(std::sin(std::numbers::pi * static_cast<double>(i) / cells));
  }
  problem.f = [n, cells](double, In y, Out dy) {
    for (std::size_t i = 0; i < n; ++i) {
      dy[i] = ((i > 0 ? y[i - 1] : 0) - 2 * y[i] + (i + 1 < n ? y[i + 1] : 0)) * cells * cells;
    }
  };
  return problem;
}

double heat_rate(std::size_t n) {
  const auto cells = static_cast<double>(n + 1);
  return std::pow(2 * cells * std::sin(std::numbers::pi / 2 / cells), 2);
}

}  // namespace

TEST(Radau, ThreeStagesHaveTheBooksCoefficients) {
  const auto& tableau = odes::detail::radau::Tableau<double>::of(3);
  EXPECT_NEAR(tableau.c[0], (4 - std::sqrt(6.0)) / 10, 1e-16);
  EXPECT_NEAR(tableau.c[1], (4 + std::sqrt(6.0)) / 10, 2e-16);
  EXPECT_NEAR(tableau.eigenvalues[0], 3 + std::cbrt(9.0) - std::cbrt(3.0), 1e-14);
}

TEST(Radau, AStepOfALinearProblemIsThePadeApproximant) {
  for (const int s : {3, 5, 7}) {
    for (const double z : {-1e6, -30.0, -1.0, 2.0}) {
      double numerator = 0;
      double denominator = 0;
      double p = 1;
      double q = 1;
      for (int j = 0; j <= s; ++j) {
        numerator += p;
        denominator += q;
        p *= z * (s - 1 - j) / ((2 * s - 1 - j) * (j + 1));
        q *= -z * (s - j) / ((2 * s - 1 - j) * (j + 1));
      }
      const Solution one = odes::solve(scalar([z](double, double y) { return z * y; }, 1, 1),
                                       RadauIIA{.stages = s}, {.fixed_step = 1});
      EXPECT_NEAR(one.y_final()[0], numerator / denominator, 1e-13) << s << " stages, z = " << z;
    }
  }
}

TEST(Radau, ReachesTheDigitsOfRadau5OnTheTestSet) {
  const support::Table measured = support::reference("radau5_measured");
  const std::map<std::string, Problem> problems{
      {"robertson", Robertson{}.problem(Robertson::Form::ode, 1e11)},
      {"hires", support::hires()},
      {"vdpol", support::van_der_pol()},
      {"transamp", support::amplifier()}};
  for (std::size_t k = 0; k < measured.rows.size(); ++k) {
    const std::string& name = measured.cells[k][0];
    if (!problems.contains(name)) continue;
    const double rtol = measured.rows[k][1];
    const double atol = measured.rows[k][2];
    Problem problem = problems.at(name);
    for (const bool differences : {false, true}) {
      if (differences) problem.jacobian = nullptr;
      const Solution s = odes::solve(problem, RadauIIA{}, {.rtol = rtol, .atol = atol, .save = false});
      ASSERT_TRUE(s.ok()) << name << ' ' << rtol << ": " << s.message();
      EXPECT_GE(correct_digits(s.y_final(), values(support::reference(name).rows.back()), atol / rtol),
                std::min(measured.rows[k].back(), -std::log10(rtol)) - 0.5)
          << name << ' ' << rtol << ' ' << differences;
      EXPECT_LT(static_cast<double>(s.stats().accepted), measured.rows[k][4]);
    }
  }
}

TEST(Radau, TheAmplifierSurvivesLooseTolerances) {
  for (double tolerance = 5e-2; tolerance > 1e-3; tolerance /= 1.1) {
    const Solution s = odes::solve(support::amplifier(), RadauIIA{}, {.rtol = tolerance, .atol = tolerance});
    EXPECT_TRUE(s.ok()) << tolerance << ": " << s.message();
    EXPECT_NEAR(s.y_final()[7], support::reference("transamp").rows[0][8], 10 * tolerance);
  }
}

TEST(Radau, RobertsonHasSevenDigitsInBothFormsBetweenSteps) {
  const support::Table truth = support::reference("robertson");
  Options options{.rtol = 1e-10, .atol = 1e-16};
  for (const auto& row : truth.rows) options.save_at.push_back(row[0]);
  for (const auto form : {Robertson::Form::ode, Robertson::Form::dae}) {
    Problem problem = Robertson{}.problem(form, 1e11);
    const int late_digits = form == Robertson::Form::ode ? 6 : 5;  // the DAE rounds y1 = 2e-8 in a sum of 1
    for (const bool differences : {false, true}) {
      if (differences) problem.jacobian = nullptr;
      const Solution s = odes::solve(problem, RadauIIA{}, options);
      ASSERT_TRUE(s.ok()) << s.message();
      EXPECT_LT(s.stats().accepted, 600U);
      for (std::size_t k = 0; k < s.size(); ++k) {
        EXPECT_GE(correct_digits(s.y(k), values(truth.rows[k]), 0), s.t(k) <= 4e5 ? 7 : late_digits)
            << s.t(k);
      }
    }
  }
}

TEST(Radau, DifferencesServeATinyVariableInAConstraint) {
  // Late on, y2 = k1 y1 / k3 and y1 = k3^2 / (k1^2 k2 t).
  Problem problem = Robertson{.k1 = 1, .k2 = 1e9, .k3 = 1e3}.problem(Robertson::Form::dae, 1e9);
  problem.jacobian = nullptr;
  const Solution s = odes::solve(problem, RadauIIA{}, {.atol = 1e-20, .max_steps = 1000});
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(s.y_final()[0], 1e-12, 1e-14);
}

TEST(Radau, AFixedStepCrossesRobertsonsTransient) {
  for (const int stages : {3, 7}) {
    const Solution s =
        odes::solve(Robertson{}.problem(Robertson::Form::dae, 40), RadauIIA{stages}, {.fixed_step = 0.5});
    ASSERT_TRUE(s.ok()) << s.message();
    EXPECT_GE(correct_digits(s.y_final(), values(support::reference("robertson").at(40)), 0), 5);
  }
}

TEST(Radau, AFixedStepBearsWithNoiseInF) {
  const auto slope = [](double, double y) { return -y + 1e-11 * std::sin(1e15 * y); };
  const Solution s = odes::solve(scalar(slope, 1, 1), RadauIIA{}, {.fixed_step = 0.05});
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(s.y_final()[0], std::exp(-1), 1e-9);
}

TEST(Radau, StiffVariablesAreRightBetweenSteps) {
  // Prothero and Robinson's problem, on which the ends of a step are right however long it is.
  const auto slope = [](double t, double y) { return -1e9 * (y - std::sin(t)) + std::cos(t); };
  const Solution s = odes::solve(scalar(slope, 0, 30), RadauIIA{}, {.atol = 1e-8, .save_interval = 0.1});
  ASSERT_EQ(s.size(), 301U);
  for (std::size_t k = 0; k < s.size(); ++k) EXPECT_NEAR(s.y(k)[0], std::sin(s.t(k)), 5e-8);
  EXPECT_LT(s.stats().accepted, 100U);
}

TEST(Radau, AJumpInFIsFound) {
  for (double jump = 0.11; jump < 1; jump += 0.0713) {
    const auto slope = [jump](double t, double) { return t < jump ? 0.0 : 1.0; };
    EXPECT_NEAR(odes::solve(scalar(slope, 0, 1), RadauIIA{}).y_final()[0], 1 - jump, 1e-8);
  }
}

TEST(Radau, TheOrderFollowsTheTolerance) {
  const auto steps = [](RadauIIA method, double tolerance) {
    return odes::solve(support::hires(), method, {.rtol = tolerance, .atol = tolerance}).stats().accepted;
  };
  EXPECT_LT(5 * steps({}, 1e-12), steps({.stages = 3}, 1e-12));
  // Where max_step sets the pace, stages would be wasted.
  const odes::Stats held = odes::solve(oscillator(1), RadauIIA{}, {.max_step = 0.001}).stats();
  EXPECT_LT(held.f_calls, 8 * held.accepted);
  for (const int stages : {0, 1, 4, 9}) {
    EXPECT_THAT(odes::solve(oscillator(1), RadauIIA{stages}).message(), HasSubstr("3, 5 or 7"));
  }
}

TEST(Radau, JacobiansAndFactorsAreReused) {
  const odes::Stats stats = odes::solve(oscillator(100), RadauIIA{}, {.atol = 1e-8}).stats();
  EXPECT_LT(10 * stats.jacobians, stats.accepted);
  EXPECT_LT(2 * stats.factorizations, stats.accepted);
}

TEST(Radau, EveryStorageOfTheMatricesSolvesTheHeatEquation) {
  // Narrow matrices are factored across SIMD lanes, and wide ones one by one.
  for (const auto& [n, width] : {std::pair{12U, 99U}, {50U, 99U}, {120U, 1U}, {120U, 35U}}) {
    Problem problem = heat(n);
    problem.band = lufac::Band{width, width};
    const Solution s = odes::solve(problem, RadauIIA{});
    ASSERT_TRUE(s.ok()) << s.message();
    EXPECT_NEAR(s.y_final()[n / 2], problem.y0[n / 2] * std::exp(-0.1 * heat_rate(n)), 1e-9);
    EXPECT_LT(s.stats().accepted + s.stats().rejected, 15U);
  }
  EXPECT_LT(odes::solve(heat(2000), RadauIIA{}).stats().f_calls, 500U);  // columns are differenced in groups
}

TEST(Radau, TheLanesSolveWhatLufacSolvesOneByOne) {
  namespace radau = odes::detail::radau;
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit(-1, 1);
  struct Shape {
    std::size_t n;
    lufac::Band band;
    double filled;
  };
  for (const Shape& shape : {Shape{17, {20, 20}, 1},
                             {17, {3, 2}, 1},
                             {17, {0, 2}, 1},
                             {17, {2, 0}, 1},
                             {1, {0, 0}, 1},
                             {32, {31, 31}, 0.2},
                             {200, {9, 7}, 0.3},
                             {200, {32, 31}, 0.1}}) {
    const std::size_t n = shape.n;
    const lufac::Band band = shape.band;
    Problem problem{.y0 = std::vector<double>(n), .band = band};
    problem.jacobian = [&](double, In, Jacobian J) {
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = i - std::min(i, band.lower); j < n && j <= i + band.upper; ++j) {
          // As large as the shifts, so that the lanes pivot differently.
          if (std::abs(unit(random)) <= shape.filled) J(i, j) = 12 * unit(random);
        }
      }
    };
    const Options options;
    odes::detail::Task<double> task{problem, options};
    odes::detail::Linearization<double> J(task);
    radau::BatchedSystems lanes(J);
    radau::SeparateSystems<double> separate(J, 7);
    for (const std::size_t s : {7U, 3U, 5U}) {
      ASSERT_EQ(J.update(0, problem.y0, problem.y0), Status::success);
      ASSERT_TRUE(lanes.factor(radau::Tableau<double>::of(s), 1));
      ASSERT_TRUE(separate.factor(radau::Tableau<double>::of(s), 1));
      std::vector<double> x(n * radau::slots);
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < s; ++j) x[i * radau::slots + radau::decoupled_slot(j, s)] = unit(random);
      }
      std::vector<double> expected = x;
      lanes.solve(x.data(), s / 2 + 1);
      separate.solve(expected.data(), s / 2 + 1);
      EXPECT_GT(correct_digits(x, expected, 1), 10);
    }
  }
}

TEST(Radau, AFaultyJacobianIsNamedOrDoesNoHarm) {
  Problem problem = heat(10);
  problem.jacobian = [](double, In, Jacobian J) { J(5, 0) = 1; };
  const Solution outside = odes::solve(problem, RadauIIA{});
  EXPECT_EQ(outside.status(), Status::invalid_input);
  EXPECT_THAT(outside.message(), HasSubstr("band"));

  problem.jacobian = [](double, In, Jacobian J) { J(0, 0) = NAN; };
  const Solution undefined = odes::solve(problem, RadauIIA{});
  EXPECT_EQ(undefined.status(), Status::non_finite);
  EXPECT_THAT(undefined.message(), HasSubstr("the Jacobian is NaN"));

  for (const double wrong : {0.0, 50.0, -1e3, -1e12}) {
    Problem decay = scalar([](double, double y) { return -y; }, 1, 1);
    decay.jacobian = [wrong](double, In, Jacobian J) { J(0, 0) = wrong; };
    const Solution s = odes::solve(decay, RadauIIA{}, {.rtol = 1e-6, .max_steps = 3000});
    EXPECT_NEAR(s.y_final()[0], std::exp(-s.t_final()), 1e-5) << wrong;
  }
}

TEST(Radau, WorksInFloatAndLongDouble) {
  const auto error = []<class T>(T rtol) {
    const odes::models::Robertson<T> model;
    const auto s = odes::solve(model.problem(odes::models::Robertson<T>::Form::dae, 40), RadauIIA{},
                               {.rtol = rtol, .atol = rtol / 1000});
    const support::Table truth = support::reference("robertson");
    return s.ok() ? std::abs(s.y_final()[0] - std::stold(truth.cells[2][1])) : 1;
  };
  EXPECT_LT(error(1e-5F), 1e-5);
  EXPECT_LT(error(1e-16L), 50 * 0x1p-63L);  // x86's epsilon: on Arm the tolerance is the limit
}
