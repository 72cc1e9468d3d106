// `pendula verify`, on tables from a student's kind of program: the accelerations in closed form, and RK4.
#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <valarray>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

using testing::HasSubstr;

namespace {

using Values = std::valarray<double>;

/// The default pendulum, with room for mistakes.
struct Student {
  [[nodiscard]] Values f(const Values& y) const {
    const double s = std::sin(y[0] - y[1]);
    const double c = std::cos(y[0] - y[1]);
    const double first = -s * (squares ? y[3] * y[3] : y[3]) - 2 * g * std::sin(y[0]);
    const double second = sign * 2 * s * y[2] * y[2] - g * std::sin(y[1]);
    return {y[2], y[3], (first - c * second) / (2 * (2 - c * c)), (2 * second - c * first) / (2 - c * c)};
  }

  /// A row for every `every` steps.
  [[nodiscard]] std::string table(double t_end, double h, int every) const {
    std::string text;
    Values y = start;
    for (int k = 0; k * h <= t_end; ++k) {
      if (k % every == 0) text += fmt::format("{},{}\n", k * h, fmt::join(shown(y), ","));
      const Values k1 = f(y);
      const Values k2 = f(y + h / 2 * k1);
      const Values k3 = f(y + h / 2 * k2);
      y += h / 6 * (k1 + 2.0 * k2 + 2.0 * k3 + f(y + h * k3));
    }
    return text;
  }

  double g = 9.80665;
  bool squares = true;
  double sign = 1;
  Values start{1, 1, 2, 2};
  std::function<Values(Values)> shown = [](Values y) { return y; };
};

struct Verified {
  explicit Verified(const std::string& table, const std::string& options = "--no-plot") {
    box.write("mine.csv", table);
    outcome = box.shell("\"$PENDULA\" verify mine.csv --json " + options);
    if (outcome.exit_code < 2) summary = nlohmann::json::parse(outcome.out);
  }

  [[nodiscard]] std::string verdict() const {
    return summary.is_object() ? summary.value("verdict", "") : outcome.err;
  }

  support::Sandbox box;
  support::Outcome outcome{};
  nlohmann::json summary;
};

}  // namespace

TEST(Verify, TheReferenceIsTheTrueOrbitBeyondDoublePrecision) {
  const support::Table reference = support::reference("double_pendulum_default");
  std::string table = reference.header + "\n";
  for (std::size_t k = 0; reference.rows[k][0] <= 45; ++k)
    table += fmt::format("{}\n", fmt::join(reference.cells[k], ","));
  const Verified run(table);
  EXPECT_EQ(run.verdict(), "true_orbit");
  EXPECT_EQ(run.outcome.exit_code, 0);
  EXPECT_TRUE(run.summary.at("departs_at").is_null());
}

TEST(Verify, ReadsMillisecondsUnderTheirHeading) {
  const support::Table reference = support::reference("double_pendulum_default");
  std::string table = "t (ms),theta1,theta2,omega1,omega2\n";
  for (std::size_t k = 0; reference.rows[k][0] <= 5; ++k)
    table += fmt::format("{},{}\n", 1000 * reference.rows[k][0],
                         fmt::join(&reference.rows[k][1], &reference.rows[k][1] + 4, ","));
  EXPECT_EQ(Verified(table).verdict(), "true_orbit");
}

TEST(Verify, ACrudeSolverDriftsWhereItLeavesTheReference) {
  const Verified run(Student{}.table(20, 0.02, 5), "");
  EXPECT_EQ(run.verdict(), "drifted");
  EXPECT_EQ(run.outcome.exit_code, 0);
  EXPECT_THAT(run.summary.at("message").get<std::string>(), HasSubstr("RK4 with h = 0.02"));
  EXPECT_TRUE(exists(run.box.path("figures/verify.png")));

  // The reference has whole seconds only.
  const support::Table mine(run.box.path("mine.csv"));
  const support::Table reference = support::reference("double_pendulum_default");
  const auto error_at = [&](std::size_t second) {
    const std::vector<double>& row = mine.rows.at(10 * second - 1);  // the first was taken for a header
    return std::max(std::abs(row[1] - reference.rows[second][1]),
                    std::abs(row[2] - reference.rows[second][2]));
  };
  const auto before = static_cast<std::size_t>(std::ceil(run.summary.at("departs_at").get<double>()) - 1);
  EXPECT_LT(error_at(before), 1e-3);
  EXPECT_GT(error_at(before + 6), 1e-3);
}

TEST(Verify, FindsWrongEquations) {
  for (const Student& student : {Student{.squares = false}, Student{.sign = -1}}) {
    const Verified run(student.table(3, 0.002, 10));
    EXPECT_EQ(run.verdict(), "wrong_equations");
    EXPECT_EQ(run.outcome.exit_code, 1);
  }
}

