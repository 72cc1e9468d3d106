// `pendula run` and `compare --model`.
#include <cmath>
#include <filesystem>
#include <functional>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

using support::Table;
using testing::HasSubstr;

namespace {

/// The model is an example's name, or else the text of a file.
struct Ran {
  explicit Ran(const std::string& model, const std::string& options = "--no-plot") {
    const bool is_text = model.find('=') != std::string::npos;
    if (is_text) box.write("m.ode", model);
    outcome = box.shell("\"$PENDULA\" run " + (is_text ? "m.ode" : model) + " --json " + options);
    if (outcome.exit_code < 2) summary = nlohmann::json::parse(outcome.out);
  }

  [[nodiscard]] Table table(const std::string& name = "trajectory") const {
    return Table(box.path("figures/" + name + ".csv"));
  }
  [[nodiscard]] bool drew(const std::string& name) const { return exists(box.path("figures/" + name)); }
  [[nodiscard]] double final(const std::string& name) const { return summary.at("final").at(name); }
  [[nodiscard]] double number(const std::string& key) const { return summary.at(key); }

  support::Sandbox box;
  support::Outcome outcome{};
  nlohmann::json summary;
};

/// Returns the horizon.
double expect_right_to_the_horizon(const std::string& model, const std::string& options, std::size_t column,
                                   const std::function<double(double)>& truth) {
  const Ran run(model, "--no-plot --sample 0.00731 " + options);
  double size = 1;
  for (const auto& row : run.table().rows) {
    size = std::max(size, std::abs(truth(row[0])));
    if (row[0] > run.number("horizon") || std::abs(row[column] - truth(row[0])) <= 1e-3 * size) continue;
    ADD_FAILURE() << model << " " << options << " is wrong at t = " << row[0];
    break;
  }
  return run.number("horizon");
}

}  // namespace

TEST(RunCommand, TheExamplesMatchTheirReferences) {
  const auto row = [](const char* name, double t) { return support::reference(name).at(t); };
  for (const char* const name : {"double_pendulum", "mass_matrix"}) {
    EXPECT_NEAR(Ran(name, "--no-plot --at 5").final("theta2"), row("double_pendulum_default", 5)[2], 1e-7);
  }
  EXPECT_NEAR(Ran("lorenz", "--no-plot --at 5").final("z"), row("lorenz", 5)[3], 1e-7);
  EXPECT_NEAR(Ran("cartesian_pendulum").final("x"), row("pendulum_cartesian", 10)[1], 1e-7);
  EXPECT_NEAR(Ran("transistor_amplifier").final("U8"), row("transamp", 0.2)[8], 1e-7);
  EXPECT_NEAR(Ran("van_der_pol", "--no-plot --set mu=1000 --at 2000").final("x"), row("vdpol", 2)[1], 1e-7);
  EXPECT_NEAR(Ran("robertson", "--no-plot --at 40").final("y1"), row("robertson", 40)[1], 1e-8);
  EXPECT_NEAR(Ran("arenstorf").final("x"), 0.994, 1e-7);
  EXPECT_NEAR(Ran("pulse").final("y"), 6.738283907666e-4, 1e-10);
  EXPECT_NEAR(Ran("flip").final("a"), std::acos(-1), 1e-10);
  const Ran jay("jay");
  EXPECT_NEAR(jay.final("y1"), std::exp(2), 1e-7);
  EXPECT_EQ(jay.summary["index"], 3);
  EXPECT_LT(Ran("predator_prey").summary["conserved"]["V"]["max_error"], 1e-7);
  EXPECT_LT(Ran("triple_pendulum", "--no-plot --t-end 2").summary["conserved"]["energy"]["max_error"], 1e-7);
}

TEST(RunCommand, TablesHaveTheModelsNamesAndLines) {
  const Ran run("ball", "--no-plot --set g=2 --set 'h(0) = 2*g' --set e=1/2 --t-end 4.5");
  EXPECT_EQ(run.table().header, "t,h,h'");
  const Table events = run.table("events");
  EXPECT_EQ(events.header, "t,line,h,h'");
  EXPECT_EQ(run.summary["events"], 2);
  ASSERT_EQ(events.rows.size(), 2U);
  EXPECT_THAT(events.rows[1], testing::Pointwise(testing::DoubleNear(1e-9), {4.0, 5.0, 0.0, -2.0}));
  EXPECT_EQ(run.summary["parameters"]["h(0)"], 4);
}

