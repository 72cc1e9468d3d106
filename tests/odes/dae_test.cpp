// RadauIIA on differential-algebraic equations.
#include <cmath>
#include <numbers>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/chain.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/table.hpp"

using odes::RadauIIA;
using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;
using Pendulum = odes::models::CartesianPendulum<double>;
using Chain = odes::models::Chain<double>;
using Mass = odes::Mass<double>;

namespace {

Problem unit_pendulum(int index = 3, double t_end = 10) { return Pendulum{}.problem(index, pi / 2, t_end); }

Solution run(const Problem& problem, double tolerance = 1e-10, Options options = {}) {
  options.rtol = tolerance;
  options.atol = tolerance;
  options.max_steps = 20000;
  return odes::solve(problem, RadauIIA{}, options);
}

Options rows_of(const support::Table& table, double time_unit = 1) {
  Options options;
  for (const auto& row : table.rows) options.save_at.push_back(row[0] * time_unit);
  return options;
}

/// The largest error of variable i, in the given unit, against a column of the table.
double worst(const Solution& s, std::size_t i, const support::Table& table, std::size_t column,
             double unit = 1) {
  EXPECT_EQ(s.size(), table.rows.size()) << s.message();
  double error = 0;
  for (std::size_t k = 0; k < s.size(); ++k) {
    error = std::max(error, std::abs(s.y(k)[i] / unit - table.rows[k][column]));
  }
  return error;
}

/// y' = -y and 0 = constraint(t, y, z).
Problem decay_with(const std::function<double(double, double, double)>& constraint, double z0) {
  const auto f = [constraint](double t, In y, Out dy) {
    dy[0] = -y[0];
    dy[1] = constraint(t, y[0], y[1]);
  };
  return {.f = f, .y0 = {1, z0}, .t_end = 1, .mass = Mass::diagonal({1, 0})};
}

/// x' = v, v' = a and 0 = x - (1 - cos t): a moving constraint of index 3, with a = cos t.
Problem prescribed_motion(double t0, double t_end) {
  const auto f = [](double t, In y, Out dy) {
    dy[0] = y[1];
    dy[1] = y[2];
    dy[2] = y[0] - (1 - std::cos(t));
  };
  return {.f = f,
          .y0 = {1 - std::cos(t0), std::sin(t0), std::cos(t0)},
          .t0 = t0,
          .t_end = t_end,
          .mass = Mass::diagonal({1, 1, 0}),
          .index = {1, 2, 3}};
}

}  // namespace

TEST(Pendulum, EveryIndexFollowsTheEllipticFunctions) {
  const support::Table truth = support::reference("pendulum_cartesian");
  for (const int index : {3, 2, 1, 0}) {
    Problem problem = unit_pendulum(index);
    for (const bool differences : {false, true}) {
      SCOPED_TRACE(testing::Message() << "index " << index << ", differences " << differences);
      if (differences) problem.jacobian = nullptr;
      const Solution s = run(problem, 1e-10, rows_of(truth));
      EXPECT_EQ(s.message(), "reached t = 10");
      EXPECT_LT(std::max(worst(s, 0, truth, 1), worst(s, 1, truth, 2)), 1e-7);
      EXPECT_LT(worst(s, 4, truth, 5), 1e-4 * 3 * Pendulum{}.g);
      EXPECT_LT(s.stats().accepted, 400U);
    }
  }
}

TEST(Pendulum, AnyMassLengthAndGravityGiveTheSameMotionRescaled) {
  const support::Table truth = support::reference("pendulum_cartesian");
  for (const double mass : {1e-9, 0.3, 1e9}) {
    for (const auto& [length, g] : {std::pair{0.01, 9.8}, {2.5, 1.6}, {1e4, 1e-3}, {1.0, 1e8}}) {
      for (const int index : {3, 2, 1}) {
        SCOPED_TRACE(testing::Message() << mass << ' ' << length << ' ' << g << ' ' << index);
        const double time_unit = std::sqrt(length / g * Pendulum{}.g);
        const Solution s = run(Pendulum{mass, length, g}.problem(index, pi / 2, 10 * time_unit), 1e-10,
                               rows_of(truth, time_unit));
        EXPECT_THAT(s.message(), testing::Not(HasSubstr("repaired")));
        EXPECT_LT(worst(s, 0, truth, 1, length), index == 3 ? 1e-7 : 1e-6);
        EXPECT_LT(worst(s, 4, truth, 5, mass / time_unit / time_unit), 1e-4 * 3 * Pendulum{}.g);
      }
    }
  }
}

