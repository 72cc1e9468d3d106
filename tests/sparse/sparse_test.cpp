#include <cmath>
#include <numbers>
#include <random>

#include <gmock/gmock.h>

#include <odes/equations.hpp>
#include <odes/odes.hpp>
#include <odes/sparse.hpp>

#include "tests/support/brusselator.hpp"
#include "tests/support/table.hpp"

namespace {

using Entries = std::vector<std::pair<std::size_t, std::size_t>>;
using testing::HasSubstr;

/// Linear finite elements for the heat equation on a ring, from a wave that decays at a known rate.
struct Ring {
  explicit Ring(std::size_t size) : n(size) {
    std::vector<odes::Mass<double>::Entry> mass;
    for (std::size_t i = 0; i < n; ++i) {
      problem.y0.push_back(std::cos(angle() * static_cast<double>(i)));
      mass.push_back({i, i, 4.0 / 6});
      for (const std::size_t j : {(i + 1) % n, (i + n - 1) % n}) {
        mass.push_back({i, j, 1.0 / 6});
        entries.emplace_back(i, j);
      }
    }
    problem.mass = odes::Mass<double>::sparse(n, mass);
    problem.f = [size](double, auto y, auto dy) {
      for (std::size_t i = 0; i < size; ++i) dy[i] = y[(i + 1) % size] - 2 * y[i] + y[(i + size - 1) % size];
    };
    problem.t_end = (4 + 2 * std::cos(angle())) / 6 / (2 - 2 * std::cos(angle()));  // one decay time
  }

  [[nodiscard]] double angle() const { return 2 * std::numbers::pi / static_cast<double>(n); }

  std::size_t n;
  odes::Problem<double> problem;
  Entries entries;
};

odes::Solution<double> solve_sparse(odes::Problem<double> problem, const Entries& entries,
                                    const odes::AnyMethod& method = odes::RadauIIA{}) {
  odes::use_sparse(problem, entries);
  return odes::solve(problem, method, {.rtol = 1e-9, .atol = 1e-9, .save = false});
}

}  // namespace

TEST(Sparse, TheBrusselatorMatchesAnExplicitReference) {
  const support::Brusselator grid{8};
  for (const odes::AnyMethod& method :
       {odes::AnyMethod(odes::RadauIIA{}), odes::AnyMethod(odes::RadauIIA{.stages = 3}),
        odes::AnyMethod(odes::Automatic{})}) {
    const auto s = solve_sparse(grid.problem(), grid.pattern(), method);
    ASSERT_TRUE(s.ok()) << s.message();
    EXPECT_NEAR(s.y_final()[grid.at(1, 1)], 0.63826578, 1e-7);  // SciPy's DOP853 at 1e-11
  }
}

TEST(Sparse, ALargeRingWithAMassMatrixDecaysAtItsRate) {
  const Ring ring(10000);
  const auto s = solve_sparse(ring.problem, ring.entries);
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(s.y_final()[0], std::exp(-1), 1e-7);
  EXPECT_LT(s.stats().f_calls, 2000U);  // a single dense Jacobian would take 10000
}

TEST(Sparse, AModelOfIndexThreeMatchesItsReference) {
  const odes::Equations model = odes::Equations::parse(
      "x'' = -l*x; y'' = -l*y - 9.80665; x^2 + y^2 = 1; x(0) = 1; x'(0) = 0; y(0) = 0; y'(0) = 0; l(0) = 3; "
      "t_end = 2");
  const auto s = solve_sparse(model.problem<double>(), *model.jacobian_pattern());
  ASSERT_TRUE(s.ok()) << s.message();
  EXPECT_NEAR(s.y_final()[0], support::reference("pendulum_cartesian").at(2)[1], 1e-7);
}

TEST(Sparse, AMissingOrOutlyingEntryIsRefused) {
  Ring ring(31);
  Entries one_sided;
  for (std::size_t i = 0; i < ring.n; ++i) one_sided.emplace_back(i, (i + 3) % ring.n);
  const auto by_differences = solve_sparse(ring.problem, one_sided);
  EXPECT_EQ(by_differences.status(), odes::Status::invalid_input);
  EXPECT_THAT(by_differences.message(), HasSubstr("pattern"));

  ring.problem.jacobian = [](double, auto, auto J) { J(0, 5) = 1; };
  EXPECT_EQ(solve_sparse(ring.problem, ring.entries).status(), odes::Status::invalid_input);
  EXPECT_THAT(solve_sparse(ring.problem, {{0, 31}}).message(), HasSubstr("outside"));
}

TEST(Sparse, ColumnsOfAGroupShareNoRow) {
  constexpr std::size_t n = 200;
  std::mt19937 random(17);
  Entries entries(5 * n);
  for (auto& entry : entries) entry = {random() % n, random() % n};
  const odes::detail::Pattern pattern(n, entries);
  const odes::detail::Pattern groups = pattern.independent_columns();
  EXPECT_EQ(groups.rows().size(), n);
  EXPECT_LT(groups.columns(), n / 5);
  for (std::size_t group = 0; group < groups.columns(); ++group) {
    std::vector<int> uses(n);
    for (const std::size_t j : groups.rows_of(group)) {
      for (const std::size_t i : pattern.rows_of(j)) EXPECT_EQ(++uses[i], 1);
    }
  }
}

TEST(Sparse, AnOldJacobianDoesNotHoldTheStepDown) {
  // An algebraic equation converges no faster in a shorter step, so only a new Jacobian helps it.
  for (const double a : {0.1, 0.2, 0.5}) {
    odes::Problem<double> problem{.y0 = {1, 1}, .t_end = 10, .mass = odes::Mass<double>::diagonal({1, 0})};
    problem.f = [a](double t, auto y, auto dy) {
      const double c = std::cos(5 * t);
      dy[0] = -y[0];
      dy[1] = y[1] + a * y[1] * y[1] * y[1] - c - a * c * c * c;
    };
    odes::use_sparse(problem, {});
    for (const double tolerance : {1e-3, 1e-10, 1e-12, 1e-13}) {
      const auto s = odes::solve(problem, odes::RadauIIA{.stages = 7},
                                 {.rtol = tolerance, .atol = tolerance, .max_steps = 2000});
      ASSERT_TRUE(s.ok()) << a << ' ' << tolerance << ": " << s.message();
      EXPECT_NEAR(s.y_final()[1], std::cos(50), 10 * tolerance);
    }
  }
}