TEST(RunCommand, MoreDigitsReachTheSpanTheEventsAndStiffModels) {
  const Ran wide("x'' = -x; x(0) = 0; x'(0) = 1/3; t_end = pi/2; when x > 1/6: mark",
                 "--no-plot --digits 30");
  EXPECT_THAT(wide.table().cells.back()[0], testing::StartsWith("1.5707963267948966192313216916"));
  EXPECT_THAT(wide.table().cells.back()[1], testing::StartsWith("0.333333333333333333333333333"));
  EXPECT_THAT(wide.table("events").cells[0][0], testing::StartsWith("0.52359877559829887307710723"));
  const Ran stiff("y' = -1e7*(y - t) + 1; y(0) = 0; t_end = 1/3", "--no-plot --digits 20");
  EXPECT_THAT(stiff.summary["method"].get<std::string>(), HasSubstr("Radau"));
}

TEST(RunCommand, DriftCountsFromTheRepairedStartAndKeepsWholeTurns) {
  const Ran dae("x' = -x; x + z = 1; x(0) = 1; z(0) = 5; conserved total = x + z");
  EXPECT_NEAR(dae.summary["conserved"]["total"]["initial"], 1, 1e-9);
  const Ran driven("a'' = 2 - sin(a); a(0) = 0; a'(0) = 0; conserved E = a'^2/2 - cos(a) - 2*a");
  EXPECT_LT(driven.summary["conserved"]["E"]["max_error"], 1e-6);
}

TEST(RunHorizon, IsNeverLateAtImpacts) {
  const auto velocity = [](double t) { return -2 * (std::fmod(t + 1, 2) - 1); };
  const std::string ball = "h'' = -2; when h < 0: h' = -h'; h(0) = 1; h'(0) = 0; t_end = 9.5";
  EXPECT_EQ(expect_right_to_the_horizon(ball, "", 2, velocity), 9.5);
  // Euler's method has the velocity exactly until the first impact.
  const double crude = expect_right_to_the_horizon(ball, "--method euler --step 2e-4", 2, velocity);
  EXPECT_GT(crude, 0.9);
  EXPECT_LT(crude, 9.5);
}

TEST(RunHorizon, IsNeverLateWhereTinyValuesGrowOrAPulseHides) {
  for (const char* const options : {"", "--rtol 1e-3 --atol 1e-3", "--method gauss", "--method radau"}) {
    // The bounds are times at which each is still far too small to matter, or at which the pulse is yet to
    // come.
    EXPECT_GT(expect_right_to_the_horizon("x' = (t - 20)*x; x(0) = 1; t_end = 41", options, 1,
                                          [](double t) { return std::exp(t * t / 2 - 20 * t); }),
              20)
        << options;
    EXPECT_GT(
        expect_right_to_the_horizon("x' = x*(1 - x); x(0) = 1e-25; t_end = 70", options, 1,
                                    [](double t) { return 1 / (1 + 1e25 * std::exp(-t)); }),
        std::string_view(options).find("--atol") == std::string_view::npos ? 69 : 0.1)  // by its own size
        << options;
    EXPECT_GT(expect_right_to_the_horizon("a'' = -sin(a + pi); a(0) = 0; a'(0) = 0; t_end = 50", options, 1,
                                          [](double) { return 0.0; }),
              10)
        << options;
    EXPECT_GT(expect_right_to_the_horizon(
                  "y' = exp(-400*(t - 37)^2); y(0) = 0; t_end = 100", options, 1,
                  [](double t) { return std::sqrt(std::acos(-1)) / 40 * (1 + std::erf(20 * (t - 37))); }),
              25)
        << options;
  }
}

TEST(RunCommand, FindsASmoothPulseByDefault) {
  EXPECT_NEAR(Ran("y' = exp(-400*(t - 37)^2); y(0) = 0; t_end = 100").final("y"),
              std::sqrt(std::acos(-1)) / 20, 1e-12);
}

TEST(RunCommand, DoesNotLingerWhereATankRunsDry) {
  for (const char* const method : {"auto", "taylor"}) {
    const Ran run("x' = -sqrt(x); x(0) = 1; t_end = 4", std::string("--no-plot --method ") + method);
    EXPECT_LT(run.number("steps"), 1e4);
    EXPECT_NEAR(run.final("x"), 0, 1e-12);
  }
}

