// `pendula double-pendulum`: are its numbers right, and is its horizon honest?
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

using support::Table;

namespace {

struct Simulation {
  nlohmann::json summary;
  Table rows;
};

Simulation simulate(const std::string& options, const std::string& environment = "") {
  const support::Sandbox box;
  const auto outcome = box.shell(environment + " \"$PENDULA\" double-pendulum --no-plot --json " + options);
  if (outcome.exit_code != 0) throw std::runtime_error(outcome.err);
  return {nlohmann::json::parse(outcome.out), Table(box.path("figures/trajectory.csv"))};
}

struct Case {
  std::string reference;
  std::string options;
  std::string t_end;  // up to which double precision keeps 1e-9
};
const std::array<Case, 2> reference_cases{
    {{"double_pendulum_default", "", "10"}, {"double_pendulum_chaotic", "--l1 1 --y0 2,2.5,0,0", "5"}}};

void expect_rows(const Table& rows, const Table& truth, double tolerance) {
  int compared = 0;
  for (const auto& expected : truth.rows) {
    if (expected[0] > rows.rows.back()[0]) break;
    for (std::size_t i = 1; i <= 4; ++i)
      EXPECT_NEAR(rows.at(expected[0])[i], expected[i], tolerance) << expected[0];
    ++compared;
  }
  EXPECT_GT(compared, 1);
}

/// The closed-form equations under plain RK4 in long double, with each step checked against two halves.
class Oracle {
 public:
  using State = std::array<long double, 4>;

  Oracle(const std::array<double, 4>& l1_l2_m1_m2, const std::array<double, 4>& y0,
         const std::array<double, 4>& range)
      : p_(l1_l2_m1_m2), y_{y0[0], y0[1], y0[2], y0[3]}, range_(range) {}

  const State& advance_to(long double t) {
    while (t_ < t) {
      const long double h = std::min(h_, t - t_);
      const State whole = step(y_, h);
      const State halves = step(step(y_, h / 2), h / 2);
      long double error = 0;
      for (std::size_t i = 0; i < 4; ++i) error = std::max(error, std::abs(halves[i] - whole[i]) / range_[i]);
      h_ *= error > 1e-14 ? 0.7L : h < h_ ? 1 : 1.05L;
      if (error > 1e-14) continue;
      for (std::size_t i = 0; i < 4; ++i) y_[i] = halves[i] + (halves[i] - whole[i]) / 15;
      t_ += h;
    }
    return y_;
  }

 private:
  [[nodiscard]] State slope(const State& y) const {
    const long double l1 = p_[0], l2 = p_[1], m1 = p_[2], m2 = p_[3], g = 9.80665L;
    const long double s = std::sin(y[0] - y[1]), c = std::cos(y[0] - y[1]);
    const long double a = -m2 * l2 * y[3] * y[3] * s - (m1 + m2) * g * std::sin(y[0]);
    const long double b = l1 * y[2] * y[2] * s - g * std::sin(y[1]);
    const long double det = m1 + m2 * s * s;
    return {y[2], y[3], (a - m2 * c * b) / (l1 * det), ((m1 + m2) * b - c * a) / (l2 * det)};
  }

  [[nodiscard]] State step(const State& y, long double h) const {
    const auto moved = [](const State& from, long double by, const State& k) {
      return State{from[0] + by * k[0], from[1] + by * k[1], from[2] + by * k[2], from[3] + by * k[3]};
    };
    const State k1 = slope(y), k2 = slope(moved(y, h / 2, k1)), k3 = slope(moved(y, h / 2, k2));
    return moved(y, h / 6, moved(moved(moved(k1, 2, k2), 2, k3), 1, slope(moved(y, h, k3))));
  }

  std::array<double, 4> p_;
  State y_;
  std::array<double, 4> range_;
  long double t_ = 0;
  long double h_ = 1e-6;
};

}  // namespace