TEST(Pendulum, TheErrorFallsWithTheTolerance) {
  const support::Table truth = support::reference("pendulum_cartesian");
  for (const int index : {3, 2}) {
    std::vector<double> errors;
    for (int decade = 3; decade <= 14; ++decade) {
      errors.push_back(worst(run(unit_pendulum(index), std::pow(10, -decade), rows_of(truth)), 0, truth, 1));
    }
    for (std::size_t k = 3; k < errors.size(); ++k) EXPECT_LT(errors[k], errors[k - 3] / 10 + 1e-10) << k;
  }
}

TEST(Pendulum, PositionsVelocitiesAndMultipliersHaveTheirOrders) {
  // 2s - 1, s and s - 1 (Hairer and Wanner, Solving ODEs II, VII.8, for constraint forces linear in lambda).
  const std::vector<double> truth = support::reference("pendulum_cartesian").at(0.5);
  const auto errors = [&](double h) {
    const Solution s = odes::solve(unit_pendulum(3, 0.5), RadauIIA{.stages = 3}, {.fixed_step = h});
    const In y = s.y_final();
    return std::array{std::hypot(y[0] - truth[1], y[1] - truth[2]),
                      std::hypot(y[2] - truth[3], y[3] - truth[4]), std::abs(y[4] - truth[5])};
  };
  const std::array coarse = errors(0.025);
  const std::array fine = errors(0.0125);
  const std::array orders{5, 3, 2};
  for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(std::log2(coarse[k] / fine[k]), orders[k], 0.15) << k;
}

TEST(Pendulum, RunsBackwardsAndFromTheEndOfAnotherRun) {
  const std::vector<double> truth = support::reference("pendulum_cartesian").at(3);
  EXPECT_NEAR(run(unit_pendulum(3, -3)).y_final()[0], truth[1], 1e-8);
  for (const double tolerance : {1e-4, 1e-7, 1e-10, 1e-12}) {
    Problem problem = unit_pendulum(3, 0);
    for (int piece = 1; piece <= 10; ++piece) {
      problem.t0 = std::exchange(problem.t_end, 0.3 * piece);
      const Solution s = run(problem, tolerance);
      ASSERT_TRUE(s.ok()) << tolerance << ": " << s.message();
      problem.y0.assign(s.y_final().begin(), s.y_final().end());
    }
    EXPECT_NEAR(problem.y0[0], truth[1], 100 * tolerance);
  }
}

TEST(Pendulum, VariablesMayComeInAnyOrderAndEquationsMixed) {
  static constexpr std::array<std::size_t, 5> place{3, 1, 4, 0, 2};
  static const lufac::Matrix<double> mix{
      {2, 1, 0, 0.3, 1}, {0, 1, 0.7, 0, -1}, {1, 0, 3, 0, 0.1}, {0, 0.2, 0, 1, 2}, {1, 1, 1, 1, 1}};
  const Problem plain = unit_pendulum(3, 3);
  Problem problem{.y0 = plain.y0, .t_end = 3, .index = plain.index};
  lufac::Matrix<double> M(5, 5);
  for (std::size_t j = 0; j < 5; ++j) {
    problem.y0[place[j]] = plain.y0[j];
    problem.index[place[j]] = plain.index[j];
    for (std::size_t i = 0; i < 5 && j < 4; ++i) M(i, place[j]) = mix(i, j);
  }
  problem.mass = Mass::dense(M);
  problem.f = [&](double t, In y, Out dy) {
    std::array<double, 5> u{};
    std::array<double, 5> du{};
    for (std::size_t j = 0; j < 5; ++j) u[j] = y[place[j]];
    plain.f(t, u, du);
    for (std::size_t i = 0; i < 5; ++i) {
      dy[i] = 0;
      for (std::size_t j = 0; j < 5; ++j) dy[i] += mix(i, j) * du[j];
    }
  };
  for (const double tolerance : {1e-6, 1e-10}) {
    const Solution s = run(problem, tolerance);
    EXPECT_EQ(s.message(), "reached t = 3");
    EXPECT_NEAR(s.y_final()[place[0]], support::reference("pendulum_cartesian").at(3)[1], 100 * tolerance);
  }
  problem.y0[place[2]] = 1;
  EXPECT_EQ(run(problem).status(), Status::inconsistent_start);
}