TEST(RunCommand, FindsTheSparsePatternOfAStiffRing) {
  constexpr int n = 400;
  std::string ring = "t_end = 0.02\n";
  for (int i = 0; i < n; ++i) {
    ring += fmt::format("u{0}' = {3}^2*(u{1} - 2*u{0} + u{2}); u{0}(0) = cos(2*pi*{0}/{3})\n", i, (i + 1) % n,
                        (i + n - 1) % n, n);
  }
  EXPECT_NEAR(Ran(ring, "--no-plot --at 0.02").final("u0"),
              std::exp(-0.08 * std::pow(n * std::sin(std::acos(-1) / n), 2)), 1e-8);
}

TEST(RunHorizon, IsTheWholeOfARightRunWithSwitchesAndStops) {
  for (const char* const model :
       {"flip", "pulse", "jay", "x' = x; x(0) = 0; t_end = 100",
        "c' = -c; c(0) = 1; when mod(t, 1) == 0: c = c + 1; t_end = 5.5",
        "x' = 1; x(0) = 0; when x > 1: x = 7, stop",
        "h'' = -9; n' = 0; h(0) = 1; h'(0) = 0; n(0) = 0; when h < 0: h' = -h', n = n + 1; when n >= 3: stop",
        "T' = if(on == 1, 1, -1); on' = 0; T(0) = 0; on(0) = 1; when T > 1: on = 0; when T < 0: on = 1"}) {
    const Ran run(model, "--no-plot --sample 0.5");
    EXPECT_EQ(run.number("horizon"), run.number("t_final")) << model;
  }
}

TEST(RunCommand, FindsLyapunovExponents) {
  EXPECT_NEAR(Ran("lorenz", "--no-plot --sample 100 --t-end 300 --lyapunov").number("lyapunov"), 0.906, 0.06);
  EXPECT_NEAR(Ran("x' = -3*z; z = x; x(0) = 1; z(0) = 0", "--no-plot --lyapunov").number("lyapunov"), -3,
              0.01);
}

TEST(RunCommand, DrawsWhatTheModelHolds) {
  const Ran run("double_pendulum", "--t-end 0.2 --format svg --plot \"theta1,y2\" --animate figures/a.gif");
  for (const char* const name : {"variables.svg", "phase.svg", "path.svg", "drift.svg", "a.gif"})
    EXPECT_TRUE(run.drew(name)) << name;
  EXPECT_THAT(run.box.read("figures/phase.svg"), HasSubstr(">y2<"));

  std::string many = "t_end = 0.1\n";
  for (int k = 0; k < 200; ++k)
    many += "u" + std::to_string(k) + "' = 1; u" + std::to_string(k) + "(0) = 0\n";
  const Ran large(many, "--format svg");
  EXPECT_THAT(large.box.read("figures/variables.svg"), HasSubstr(">u199<"));
  EXPECT_FALSE(large.drew("variables_2.svg"));
}

TEST(RunCommand, ShowsTheDerivedEquationsAndRunsNothing) {
  const support::Sandbox box;
  EXPECT_THAT(box.pendula({"run", "--show", "double_pendulum"}).out, HasSubstr("cos(theta1 - theta2)"));
  EXPECT_THAT(box.pendula({"run", "lorenz", "--show", "latex"}).out, HasSubstr("\\sigma"));
  EXPECT_THAT(box.pendula({"run", "lorenz", "--show", "source"}).out, HasSubstr("beta = 8/3"));
  EXPECT_TRUE(std::filesystem::is_empty(box.path()));
}

TEST(RunCommand, AnErrorShowsItsPlaceAndWritesNothing) {
  const Ran typo("sigma = 1\nx' = -sigam*x\nx(0) = 1\n");
  EXPECT_EQ(typo.outcome.exit_code, 2);
  EXPECT_THAT(typo.outcome.err,
              testing::AllOf(HasSubstr("m.ode:2:7: "), HasSubstr("\n  x' = -sigam*x\n        ^\n")));
  for (const char* const options : {"--set rh=1", "--set rho", "--plot x,w", "--slowdown 2", "--show html"}) {
    const Ran run("lorenz", options);
    EXPECT_EQ(run.outcome.exit_code, 2) << options;
    EXPECT_TRUE(std::filesystem::is_empty(run.box.path())) << options;
  }
  EXPECT_THAT(Ran("lorentz").outcome.err, HasSubstr("lorenz"));
  const Ran piled("ball", "--t-end 10");
  EXPECT_EQ(piled.outcome.exit_code, 1);
  EXPECT_EQ(piled.summary["status"], "chattering");
}

