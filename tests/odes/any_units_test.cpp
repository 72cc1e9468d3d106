// The same model in other units has the same digits and the same horizon; and what a horizon judges.
#include <cmath>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

namespace any_units_test {

using odes::Equations, odes::Simulation, odes::Status;
using testing::HasSubstr;

/// The rates of y0, y1 and so on; or for an algebraic variable "=" and its value.
struct Plain {
  std::vector<std::string> rates;
  std::vector<double> starts;
  double t_end;
};

class Random {
 public:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  std::string number(double low, double high) { return "(" + std::to_string(between(low, high)) + ")"; }
  std::string variable(std::size_t n) { return "y" + std::to_string(random_() % n); }

  /// Damped, so that it stays bounded. Half of its variables start at 0.
  Plain model(bool is_stiff, bool has_constraint) {
    const std::size_t n = 2 + random_() % 5;
    Plain made{{}, {}, between(1, 10)};
    for (std::size_t i = 0; i < n; ++i) {
      const std::string self = "y" + std::to_string(i), other = variable(n);
      const std::vector<std::string> terms{"sin(" + number(1, 5) + "*t)",
                                           "tanh(" + other + "*" + variable(n) + " + 0.3)",
                                           other + "/(1 + " + variable(n) + "^2)",
                                           "exp(-" + other + "^2)",
                                           "max(" + other + ", 0.1)",
                                           "cos(" + other + " - t)"};
      const std::string pull = number(0.2, 1) + "*" + terms[random_() % terms.size()] + " + " +
                               number(-1, 1) + "*" + terms[random_() % terms.size()];
      const std::string pace = is_stiff && i % 2 == 1 ? "10^" + number(3, 8) : number(0.5, 2);
      made.rates.push_back(odes::detail::words({pace, "*(", pull, " - 2*", self, ")"}));
      made.starts.push_back(random_() % 2 == 0 ? 0 : between(-1, 1));
    }
    if (has_constraint) {
      made.rates[0] += " + 0.3*y" + std::to_string(n);
      made.rates.emplace_back("=sin(y1) + y0/2");
      made.starts.push_back(0);
    }
    return made;
  }

  /// For the time, and then for each variable.
  std::vector<double> units(std::size_t n) {
    std::vector<double> all(n + 1);
    for (double& unit : all) unit = std::pow(10.0, between(-20, 20));
    return all;
  }