TEST(DoublePendulumCommand, FollowsTheReferencesOnEveryInstructionSet) {
  for (const Case& c : reference_cases) {
    for (const char* const isa : {"", "PENDULA_ISA=avx2", "PENDULA_ISA=baseline"}) {
      expect_rows(simulate(c.options + " --sample 1 --t-end " + c.t_end, isa).rows,
                  support::reference(c.reference), 1e-9);
    }
    expect_rows(simulate(c.options + " --method rk4 --step 0.001 --sample 1 --t-end " + c.t_end).rows,
                support::reference(c.reference + "_rk4"), 1e-9);
  }
}

TEST(DoublePendulumCommand, GivesExactlyTheRowsAskedFor) {
  const Simulation run = simulate("--at 0,0.123,7");
  EXPECT_EQ(run.rows.header, "t,theta1,theta2,omega1,omega2,x2,y2,energy");
  ASSERT_EQ(run.rows.rows.size(), 3U);
  EXPECT_THAT(run.rows.rows[0],
              testing::Pointwise(testing::DoubleNear(2e-14),
                                 std::vector<double>{0, 1, 1, 2, 2, 3 * std::sin(1), -3 * std::cos(1),
                                                     -0.4927780392089618}));
  EXPECT_EQ(run.rows.rows[1][0], 0.123);
  EXPECT_EQ(run.summary["t_final"], 7);
  EXPECT_EQ(run.summary["status"], "success");
}

TEST(DoublePendulumCommand, PicksAStepThatSuitsTheProblem) {
  struct Hard {
    std::array<double, 4> l1_l2_m1_m2;
    std::array<double, 4> y0;
    double t_end;
  };
  for (const Hard& hard : std::vector<Hard>{{{2, 1, 1, 1}, {1, 1, 200, -150}, 0.03},
                                            {{2, 1, 0.001, 1}, {1.5, 2.5, 0, 0}, 1.2},
                                            {{2, 1, 1, 0.001}, {2, 1, 0, 3}, 2},
                                            {{2, 1, 1, 1}, {1e-12, -2e-12, 0, 0}, 5},
                                            {{0.001, 1, 1, 1}, {1, 2, 0, 0}, 0.3},
                                            {{1, 0.0001, 1, 1}, {1, 2, 0, 0}, 0.05},
                                            {{3000, 5000, 1, 1}, {2, 1, 0, 0}, 100}}) {
    const auto& [p, y0, t_end] = hard;
    std::ostringstream options;
    options << "--l1 " << p[0] << " --l2 " << p[1] << " --m1 " << p[2] << " --m2 " << p[3] << " --y0 "
            << y0[0] << ',' << y0[1] << ',' << y0[2] << ',' << y0[3] << " --t-end " << t_end << " --sample "
            << t_end / 97;
    SCOPED_TRACE(options.str());
    const Table table = simulate(options.str()).rows;
    std::array<double, 4> range{};
    for (const auto& row : table.rows) {
      for (std::size_t i = 0; i < 4; ++i) range[i] = std::max(range[i], std::abs(row[i + 1] - y0[i]));
    }
    Oracle oracle(p, y0, range);
    for (const auto& row : table.rows) {
      const Oracle::State& truth = oracle.advance_to(row[0]);
      for (std::size_t i = 0; i < 4; ++i)
        ASSERT_NEAR(row[i + 1], static_cast<double>(truth[i]), 1e-9 * range[i]);
    }
  }
}

TEST(DoublePendulumCommand, KeepsTheEnergyToRounding) {
  for (const char* const isa : {"", "PENDULA_ISA=baseline"}) {
    const Simulation run = simulate("--t-end 600", isa);
    double largest = 0;
    for (const auto& row : run.rows.rows) largest = std::max(largest, std::abs(row[7] - -0.4927780392089618));
    EXPECT_LE(largest, 1e-12);
    EXPECT_NEAR(run.summary["max_energy_error"].get<double>(), largest, 5e-14);
    EXPECT_EQ(run.summary["steps"], run.rows.rows.size() - 1);
  }
}