TEST(RunCommand, ReadsUtf16) {
  std::string bytes = "\xFF\xFE";
  for (const char16_t c : std::u16string(u"θ′ = −θ\r\nθ(0) = 1\r\nt_end = 1\r\n"))
    bytes += {static_cast<char>(c & 0xFF), static_cast<char>(c >> 8)};
  EXPECT_NEAR(Ran(bytes).final("θ"), std::exp(-1), 1e-9);
}

TEST(CompareCommand, TakesAModel) {
  const support::Sandbox box;
  const support::Outcome outcome = box.shell(
      "\"$PENDULA\" compare --model van_der_pol --set t_end=0.5 --methods heun,rk4 --steps 0.01,0.005 "
      "--no-plot --json");
  const nlohmann::json methods = nlohmann::json::parse(outcome.out)["methods"];
  EXPECT_NEAR(methods[0]["order"], 2, 0.1);
  EXPECT_NEAR(methods[1]["order"], 4, 0.1);
  EXPECT_EQ(box.pendula({"compare", "--model", "lorenz", "--l1", "1"}).exit_code, 2);
}

TEST(RunCommand, HoldsHundredsOfDigits) {
  const Ran run("x' = 1 + x^2; x(0) = 0; output error = 1e200*sqrt(abs(x - tan(t))); t_end = 0.5",
                "--no-plot --digits 400");
  EXPECT_NEAR(run.final("error"), 0, 1);
  EXPECT_GT(run.table().cells.back()[1].size(), 400U);
}

TEST(RunCommand, HoldsItsDigitsOnEachInstructionSet) {
  // MPFR's own functions give the truth. The terms of s swell before they fall, and p has none before the
  // ninth.
  const support::Sandbox box;
  box.write("m.ode", R"(u = 0.6*sin(t) + 0.3; w = tan(u)*exp(u)/sqrt(2 + u) + atan2(u, 2)^3 + (1 + u)^u - u
      (2 + u)*y' + u*z' = (2 + u)*w' + u/z/2; u*y' - 3*z' = u*w' - 3/z/2; s'' = -900*s; p' = 9*t^8
      y(0) = tan(0.3)*exp(0.3)/sqrt(2.3) + atan2(0.3, 2)^3 + 1.3^0.3 - 0.3; z(0) = 1; s(0) = 0; s'(0) = 30; p(0) = 0
      output error = 10^digits*(abs(y - w) + abs(z - sqrt(1 + t)) + abs(s - sin(30*t)) + abs(p - t^9))
      digits = 0; t_end = 2/3)");
  for (const auto& [isa, digits] : {std::pair{"baseline", "40"}, {"avx2", "70"}, {"avx512", "110"}}) {
    const auto outcome = box.shell(std::string("PENDULA_ISA=") + isa +
                                   " \"$PENDULA\" run m.ode --json --no-plot --method taylor --digits " +
                                   digits + " --set digits=" + digits);
    EXPECT_LT(nlohmann::json::parse(outcome.out).at("final").at("error").get<double>(), 1) << isa;
  }
}

TEST(RunCommand, ManyDigitsFollowADeepDipInLongSteps) {
  for (const std::string digits : {"40", "50"}) {
    const Ran run("x' = 16*cos(0.3*t)*x; x(0) = 1", "--no-plot --no-horizon --at 700 --digits " + digits);
    EXPECT_NEAR(run.final("x") / std::exp(16 / 0.3 * std::sin(210)), 1, 1e-13) << digits;
  }
}

TEST(RunCommand, FindsTheDigitsThatLorenzNeeds) {
  const Ran run("lorenz", "--no-plot --digits auto --at 25,50,100");
  EXPECT_EQ(run.number("horizon"), 100);
  for (const auto& row : run.table().rows)
    EXPECT_NEAR(row[1], support::reference("lorenz").at(row[0])[1], 1e-6);
}