TEST(Pendulum, AnEventFindsTheQuarterPeriod) {
  const Solution s = run(unit_pendulum(), 1e-10, {.events = {{.g = [](double, In y) { return y[0]; }}}});
  ASSERT_EQ(s.events().size(), 8U);
  EXPECT_NEAR(s.events()[0].t, 2.368246346286009884 / 4, 1e-9);
}

TEST(Chain, TheTipFollowsTheAngleFormulation) {
  for (const auto& [name, links, gap] : {std::tuple{"chain_N2", 2U, 1.0},
                                         {"chain_N10", 10U, 1.0},
                                         {"chain_N20", 20U, 1.0},
                                         {"chain_N20_folded", 20U, 0.28}}) {
    const support::Table truth = support::reference(name);
    const Chain chain{.links = links};
    Problem problem = chain.problem(chain.folded(gap), 0.6);
    if (links == 10) problem.jacobian = nullptr;
    const Solution s = run(problem, 1e-10, rows_of(truth));
    EXPECT_EQ(s.message(), "reached t = 0.6");
    EXPECT_LT(std::max(worst(s, 5 * links - 5, truth, 1), worst(s, 5 * links - 4, truth, 2)), 1e-6) << name;
    EXPECT_NEAR(chain.energy(s.y_final()), chain.energy(problem.y0), 1e-7);
  }
}

TEST(Chain, OneLinkIsThePendulum) {
  const Chain chain{.links = 1};
  EXPECT_NEAR(run(chain.problem(chain.straight(), 3)).y_final()[0],
              support::reference("pendulum_cartesian").at(3)[1], 1e-8);
}

TEST(Chain, ALongOneSurvivesALooseTolerance) {
  const Chain chain{.links = 60};
  const Solution s = run(chain.problem(chain.straight(), 0.3), 1e-3);
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(Chain::tip(s.y_final())[1], -chain.g * 0.3 * 0.3 / 2, 1e-3);  // the tip still falls freely
}

TEST(Chain, TheStepLoopDoesNotAllocate) {
  const auto allocations = [](double t_end) {
    const Chain chain{.links = 8};
    const Problem problem = chain.problem(chain.folded(0.5), t_end);
    const std::size_t before = support::allocation_count();
    const bool ok = run(problem, 1e-8, {.save = false}).ok();
    return ok ? support::allocation_count() - before : 0;
  };
  ASSERT_GT(allocations(0.1), 0U);
  EXPECT_EQ(allocations(0.1), allocations(0.7));
}

TEST(Dae, AMovingConstraintIsFollowedFromAnyTime) {
  for (const auto& [t0, t_end] : {std::pair{0.0, 5.0}, {1.0, -4.0}, {1000.0, 1005.0}}) {
    const Solution s = run(prescribed_motion(t0, t_end), 1e-10, {.save_interval = 0.1});
    EXPECT_THAT(s.message(), testing::MatchesRegex("reached t = [-0-9]*"));
    for (std::size_t k = 0; k < s.size(); ++k) EXPECT_NEAR(s.y(k)[2], std::cos(s.t(k)), 1e-5) << s.t(k);
  }
}

TEST(Dae, AlgebraicVariablesAreRightBetweenStepsAndAcrossJumps) {
  const auto wave = [](double t) { return std::sin(40 * t) + (t > 0.5005 ? 2 : 0); };
  const auto constraint = [&](double t, double, double z) { return std::sinh(z) - std::sinh(wave(t)); };
  const Solution s = run(decay_with(constraint, 0), 1e-8, {.save_interval = 0.01});
  ASSERT_TRUE(s.ok()) << s.message();
  for (std::size_t k = 0; k < s.size(); ++k) EXPECT_NEAR(s.y(k)[1], wave(s.t(k)), 2e-7) << s.t(k);
}

TEST(Dae, ACapacitorPassesOnASquareWave) {
  // A floating capacitor between two unit resistors: a step of 1 at t = 0.3 gives an output of exp(-(t - 0.3)
  // / 2) / 2.
  Problem problem{.y0 = {0, 0}, .t_end = 1, .mass = Mass::dense({{1, -1}, {-1, 1}})};
  problem.f = [](double t, In y, Out dy) {
    dy[0] = (t > 0.3 ? 1 : 0) - y[0];
    dy[1] = -y[1];
  };
  for (const double tolerance : {1e-4, 1e-7, 1e-10}) {
    const Solution s = run(problem, tolerance);
    ASSERT_TRUE(s.ok()) << s.message();
    EXPECT_NEAR(s.y_final()[1], std::exp(-0.35) / 2, 10 * tolerance);
  }
}