TEST(DoublePendulumCommand, ItsHorizonIsNeitherLateNorVeryEarly) {
  for (const Case& c : reference_cases) {
    const Table truth = simulate(c.options + " --digits 26 --t-end 42 --sample 0.04").rows;
    for (const char* const method :
         {"gauss", "rk4", "dopri5", "radau", "midpoint", "euler", "gauss --step 0.04", "taylor"}) {
      SCOPED_TRACE(c.reference + " " + method);
      const Simulation run = simulate(c.options + " --t-end 42 --sample 0.04 --method " + method);
      std::size_t k = 0;
      const auto error = [&](std::size_t i) {
        return std::abs(run.rows.rows.at(k)[i] - truth.rows.at(k)[i]);
      };
      while (std::max(error(1), error(2)) < 1e-3) ++k;
      EXPECT_LE(run.summary["horizon"].get<double>(), truth.rows[k][0]);
      EXPECT_GE(run.summary["horizon"].get<double>(), 0.6 * truth.rows[k - 1][0]);
    }
  }
  EXPECT_EQ(simulate("--y0 0.1,0.05,0,0 --at 600").summary["horizon"], 600);
  EXPECT_EQ(simulate("--y0 0,0,0,0 --at 60").summary["horizon"], 60);
}

TEST(DoublePendulumCommand, ItsHorizonIsNotLateWhereOneCompanionErrsAlike) {
  for (const auto& [pendulum, method] :
       {std::pair{"--m1 2.85 --m2 2.6 --l1 0.49 --l2 1.09 --y0=-2.48,-0.90,-1.32,-2.73", "taylor"},
        {"--m1 2.05 --m2 1.92 --l1 1.74 --l2 0.7 --y0=-2.51,2.91,2.36,0.47", "radau"}}) {
    const std::string options = std::string(pendulum) + " --t-end 30 --sample 0.013 ";
    const Table truth = simulate(options + "--digits 30").rows;
    const Simulation run = simulate(options + "--method " + method);
    EXPECT_GT(run.summary["horizon"], 15);
    for (std::size_t k = 0; truth.rows.at(k)[0] <= run.summary["horizon"].get<double>(); ++k) {
      for (const std::size_t i : {1U, 2U}) ASSERT_NEAR(run.rows.rows[k][i], truth.rows[k][i], 1e-3) << method;
    }
  }
}

TEST(DoublePendulumCommand, FindsTheDigitsThatMakeItTrue) {
  for (const Case& c : reference_cases) {
    const Simulation run = simulate(c.options + " --digits auto --t-end 60 --sample 1");
    EXPECT_EQ(run.summary["horizon"], 60);
    expect_rows(run.rows, support::reference(c.reference), 1e-6);
  }
  EXPECT_THAT(simulate("--digits auto --t-end 5").summary["method"].get<std::string>(),
              testing::Not(testing::HasSubstr("digits")));
  for (const auto& [options, cause] : {std::pair{"--t-end 6000 --budget 60", "past the budget"},
                                       {"--t-end 1e6", "past the limit"},
                                       {"--method rk4", "taylor"}}) {
    const auto refused =
        support::Sandbox().shell(std::string("\"$PENDULA\" double-pendulum --digits auto ") + options);
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, testing::HasSubstr(cause));
  }
}

TEST(DoublePendulumCommand, ItsHorizonCoversRowsBetweenSteps) {
  const Table truth = simulate("--t-end 2 --sample 0.005").rows;
  for (const char* const method : {"radau --rtol 1e-2", "radau --rtol 1e-3 --atol 1e-3", "dopri5 --rtol 1e-3",
                                   "dopri8 --rtol 1e-2", "heun --step 0.05"}) {
    const Simulation run = simulate(std::string("--t-end 2 --sample 0.005 --method ") + method);
    for (std::size_t k = 0; k < truth.rows.size() && truth.rows[k][0] <= run.summary["horizon"]; ++k) {
      for (const std::size_t i : {1U, 2U})
        ASSERT_NEAR(run.rows.rows[k][i], truth.rows[k][i], 1e-3) << method << k;
    }
  }
}