TEST(Verify, NamesTheValueThatExplainsTheRows) {
  const Verified run(Student{.g = 9.81}.table(10, 0.005, 10));
  EXPECT_EQ(run.verdict(), "wrong_equations");
  EXPECT_EQ(run.summary.at("parameter"), "g");
  EXPECT_EQ(run.summary.at("value"), 9.81);
}

TEST(Verify, FindsAWrongStart) {
  const Verified run(Student{.start = {1, 2, 1, 2}}.table(2, 0.005, 10));
  EXPECT_EQ(run.verdict(), "wrong_start");
  EXPECT_EQ(run.summary.at("departs_at"), 0);
  EXPECT_EQ(run.outcome.exit_code, 1);
}

TEST(Verify, QuotesTheFirstRowOfDegreesThatWereUsedAsRadians) {
  const Verified run(Student{.start = {30, 5, 0, 0}}.table(2, 0.005, 10), "--no-plot --y0 pi/6,pi/36,0,0");
  ASSERT_EQ(run.verdict(), "wrong_start");
  EXPECT_THAT(run.summary.at("message").get<std::string>(),
              testing::AllOf(HasSubstr("first row has theta1 = 30, theta2 = 5,"), HasSubstr("in degrees")));
  const Verified other(Student{.start = {30, 6, 0, 0}}.table(2, 0.005, 10), "--no-plot --y0 pi/6,pi/36,0,0");
  EXPECT_THAT(other.summary.at("message").get<std::string>(), testing::Not(HasSubstr("in degrees")));
}

TEST(Verify, NoticesDegreesWrappedAnglesAndNamedColumns) {
  const auto in_degrees = [](const Values& y) { return Values(y * (180 / std::numbers::pi)); };
  const auto wrapped = [](Values y) {
    for (const std::size_t i : {0U, 1U})
      y[i] -= 2 * std::numbers::pi * std::floor(y[i] / (2 * std::numbers::pi));
    return y;
  };
  const auto shuffled = [](const Values& y) { return Values{y[0], y[2], y[1], y[3]}; };
  const Verified degrees(Student{.shown = in_degrees}.table(5, 0.002, 25));
  EXPECT_EQ(degrees.verdict(), "true_orbit");
  EXPECT_THAT(degrees.outcome.err, HasSubstr("degrees"));
  EXPECT_EQ(Verified(Student{.shown = wrapped}.table(5, 0.002, 25)).verdict(), "true_orbit");
  EXPECT_EQ(Verified("# time,th1,w1,th2,w2\n" + Student{.shown = shuffled}.table(5, 0.002, 25)).verdict(),
            "true_orbit");
}

TEST(Verify, SaysWhenTheRowsAreTooCoarse) {
  const Verified run(Student{}.table(60, 0.0123, 1600));
  EXPECT_EQ(run.verdict(), "drifted");
  EXPECT_EQ(run.summary.at("conclusive"), false);
}

TEST(Verify, TakesAModel) {
  std::string table;
  for (int k = 0; k <= 100; ++k)
    table += fmt::format("{} {} {}\n", k / 10.0, std::cos(k / 5.0), -2 * std::sin(k / 5.0));
  const std::string model = "--no-plot --model <(echo \"x'' = -k*x; k = 4; x(0) = 1; x'(0) = 0\")";
  EXPECT_EQ(Verified(table, model).verdict(), "true_orbit");
  const Verified stiffer(table, model + " --set k=5");
  EXPECT_EQ(stiffer.verdict(), "wrong_equations");
  EXPECT_EQ(stiffer.summary.at("value"), 4);
}