TEST(Dae, ARegularMassMatrixIsAnOde) {
  // M y' = M (y2, -y1)
  Problem problem = oscillator(5);
  problem.mass = Mass::dense({{2, 1}, {-1, 3}});
  problem.f = [](double, In y, Out dy) {
    dy[0] = 2 * y[1] - y[0];
    dy[1] = -y[1] - 3 * y[0];
  };
  EXPECT_NEAR(run(problem).y_final()[0], std::cos(5), 1e-10);
}

TEST(DaeStart, AlgebraicVariablesAreRepairedAndTheMessageSaysSo) {
  const Solution linear = run(decay_with([](double, double y, double z) { return z - y; }, 5));
  EXPECT_THAT(linear.message(), AllOf(HasSubstr("repaired"), HasSubstr("y0[1] from 5 to 1")));
  EXPECT_THAT(linear.y(0), testing::ElementsAre(1, testing::DoubleNear(1, 1e-12)));
  EXPECT_NEAR(linear.y_final()[1], std::exp(-1), 1e-10);
  EXPECT_NEAR(run(decay_with([](double, double y, double z) { return z * z * z - 8 * y; }, 30)).y(0)[1], 2,
              1e-10);

  // Through the bottom at speed 2, the tension is m (g + v^2 / L).
  for (const int index : {3, 2, 1}) {
    Problem problem = unit_pendulum(index, 1);
    problem.y0 = {0, -1, 2, 0, 0};
    const Solution s = run(problem);
    EXPECT_THAT(s.message(), HasSubstr("y0[4]"));
    EXPECT_NEAR(s.y(0)[4], Pendulum{}.g + 4, 1e-6) << index;
  }
  Problem moving = prescribed_motion(0, 1);
  moving.y0[2] = 0;
  EXPECT_NEAR(run(moving).y(0)[2], 1, 1e-4);
}

TEST(DaeStart, BrokenConstraintsAreRefusedWithTheResidual) {
  const auto refusal = [](int index, const std::vector<double>& y0) {
    Problem problem = unit_pendulum(index);
    problem.y0 = y0;
    const Solution s = run(problem);
    EXPECT_EQ(s.status(), Status::inconsistent_start);
    EXPECT_EQ(s.size(), 0U);
    return s.message();
  };
  EXPECT_THAT(refusal(3, {1, 0.5, 0, 0, 0}), HasSubstr("equation 4 has the residual 0.25"));
  EXPECT_THAT(refusal(3, {1, 0, 1, 0, 0}), AllOf(HasSubstr("hidden"), HasSubstr("residual 2")));
  EXPECT_THAT(refusal(3, {1, 0, 1e-5, 0, 0}), HasSubstr("hidden"));
  EXPECT_THAT(refusal(2, {1, 0, 1, 0, 0}), HasSubstr("residual 1"));
  Problem moving = prescribed_motion(1, 2);
  moving.y0[1] = 0;
  EXPECT_EQ(run(moving).status(), Status::inconsistent_start);
  EXPECT_EQ(run(decay_with([](double, double y, double z) { return z * z + y; }, 3)).status(),
            Status::inconsistent_start);
}

TEST(DaeStart, APositionWithinTheToleranceDoesNotJoltTheMultiplier) {
  Problem problem = unit_pendulum(3, 0.01);
  problem.y0 = {0.7071, -0.7071, 0, 0, 6.934};
  EXPECT_NEAR(run(problem, 1e-4).y_final()[4], Pendulum{}.g * std::sqrt(0.5), 0.02);
}

TEST(DaeStart, AnUndeclaredIndexAndAnUndeterminedVariableHaveTheirOwnMessages) {
  for (const int index : {3, 2}) {
    Problem problem = unit_pendulum(index);
    problem.index.clear();
    const Solution s = run(problem);
    EXPECT_EQ(s.status(), Status::invalid_input);
    EXPECT_THAT(s.message(), AllOf(HasSubstr("problem.index"), HasSubstr("index " + std::to_string(index))));
  }
  const Solution s = run(decay_with([](double, double, double) { return 0; }, 0));
  EXPECT_EQ(s.status(), Status::singular_matrix);
  EXPECT_THAT(s.message(), HasSubstr("equation 1"));
}