 private:
  std::mt19937 random_{2021};
};

Equations in_units(const Plain& model, const std::vector<double>& units) {
  std::ostringstream text;
  text.precision(17);
  text << "T = " << units[0] << "; t_end = T*" << model.t_end << "; output total = y0/L0 + y1/L1\n";
  for (std::size_t i = 0; i < model.rates.size(); ++i) {
    static const std::regex variable(R"(y(\d))"), time(R"(\bt\b)");
    const std::string rate =
        std::regex_replace(std::regex_replace(model.rates[i], variable, "(y$1/L$1)"), time, "(t/T)");
    text << "L" << i << " = " << units[i + 1] << "; y" << i << "(0) = L" << i << "*" << model.starts[i]
         << "; y" << i;
    if (rate[0] == '=') {
      text << " = L" << i << "*(" << rate.substr(1) << ")\n";
    } else {
      text << "' = L" << i << "/T*(" << rate << ")\n";
    }
  }
  return Equations::parse(text.str());
}

TEST(AnyUnits, RandomModelsKeepTheirDigitsAndTheirHorizon) {
  Random random;
  for (int k = 0; k < 240; ++k) {
    const Plain model = random.model(k % 3 == 1, k % 3 == 2);
    const std::size_t n = model.starts.size();
    // The reference has absolute tolerances, which suit variables of size 1.
    const auto truth = odes::solve(in_units(model, std::vector<double>(n + 1, 1)).problem<double>(),
                                   odes::RadauIIA{}, {.rtol = 1e-13, .atol = 1e-14});
    ASSERT_TRUE(truth.ok());
    const std::vector<double> units = random.units(n);
    const Equations scaled = in_units(model, units);
    const Simulation run = odes::simulate(scaled, {.max_steps = 20'000});
    ASSERT_EQ(run.status, Status::success) << run.message << "\n" << scaled.compiled().text;
    EXPECT_EQ(run.doubt() + run.note, "") << scaled.compiled().text;
    for (std::size_t i = 0; i < n; ++i)
      EXPECT_NEAR(run.last.y[i] / units[i + 1], truth.y_final()[i], 1e-8) << scaled.compiled().text;
  }
}

TEST(AnyUnits, ACrudeMethodKeepsItsHorizon) {
  Random random;
  for (int k = 0; k < 60; ++k) {
    const Plain model = random.model(false, false);
    const auto horizon = [&](const std::vector<double>& units) {
      return odes::simulate(in_units(model, units), {.method = odes::Heun{}, .step = 0.03 * units[0]})
                 .horizon /
             units[0];
    };
    EXPECT_NEAR(horizon(random.units(model.starts.size())),
                horizon(std::vector<double>(model.starts.size() + 1, 1)), 0.031);
  }
}

TEST(AnyUnits, ChaosKeepsItsHorizonAndIsRightUpToIt) {
  Random random;
  const Plain lorenz{{"10*(y1 - y0)", "y0*(41 - y2) - y1", "y0*y1 - 8/3*y2"}, {6, 0, 0}, 45};
  const auto truth = odes::solve(in_units(lorenz, {1, 1, 1, 1}).problem<long double>(), odes::Taylor{},
                                 {.rtol = 2e-19L, .atol = 2e-19L, .dense = true});
  for (const odes::AnyMethod& method :
       {odes::AnyMethod(odes::Automatic{}), odes::AnyMethod(odes::RadauIIA{})}) {
    const double plain = odes::simulate(in_units(lorenz, {1, 1, 1, 1}), {.method = method}).horizon;
    for (int k = 0; k < 10; ++k) {
      const std::vector<double> units = k == 0 ? std::vector<double>(4, 1) : random.units(3);
      const Simulation run =
          odes::simulate(in_units(lorenz, units), {.sample = units[0] / 128, .method = method});
      EXPECT_NEAR(run.horizon / units[0], plain, 0.15 * plain);
      double size = 0, worst = 0;
      for (std::size_t j = 0; run.rows[j].t <= run.horizon; ++j) {
        const auto y = static_cast<double>(truth.at(run.rows[j].t / units[0])[1]);
        size = std::max(size, std::abs(y));
        worst = std::max(worst, j == 0 ? 0 : std::abs(run.rows[j].y[1] / units[2] - y) / size);
      }
      EXPECT_LT(worst, 1e-3) << k;
    }
  }
}

TEST(AnyUnits, AGivenToleranceIsHonouredAndRemarkedOn) {
  const Equations charge = Equations::parse("1e6*q' + q/1e-12 = sin(2*pi*1e4*t); q(0) = 0; t_end = 0.01");
  const Simulation loose = odes::simulate(charge, {.atol = {1e-10}}),
                   fine = odes::simulate(charge, {.atol = {1e-22}});
  EXPECT_THAT(loose.note, HasSubstr("q never rises above atol"));
  EXPECT_TRUE(loose.passed_horizon());
  EXPECT_LT(10 * loose.stats.accepted, fine.stats.accepted);
  EXPECT_EQ(fine.note + fine.doubt(), "");
}

TEST(Horizon, JudgesOutputsByTheirOwnSize) {
  // Euler's method makes x right to 5e-4, and the output, a twentieth of it, only to 1e-2.
  const std::string decay = "x' = -x; x(0) = 1; t_end = 1";
  const odes::simulation::Request euler{.method = odes::Euler{}, .step = 0.002};
  EXPECT_FALSE(odes::simulate(Equations::parse(decay), euler).passed_horizon());
  EXPECT_TRUE(
      odes::simulate(Equations::parse(decay + "; output d = x - 0.95*exp(-t)"), euler).passed_horizon());
  EXPECT_FALSE(
      odes::simulate(Equations::parse(decay + "; output noise = x - exp(-t)"), euler).passed_horizon());
}

TEST(Horizon, EndsWhereAConservedQuantityDriftsGrossly) {
  const Simulation damped = odes::simulate(
      Equations::parse("x'' = -x - if(t > 5, x', 0); x(0) = 1e-9; x'(0) = 0; conserved E = x^2 + x'^2"));
  EXPECT_NEAR(damped.horizon, 5, 0.1);
  EXPECT_THAT(damped.note, HasSubstr("E drifts grossly"));
  for (const char* const text :
       {"lagrangian h'^2/2 - h; h(0) = 1; h'(0) = 0; when h < 0: h' = -0.9*h'",
        "lagrangian r'^2/2 + 1/r; r(0) = 2; r'(0) = 1"}) {  // an impact, and an energy of 0
    const Simulation run = odes::simulate(Equations::parse(text));
    EXPECT_EQ(run.note + run.doubt(), "") << text;
  }
}

TEST(Cost, FollowsWhatHappens) {
  EXPECT_LE(odes::simulate(Equations::parse("x' = 0; x(0) = 1; t_end = 1e9")).stats.accepted, 3);
  const Simulation square =
      odes::simulate(Equations::parse("x' = if(sin(2*pi*t) > 0, 1, 0); x(0) = 0; t_end = 4000"));
  EXPECT_NEAR(square.last.y[0], 2000, 1e-8);
  EXPECT_LE(square.stats.accepted, 8010);
  for (const double t_end : {1e3, 1e30}) {
    const Simulation rest =
        odes::simulate(Equations::parse("a' = -1e6*a + 3e5*b; b' = 1e6*a - 1.3e6*b + 7e5*c; c' = 1e6*b - "
                                        "7e5*c; a(0) = 1; b(0) = 0; c(0) = 0"),
                       {.t_end = t_end});
    EXPECT_NEAR(rest.last.y[0], 21.0 / 191, 1e-10);
    EXPECT_LT(rest.stats.accepted, 300);
  }
  // A leak that is lost in the rounding of its equation is not taken for rest.
  const Simulation leak = odes::simulate(
      Equations::parse("a' = 1e9*b - 1e9*a; b' = 1e9*a - 1e9*b - 1e-7*b; a(0) = 1; b(0) = 0; t_end = 2e7"));
  EXPECT_TRUE(leak.passed_horizon() || std::abs(leak.last.y[0] - std::exp(-1) / 2) < 1e-3) << leak.last.y[0];
}

TEST(Cost, ARestOnASwitchEndsSoon) {
  const Simulation run = odes::simulate(Equations::parse("h' = -sign(h)*sqrt(abs(h)); h(0) = 1; t_end = 5"));
  EXPECT_NEAR(run.last.y[0], 0, 1e-12);
  EXPECT_LT(run.stats.accepted, 20'000);
}

TEST(Remarks, NameWhatHasNoEffect) {
  const auto notes = [](const std::string& text) {
    return testing::PrintToString(Equations::parse("A' = -k*A; A(0) = 0; k = 2*j; j = 1\n" + text).notes());
  };
  EXPECT_THAT(notes("t_start = 1"), HasSubstr("nothing uses t_start (line 2); a model starts at the time"));
  EXPECT_THAT(notes("a = 1; b = a"), HasSubstr("nothing uses a (line 2), b (line 2)"));
  for (const char* const condition : {"t == 0", "t >= 0", "mod(t, 8) == 0", "A < 1"})
    EXPECT_THAT(notes("when " + std::string(condition) + ": A = A + 10"),
                HasSubstr("line 2 already holds at the start"));
  EXPECT_EQ(notes("when t > 0: A = 1\nwhen A <= 0: stop\nE = A^2; output E; x1 = A; y1 = 1"), "{}");
}

TEST(Remarks, NameTheTermThatIsNotFinite) {
  const auto message = [](const char* text) { return odes::simulate(Equations::parse(text)).message; };
  EXPECT_THAT(message("y(0) = 1; y'(0) = 0\ny'' + y'/t + y = 0"), HasSubstr("(line 2): y'/t divides by 0"));
  EXPECT_THAT(message("x' = -1; y' = 1 + log(x - 2); x(0) = 1; y(0) = 0"),
              HasSubstr("log(x - 2) is not defined"));
  EXPECT_THAT(message("x' = -1; y' = sqrt(x); x(0) = 1; y(0) = 0"), HasSubstr("sqrt(x) is not defined"));
}

TEST(Remarks, NameAFileOfXppaut) {
  for (const char* const text :
       {"par w=5\nx'=-w*x\ninit x=1", "dx/dt=-x\nx(0)=1\n@ total=10", "x'=-x\nx(0)=1\ndone\n"})
    EXPECT_THAT([&] { Equations::parse(text); },
                testing::ThrowsMessage<odes::EquationError>(HasSubstr("XPPAUT")));
}

TEST(Jumps, DoNoHarmWhereNoDerivativeOfThemIsNeeded) {
  for (const char* const text : {"lagrangian x'^2/2 - if(t > 1, 4, 1)*x^2/2; x(0) = 1; x'(0) = 0",
                                 "u = if(t < 1, 0, 1); du = u'; output du; x' = u; x(0) = 0",
                                 "u = if(t < 1, 0, 1); x' + x = u'; x(0) = 0; when t >= 1: x = x + 1"})
    EXPECT_EQ(odes::simulate(Equations::parse(text)).status, Status::success) << text;
}

}  // namespace any_units_test