TEST(Verify, ReadsWhatProgramsSave) {
  struct Saved {
    std::string header;
    std::function<Values(Values)> shown;
    std::string note;
  };
  // p = M omega, with M = [8, 2 cos d; 2 cos d, 1] for the default pendulum.
  const auto momenta = [](Values y) {
    const double c = 2 * std::cos(y[0] - y[1]);
    return Values{y[0], y[1], 8 * y[2] + c * y[3], c * y[2] + y[3]};
  };
  const auto positions = [](Values y) {
    const double x = 2 * std::sin(y[0]), height = -2 * std::cos(y[0]);
    return Values{x, height, x + std::sin(y[1]), height - std::cos(y[1])};
  };
  for (const Saved& saved : std::vector<Saved>{{"",
                                                [](Values y) {
                                                  return Values{y[0], y[2], y[1], y[3]};
                                                },
                                                "4 as theta2"},
                                               {"", momenta, "momentum"},
                                               {"t,theta1,theta2,p1,p2\n", momenta, "momentum"},
                                               {"",
                                                [](Values y) {
                                                  return Values{y[0], y[1] - y[0], y[2], y[3] - y[2]};
                                                },
                                                "relative"},
                                               {"", positions, "as y2"},
                                               {"t,x1,y1,x2,y2\n",
                                                [&](const Values& y) {
                                                  return Values(positions(y) * Values{1, -1, 1, -1});
                                                },
                                                "y points down"},
                                               {"",
                                                [](Values y) {
                                                  return Values{y[0], y[1]};
                                                },
                                                "no rates"}}) {
    SCOPED_TRACE(saved.header + saved.note);
    const auto verified = [&](Student student) {
      student.shown = saved.shown;
      return Verified(saved.header + student.table(3, 0.002, 5)).verdict();
    };
    const Verified right(saved.header + Student{.shown = saved.shown}.table(3, 0.002, 5));
    EXPECT_EQ(right.verdict(), "true_orbit");
    EXPECT_THAT(right.outcome.err, HasSubstr(saved.note));
    EXPECT_EQ(verified({.sign = -1}), "wrong_equations");
    EXPECT_EQ(verified({.start = {1, 1, 2, 3}}), "wrong_start");
  }
}

TEST(Verify, AsksWhenItCannotTellWhatTheColumnsAre) {
  const Verified run(Student{.shown = [](const Values& y) { return Values(y * y); }}.table(3, 0.002, 5));
  EXPECT_EQ(run.outcome.exit_code, 2);
  EXPECT_THAT(run.outcome.err, HasSubstr("--columns"));
  EXPECT_EQ(run.outcome.out, "");
}

TEST(Verify, TakesTheStartFromTheFirstRow) {
  const std::string options = "--no-plot --from-first-row";
  EXPECT_EQ(Verified(Student{.start = {2, 0.5, 0, 0}}.table(3, 0.002, 10), options).verdict(), "true_orbit");
  EXPECT_EQ(Verified(Student{.g = 9.81, .start = {2, 0.5, 0, 0}}.table(3, 0.002, 10), options).verdict(),
            "wrong_equations");
}

TEST(Verify, GivesTheSameVerdictInAnyUnitsAndFromAnyTime) {
  for (const double size : {1e-12, 1.0, 1e9}) {
    for (const double t0 : {-3, 2}) {
      const auto verdict = [&](double amplitude, double decay) {
        std::string table = "t,x,x'\n";
        for (int k = 0; k <= 200; ++k) {
          const double s = k / 20.0, a = size * amplitude * std::exp(-decay * s);
          table += fmt::format("{},{},{}\n", t0 + s, a * (std::cos(2 * s) + decay / 2 * std::sin(2 * s)),
                               -a * (2 + decay * decay / 2) * std::sin(2 * s));
        }
        return Verified(table,
                        fmt::format("--no-plot --model <(echo \"x'' = -4*x; x({0}) = {1}; x'({0}) = 0\")", t0,
                                    size))
            .verdict();
      };
      SCOPED_TRACE(fmt::format("size {} from {}", size, t0));
      EXPECT_EQ(verdict(1, 0), "true_orbit");
      EXPECT_EQ(verdict(1.1, 0), "wrong_start");
      EXPECT_EQ(verdict(1, 0.2), "wrong_equations");
    }
  }
}

TEST(Verify, DoesNotTakeASolversErrorForAParameter) {
  const Verified run(support::read_file(PENDULA_SOURCE_DIR "/tests/data/trajectories/small_oscillator.csv"),
                     "--no-plot --model <(echo \"w = 3; x'' = -w^2*x; x(0) = 1e-4; x'(0) = 0\")");
  EXPECT_EQ(run.verdict(), "drifted");
  EXPECT_TRUE(run.summary.at("parameter").is_null());
}

TEST(Verify, RefusesATableThatLacksAColumn) {
  const Verified run("0,1,1\n1,2,2\n");
  EXPECT_EQ(run.outcome.exit_code, 2);
  EXPECT_THAT(run.outcome.err, HasSubstr("omega1"));
}

TEST(VerifyTable, FindsItsColumnsByNameBesideText) {
  const support::Sandbox box;
  box.write("m.ode", "x' = 1; y' = 2; x(0) = 0; y(0) = 0");
  box.write("t.csv",
            "who,t,phase,y,x\nme,0,start,0,0\nme,1,on,2,1\nme,2,on,4,2\nme,3,end,6,3\nTotal,6,,12,6\n");
  for (const std::string columns : {"", "--columns t,y,x", "--columns who,t,phase,y,x"}) {
    const auto outcome = box.shell("\"$PENDULA\" verify t.csv --model m.ode --no-plot --json " + columns);
    EXPECT_THAT(outcome.out, HasSubstr("true_orbit")) << columns << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("column 3, which holds text"));
  }
}