TEST(Dae, WhereTheSolutionEndsSoDoesTheRun) {
  // z = sqrt(y - 1/2) ends at t = log 2.
  const Solution s =
      run(decay_with([](double, double y, double z) { return z * z - y + 0.5; }, std::sqrt(0.5)));
  EXPECT_FALSE(s.ok());
  EXPECT_NEAR(s.t_final(), std::log(2), 1e-6);
}

namespace {

/// y' = -y from 1, and 0 = constraint(y, z) from z0, to t = 1.
Solution follow(const std::function<double(double, double)>& constraint, double z0,
                const Options& options = {}) {
  const auto f = [&](double, In u, Out du) {
    du[0] = -u[0];
    du[1] = constraint(u[0], u[1]);
  };
  return odes::solve(Problem{.f = f, .y0 = {1, z0}, .t_end = 1, .mass = odes::Mass<double>::diagonal({1, 0})},
                     odes::RadauIIA{}, options);
}

}  // namespace

TEST(DaeScales, DifferencesRespectAVariableThatIsSmallByNature) {
  for (const double unit : {1e-6, 1e-9, 1e-11, 1e-14, 1e-18, 1e-30}) {
    const auto cubic = [=](double y, double z) { return std::pow(z / unit, 3) + z / unit - 2 * y; };
    const Solution s = follow(cubic, unit, {.atol = {1e-10, 1e-10 * unit}, .max_steps = 1000});
    ASSERT_TRUE(s.ok()) << unit << s.message();
    EXPECT_NEAR(cubic(std::exp(-1), s.y_final()[1]), 0, 1e-7) << unit;
  }
}

TEST(DaeScales, AStartIsRepairedWhereAFullNewtonStepOvershoots) {
  EXPECT_NEAR(follow([](double, double z) { return std::exp(z) - 100; }, 0).y_final()[1], std::log(100),
              1e-7);
  EXPECT_NEAR(follow([](double, double z) { return std::sqrt(z) - 0.1; }, 1).y_final()[1], 0.01, 1e-9);
  const auto diode = [](double, double z) { return (5 - z) / 1e3 - 1e-14 * std::expm1(z / 0.026); };
  EXPECT_NEAR(diode(0, follow(diode, 0).y_final()[1]), 0, 1e-8);
}

TEST(DaeScales, ASliverOfAFixedStepDoesNotSpoilTheMultiplier) {
  const odes::models::CartesianPendulum<double> pendulum;
  const Solution s =
      odes::solve(pendulum.problem(3, std::acos(0.0), 1), odes::RadauIIA{}, {.fixed_step = 0.00999999});
  EXPECT_NEAR(s.y_final()[4], support::reference("pendulum_cartesian").at(1)[5], 0.01);
}

TEST(DaeScales, EquationsThatAreNonlinearInTheMultiplierStayOnTheirSolution) {
  for (const double w : {1.0, 2.0, 3.0}) {
    // x = cos wt, with v and lambda its derivatives.
    odes::Problem<double> problem{.y0 = {1, 0, -w * w}, .t_end = 10};
    problem.f = [w](double t, auto y, auto dy) {
      const double x = std::cos(w * t);
      dy[0] = y[1] + 0.3 * (std::pow(y[1], 3) + std::pow(w * std::sin(w * t), 3)) / (w * w);
      dy[1] = y[2] + 0.3 * (std::pow(y[2], 3) + std::pow(w * w * x, 3)) / std::pow(w, 4);
      dy[2] = y[0] - x;
    };
    problem.mass = odes::Mass<double>::diagonal({1, 1, 0});
    problem.index = {1, 2, 3};
    for (const int stages : {3, 5, 7}) {
      for (const double tolerance : {1e-3, 1e-4, 1e-6}) {
        const Solution s =
            odes::solve(problem, odes::RadauIIA{stages}, {.rtol = tolerance, .atol = tolerance});
        ASSERT_TRUE(s.ok()) << w << ' ' << stages << ' ' << tolerance << ": " << s.message();
        EXPECT_NEAR(s.y_final()[2] / (w * w), -std::cos(10 * w), 0.1);
      }
    }
  }
}
