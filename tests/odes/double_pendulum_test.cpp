#include <array>
#include <cmath>
#include <random>

#include <odes/models/double_pendulum.hpp>

#include "tests/odes/every_method.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/table.hpp"

using Model = odes::models::DoublePendulum<double>;
using State = Model::State;
using testing::DoubleNear;
using testing::Pointwise;

namespace {

// The second pivots in some positions and not in others.
const std::array models{Model{}, Model{.g = 3, .l1 = 1, .l2 = 5, .m1 = 0.7, .m2 = 1.3}};

std::vector<State> random_states(double largest_angle) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> unit(-1, 1);
  std::vector<State> states(67);  // not a whole number of SIMD registers
  for (State& y : states)
    y = {largest_angle * unit(random), largest_angle * unit(random), 3 * unit(random), 3 * unit(random)};
  return states;
}

/// Cramer's rule, which the product never uses.
State closed_form(const Model& p, const State& y) {
  const double s = std::sin(y[0] - y[1]);
  const double m11 = (p.m1 + p.m2) * p.l1 * p.l1;
  const double m12 = p.m2 * p.l1 * p.l2 * std::cos(y[0] - y[1]);
  const double m22 = p.m2 * p.l2 * p.l2;
  const double f1 = -p.m2 * p.l1 * p.l2 * y[3] * y[3] * s - (p.m1 + p.m2) * p.g * p.l1 * std::sin(y[0]);
  const double f2 = p.m2 * p.l1 * p.l2 * y[2] * y[2] * s - p.m2 * p.g * p.l2 * std::sin(y[1]);
  const double det = m11 * m22 - m12 * m12;
  return {y[2], y[3], (m22 * f1 - m12 * f2) / det, (m11 * f2 - m12 * f1) / det};
}

}  // namespace

TEST(DoublePendulum, MatchesKnownValues) {
  EXPECT_THAT(Model{}.derivative({1, 0.5, 2, -3}),
              Pointwise(DoubleNear(1e-13), State{2, -3, -8.154957816268797, 13.44714339569890}));
  EXPECT_NEAR(Model{}.energy({1, 1, 2, 2}), -0.4927780392089618, 2e-14);
}

TEST(DoublePendulum, AllFormsAgreeWithTheClosedForm) {
  for (const Model& model : models) {
    for (State y : random_states(4)) {
      if (y[2] > 2) y[0] = 0;  // where sinc is 0 / 0
      const State slope = closed_form(model, y);
      EXPECT_THAT(model.derivative(y), Pointwise(DoubleNear(1e-12), slope));

      const auto A = model.system_matrix(y);
      const State z = model.to_canonical(y);
      const State dz = model.canonical_derivative(z);
      State ahead{};
      State behind{};
      for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(A(i, 0) * y[0] + A(i, 1) * y[1] + A(i, 2) * y[2] + A(i, 3) * y[3], slope[i], 1e-12);
        ahead[i] = y[i] + 1e-6 * slope[i];
        behind[i] = y[i] - 1e-6 * slope[i];
      }
      for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(dz[i], (model.to_canonical(ahead)[i] - model.to_canonical(behind)[i]) / 2e-6, 1e-6);
      }
      EXPECT_THAT(model.from_canonical(z), Pointwise(DoubleNear(1e-13), y));
      EXPECT_NEAR(model.canonical_energy(z), model.energy(y), 1e-12);
    }
  }
}

TEST(DoublePendulum, LanesAgreeWithSingleStates) {
  for (const Model& model : models) {
    for (const double largest_angle : {1e-9, 4.0, 9e4, 1e12}) {
      const std::vector<State> states = random_states(largest_angle);
      const std::size_t count = states.size();
      std::vector<double> z(4 * count);
      std::vector<double> dz(4 * count);
      std::vector<double> energies(count);
      for (std::size_t k = 0; k < z.size(); ++k) z[k] = states[k % count][k / count];
      model.canonical_problem({}, 1).f_batch(std::vector<double>(count), z, dz);
      model.canonical_energies(z, energies);
      for (std::size_t k = 0; k < count; ++k) {
        const State expected = model.canonical_derivative(states[k]);
        for (std::size_t i = 0; i < 4; ++i) {
          EXPECT_NEAR(dz[i * count + k], expected[i], 1e-13 * (i < 2 ? 1 : std::min(1.0, largest_angle)));
        }
        EXPECT_NEAR(energies[k], model.canonical_energy(states[k]), 1e-13);
      }
    }
  }
}

TEST(DoublePendulum, AFlagBecomesAFailure) {
  const Model singular{.m1 = 0};
  const Options options{.fixed_step = 0.01};
  EXPECT_EQ(odes::solve(singular.problem({0, 0, 1, 1}, 1), odes::RK4{}, options).status(),
            Status::non_finite);
  EXPECT_EQ(odes::solve(singular.canonical_problem({0, 0, 1, 1}, 1), odes::GaussLegendre{}, options).status(),
            Status::non_finite);
}

TEST(DoublePendulum, GaussFollowsTheReferenceOrbit) {
  const Model model;
  const Solution s = odes::solve(model.canonical_problem({1, 1, 2, 2}, 10), odes::GaussLegendre{},
                                 {.fixed_step = 0.016, .save_interval = 1});
  const support::Table truth = support::reference("double_pendulum_default");
  for (std::size_t k = 0; k <= 10; ++k) {
    EXPECT_THAT(model.from_canonical(Model::state(s.y(k))),
                Pointwise(DoubleNear(1e-10), Model::state(std::span(truth.rows[k]).subspan(1))));
  }
}

FOR_SOLVERS(StepLoop, all_solvers());

TEST_P(StepLoop, DoesNotAllocate) {
  const auto allocations = [](double t_end) {
    const Problem problem = Model{}.canonical_problem({1, 1, 2, 2}, t_end);
    const std::size_t before = support::allocation_count();
    const bool ok =
        GetParam()(problem, {.save_interval = 0.013, .save = false, .on_row = [](const auto&) {}}).ok();
    return ok ? support::allocation_count() - before : 0;
  };
  ASSERT_GT(allocations(1), 0U);  // which also computes the coefficients, once and for all
  EXPECT_EQ(allocations(1), allocations(9));
}