TEST(DoublePendulumCommand, TakesRangesFilesAndPi) {
  const auto times = [](const Table& table) {
    std::string text;
    for (const auto& cells : table.cells) text += cells[0] + " ";
    return text;
  };
  EXPECT_EQ(times(simulate("--at 0:0.1:0.4,1:2").rows), "0 0.1 0.2 0.3 0.4 1 2 ");
  EXPECT_EQ(times(simulate("--at 10:0.1:10.2").rows), "10 10.1 10.2 ");
  EXPECT_EQ(times(simulate("--at times.csv", R"(printf 't\r\n0.25\r\n1.5\r\n' >times.csv;)").rows),
            "0.25 1.5 ");

  const Simulation run = simulate("--y0 pi/2,-3*pi/4,0,0 --at 0:pi/8:pi/4 --digits 40");
  EXPECT_THAT(run.rows.cells[0][1], testing::StartsWith("1.57079632679489661923132169163975144209"));
  EXPECT_THAT(run.rows.cells[1][0], testing::StartsWith("0.39269908169872415480783042290993786052"));
  EXPECT_EQ(run.summary["parameters"]["y0"][1], -3 * M_PI / 4);
  EXPECT_EQ(run.summary["final"]["theta2"], run.rows.rows[2][2]);
}

TEST(DoublePendulumCommand, ShowsItsInputsUnrounded) {
  EXPECT_THAT(simulate("--y0 1.5707963267948966,0,0,0 --at 1").summary["description"].get<std::string>(),
              testing::HasSubstr("1.5707963267948966"));
}

TEST(DoublePendulumCommand, HigherPrecisionReadsAndWritesExactDecimals) {
  // Through a double, g alone would spoil the 17th digit.
  const std::string truth = support::reference("double_pendulum_default").cells[1][2];
  for (const char* const digits : {"30", "40", "80"}) {
    const Table table = simulate(std::string("--at 0.1,1 --digits ") + digits).rows;
    EXPECT_EQ(table.cells[0][0], "0.1");
    EXPECT_EQ(table.cells[1][2].substr(0, 24), truth.substr(0, 24));
    EXPECT_GE(table.cells[1][2].size(), std::stoul(digits));
  }
  const Table rk4 = simulate("--at 1 --digits 30 --method rk4").rows;
  EXPECT_EQ(rk4.cells[0][2].substr(0, 24),
            support::reference("double_pendulum_default_rk4").cells[0][2].substr(0, 24));
}

TEST(DoublePendulumCommand, FindsTheLyapunovExponent) {
  const auto exponent = [](const std::string& options) {
    return simulate(options + " --lyapunov --at 6000").summary["lyapunov"].get<double>();
  };
  EXPECT_NEAR(exponent(reference_cases[0].options), 0.75, 0.1);
  EXPECT_NEAR(exponent(reference_cases[1].options), 1.425, 0.125);
  EXPECT_NEAR(exponent("--y0 0.1,0.05,0,0"), 0, 0.002);
}

TEST(DoublePendulumCommand, APoincareSectionOfANormalModeIsOnePoint) {
  // With equal rods and masses the slow mode has theta2 = sqrt(2) theta1 and frequency^2 = (2 - sqrt(2)) g.
  const support::Sandbox box;
  ASSERT_EQ(
      box.shell("\"$PENDULA\" double-pendulum --l1 1 --y0 1e-6,1.41421356237e-6,0,0 --poincare --no-plot")
          .exit_code,
      0);
  const double frequency = std::sqrt((2 - std::sqrt(2)) * 9.80665);
  const Table section(box.path("figures/poincare.csv"));
  ASSERT_EQ(section.rows.size(), 23U);
  for (std::size_t k = 0; k < section.rows.size(); ++k) {
    EXPECT_NEAR(section.rows[k][0], (static_cast<double>(k) + 0.75) * 2 * M_PI / frequency, 1e-8);
    EXPECT_NEAR(section.rows[k][3], std::sqrt(2) * 1e-6 * frequency, 1e-15);
  }
}
