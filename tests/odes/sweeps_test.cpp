// Seeded sweeps over ordinary inputs, on which no run may fail or be wrong.
#include <cmath>
#include <numbers>
#include <random>

#include <odes/models/double_pendulum.hpp>
#include <odes/models/robertson.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/nonstiff_problems.hpp"
#include "tests/support/stiff_problems.hpp"
#include "tests/support/table.hpp"

using Robertson = odes::models::Robertson<double>;

namespace {

/// Robertson's equations as a user would type them, with no shared terms.
Problem robertson(double t_end = 1e11) {
  Problem problem = Robertson{}.problem(Robertson::Form::ode, t_end);
  problem.f = [](double, In y, Out dy) {
    dy[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
    dy[1] = 0.04 * y[0] - 3e7 * y[1] * y[1] - 1e4 * y[1] * y[2];
    dy[2] = 3e7 * y[1] * y[1];
  };
  return problem;
}

double decades(std::mt19937_64& random, double low, double high) {
  return std::pow(10, low + (high - low) * static_cast<double>(random() >> 11) * 0x1p-53);
}

}  // namespace

TEST(StiffSet, AnyToleranceServesWithAndWithoutTheJacobian) {
  const std::vector<std::pair<std::string, Problem>> problems{
      {"robertson", robertson()},
      {"robertson", Robertson{}.problem(Robertson::Form::dae, 1e11)},
      {"hires", support::hires()},
      {"vdpol", support::van_der_pol()},
      {"transamp", support::amplifier()}};
  std::mt19937_64 random(10);
  for (const auto& [name, exact] : problems) {
    const std::vector<double> truth = support::reference(name).rows.back();
    Problem differenced = exact;
    differenced.jacobian = nullptr;
    for (int trial = 0; trial < (name == "robertson" ? 40 : 8); ++trial) {
      const double rtol = decades(random, -10, -3);
      const double atol = std::min(1e-6, rtol * decades(random, -4, 0));
      const odes::AnyMethod method = trial % 2 == 0 ? odes::AnyMethod{odes::RadauIIA{}} : odes::Automatic{};
      SCOPED_TRACE(testing::Message() << name << ' ' << trial << ' ' << rtol << ' ' << atol);
      const Options options{.rtol = rtol, .atol = atol, .max_steps = 20000, .save = false};
      const std::array runs{odes::solve(exact, method, options), odes::solve(differenced, method, options)};
      for (const Solution& s : runs) {
        EXPECT_TRUE(s.ok()) << s.message();
        EXPECT_GT(support::correct_digits(s.y_final(), In(truth).subspan(1), atol / rtol),
                  -std::log10(100 * rtol))
            << (&s - runs.data());
      }
      EXPECT_LT(runs[1].stats().accepted, 2 * runs[0].stats().accepted);
    }
  }
}

TEST(StiffSet, RobertsonNeedsNoJacobian) {
  Problem problem = robertson();
  problem.jacobian = nullptr;
  for (const auto& [rtol, atol] :
       {std::pair{1e-3, 1e-6}, {1e-6, 1e-6}, {1e-7, 1e-7}, {1e-8, 1e-8}, {1e-9, 1e-9}}) {
    const Solution s = odes::solve(problem, odes::RadauIIA{}, {.rtol = rtol, .atol = atol});
    EXPECT_NEAR(s.y_final()[0], 2.0833e-8, atol) << rtol;
    EXPECT_LT(s.stats().accepted, 300U);
  }
}

TEST(StiffSet, AnExplicitMethodNamesStiffnessEarlyUnlessItCanFinish) {
  for (const odes::AnyMethod method : {odes::AnyMethod{odes::DormandPrince5{}}, {odes::DormandPrince8{}}}) {
    const Solution s = odes::solve(robertson(), method, {.save = false});
    EXPECT_EQ(s.status(), Status::too_many_steps);
    EXPECT_EQ(s.remedy(), odes::Remedy::stiff_method);
    EXPECT_EQ(s.message(), s.cause() + "; " + s.advice());
    EXPECT_THAT(s.cause(), testing::HasSubstr("stiff"));
    EXPECT_LT(s.stats().f_calls, 200000U);
    EXPECT_NEAR(odes::solve(robertson(40), method, {.save = false}).y_final()[0], 0.7158270687, 1e-7);
    EXPECT_EQ(odes::solve(robertson(), method, {.max_steps = 20000, .save = false}).stats().accepted, 20000U);
  }
}

TEST(Automatic, IsExplicitUntilStiffnessAppearsAndAfterItEnds) {
  EXPECT_EQ(odes::solve(support::arenstorf(), odes::Automatic{}).stats().jacobians, 0U);
  EXPECT_EQ(odes::solve(support::pleiades(), odes::Automatic{}).stats().jacobians, 0U);
  const auto slope = [](double t, double y) {
    return -1e6 * std::exp(-(t - 10) * (t - 10)) * (y - std::cos(t)) - std::sin(t);
  };
  Integrator run(scalar(slope, 1, 100), odes::Automatic{});
  ASSERT_TRUE(run.advance_to(5));
  EXPECT_EQ(run.stats().factorizations, 0U);
  ASSERT_TRUE(run.advance_to(60));
  const odes::Stats after = run.stats();
  EXPECT_LT(after.accepted, 300U);
  ASSERT_TRUE(run.advance_to(100));
  EXPECT_EQ(run.stats().factorizations, after.factorizations);
  EXPECT_NEAR(run.y()[0], std::cos(100), 1e-6);
}

TEST(Pendulums, RowsAndEventsChangeNoRun) {
  std::mt19937_64 random(11);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const odes::models::DoublePendulum<double> model{.l1 = decades(random, -2.5, 1),
                                                     .l2 = decades(random, -2, 1),
                                                     .m1 = decades(random, -1.5, 1),
                                                     .m2 = decades(random, -1, 1)};
    const std::array y0{decades(random, -1, 0.5), -decades(random, -1, 0.5), decades(random, -1, 0.5), 0.0};
    const double step = 0.1 * std::sqrt(std::min(model.l1, model.l2) / model.g);
    const Problem problem = model.canonical_problem(y0, 100 * step);
    const double momentum = (model.m1 + model.m2) * std::pow(model.l1 + model.l2, 1.5) * std::sqrt(model.g);
    const odes::GaussLegendre gauss{.subdivide = true};
    Options options{
        .rtol = 2e-16, .atol = {2e-16, 2e-16, 2e-16 * momentum, 2e-16 * momentum}, .fixed_step = step};
    const Solution plain = odes::solve(problem, gauss, options);
    options.save_interval = 0.37 * step;
    options.events = {{.g = [](double, In z) { return std::sin(z[0] / 2); }}};
    const Solution with_rows = odes::solve(problem, gauss, options);
    ASSERT_TRUE(plain.ok()) << plain.message();
    ASSERT_TRUE(with_rows.ok()) << with_rows.message();
    EXPECT_EQ(with_rows.y_final()[1], plain.y_final()[1]);
    const double scale =
        (model.m1 + model.m2) * (model.l1 + model.l2) * (model.g + 10 * (model.l1 + model.l2));
    for (std::size_t k = 0; k < with_rows.size(); ++k) {
      ASSERT_NEAR(model.canonical_energy(model.state(with_rows.y_reduced(k))), model.energy(y0),
                  1e-11 * scale);
    }
  }
}
