// Functions, lists, indices, loops and the time of the start.
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

#include "tests/support/model_files.hpp"

namespace language_test {
namespace {

using odes::Equations;
using std::numbers::pi;
using testing::ElementsAre;
using testing::HasSubstr;

double end_of(const Equations& model, const std::string& name) {
  const odes::Simulation run = odes::simulate(model, {.find_horizon = false});
  EXPECT_TRUE(run.ok()) << run.message;
  const std::vector<std::string> names = model.names();
  return run.last.y.at(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
}

double example_end(const std::string& example, const std::string& name) {
  return end_of(Equations::parse(support::model_text(example)), name);
}

/// Of the parameter `a`.
double value_of(const std::string& text, const std::vector<Equations::Setting>& settings = {}) {
  return Equations::parse(text + "\nzz' = 0; zz(0) = a", settings).problem<double>().y0.back();
}

std::string error_in(const std::string& text, const std::vector<Equations::Setting>& settings = {},
                     const std::vector<std::string>& open = {}) {
  try {
    Equations::parse(text, settings, open);
  } catch (const odes::EquationError& error) {
    return error.what();
  }
  return "no error";
}

// By SciPy's DOP853 at 1e-13, from closed forms, and for the planets from Hairer, Lubich and Wanner.
TEST(Language, TheExamplesEndWhereTheyShould) {
  EXPECT_NEAR(example_end("neuron", "V"), -73.7714518633, 1e-6);
  EXPECT_NEAR(example_end("heat", "u[25]"), 0.0517971802896, 1e-9);
  EXPECT_NEAR(example_end("planets", "q[2,2]"), -5.0795255, 1e-6);
  EXPECT_NEAR(example_end("links", "a[5]"), 1.16189691484, 1e-9);
  EXPECT_NEAR(example_end("bessel", "y"), -0.245935764451348, 1e-13);
}

TEST(Language, ExpressionsHaveTheirValues) {
  const std::vector<std::pair<std::string, double>> cases{
      {"x = 5; f(x) = x^2; a = f(3) + x", 14},
      {"f(x, y) = x - y; g(y, x) = f(y, x); a = g(7, 2)", 5},
      {"k = 2; f(x) = k*x; g(k) = f(k); a = g(5)", 10},
      {"f(x) = x + 1; a = f(f(f(0)))", 3},
      {"f(t) = t^2; a = f(3) + f(0)", 9},
      {"i = 7; f(x) = i*x; a = sum(f(i) for i = 1:3)", 42},
      {"m = [1, -2, 3]; a = m[2] + m[1, 3] + length(m)", 4},
      {"m = [1; 2]; A = [1, 2\n 3, 4\n]; a = A[2, 1]*m[2, 1]", 6},
      {"m = [1, 2,\n 3]; a = m[3]", 3},
      {"m = [1, 2]; dot(u, v) = sum(u[i]*v[i] for i = 1:length(u)); a = dot(m, m)", 5},
      {"a = sum(i*j for i = 1:3, j = 1:i if i ~= j)", 11},
      {"a = sum(i for i = 9:-4:0) + sum(i for i = 1:0)", 15},
      {"a = b[N]; b[i] = b[i - 1] + i for i = -1:N; b[-2] = 0; N = 0.3/0.1", 5},
      {"a = m[next[3]]; next[i] = mod(i, 3) + 1 for i = 1:3; m = [10, 20, 30]", 10},
      {"b[i] = i for i = 1:2, a = b[2]", 2},
      {"b[0] = 0; b[i] = b[i - 1] + 1 for i = 1:20000; a = sum(1 for k = 1:b[20000])", 20000}};
  for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
}

TEST(Language, TheNewWordsAreStillNames) {
  EXPECT_EQ(value_of("for = 2; sum = 3; data = for*sum; guess = 1; interp1 = 1; length = 2\n"
                     "a = data + guess + interp1*length"),
            9);
  for (const std::string name : {"for", "sum", "data", "guess", "interp1", "length"}) {
    for (const std::string primes : {"''", "\"", " \" "}) {
      std::string text =
          "t_end = 1\n@" + primes + " = -@(t) # it's \"so\"\n@(0) = 1; @'(0) = @(0) - 1; output @";
      for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, name);
      EXPECT_NEAR(end_of(Equations::parse(text), name), std::cos(1), 1e-12) << text;
    }
  }
}

TEST(Language, SettingsReachSizesEntriesAndFunctions) {
  const std::string text = "N = 2; m = [1, 2, 3]; f(x) = x; a = sum(f(m[i]) for i = 1:N)";
  EXPECT_EQ(value_of(text, {{"N", "3"}}), 6);
  EXPECT_EQ(value_of(text, {{"m[2]", "5"}}), 6);
  EXPECT_EQ(value_of(text, {{"m", "[4, 4]"}, {"f(x)", "x^2"}}), 32);
  EXPECT_EQ(value_of("n = [1, 2]; a = sum(i for i = 1:n[2])", {{"n[2]", "4"}}), 10);
  const std::string rod = "u[i]' = 0 for i = 1:N; u[i](0) = i for i = 1:N; N = 3";
  EXPECT_THAT(Equations::parse(rod, {{"u[N - 1](0)", "7"}}).problem<double>().y0, ElementsAre(1, 7, 3));
  EXPECT_THAT(error_in(rod, {{"u[4](0)", "7"}}), HasSubstr("the model has no u[4](0)"));
  EXPECT_THAT(error_in(rod, {}, {"N"}), HasSubstr("N decides an index"));
}

TEST(Language, EveryStatementCanBeRepeated) {
  const Equations model = Equations::parse(R"(
      lagrangian sum(h[i]'^2/2 for i = 1:2)
      force h[i] = -2 for i = 1:2
      h[i](0) = i^2 for i = 1:2; h[i]'(0) = 0 for i = 1:2
      when h[i] < 0: h[i]' = -h[i]' for i = 1:2
      conserved E[i] = h[i]'^2/2 + 2*h[i] for i = 1:2
      t_end = 2.5)");
  EXPECT_THAT(model.names(), ElementsAre("h[1]", "h[1]'", "h[2]", "h[2]'"));
  EXPECT_EQ(model.columns().at(1).name, "E[2]");
  EXPECT_NEAR(end_of(model, "h[1]"), 0.75, 1e-12);
  EXPECT_NEAR(end_of(model, "h[2]"), 1.75, 1e-12);
}

TEST(Language, AMistakeNamesItsLineAndIndex) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"u[i]' = u[i + 1] for i = 1:3", "line 2, column 9: at i = 3: there is no u[4] among u[1] to u[3]"},
      {"b[i, j] = 1/(i - j) for i = 1:2, j = 2:3", "at i = 2, j = 2: b[2,2] is not a finite"},
      {"f(k) = u[k/2]\nb[i] = f(i) for i = 2:3",
       "at i = 3, in f, called on line 3: an index must be a whole"},
      {"u[i]' = 0 for i = 1:4", "at i = 4: u[4] has no start value"},
      {"b = u[i]", "give it a range with for"},
      {"b = u[t]", "numbers and parameters"},
      {"b = u", "u needs an index"},
      {"b = u(2)", "square brackets"},
      {"b = u[1:2]", "an index is one number"},
      {"f(x) = g(x); g(x) = f(x); b = f(1)", "cannot call itself"},
      {"f(x) = x; b = f(1, 2)", "f takes 1 argument"},
      {"f(x) = x; f(y) = y", "already given"},
      {"f(x) = x^4; b = f'(1)", "derivative by time"},
      {"n = m[n]; m = [1, 2]", "numbers and parameters"},
      {"m = [1 -2]", "put commas"},
      {"m = [1, 2; 3]", "the first row has 2"},
      {"m = [1, 2)", "never closed"},
      {"b = 2*[1 + 2]", "only round parentheses group"},
      {"b = 1 for i = 1:2", "at i = 2: b is already given"},
      {"b[i] = 1 for i = 1:0:2", "cannot be 0"},
      {"u[1](1) = 0", "one condition for each unknown"},
      {"b = u[1](2)", "only the start of u[1] is known"},
      {"y' = 1; y(T) = 0", "give T a value"},
      {"data weather.csv", "in quotes"},
      {"m = 1:3", "for i = 1:N"},
      {"b[i, j] = 1 for i = 1:1e5, j = 1:i", "limit of 10000000 terms"},
      {"b[i] = 1 for i = 1:1e12", "limit of 10000000 terms"},
      {"b[i] = sum(i*j for j = 1:1e5) for i = 1:1e5", "limit of 10000000 terms"}};
  for (const auto& [text, cure] : cases)
    EXPECT_THAT(error_in("u[i](0) = 0 for i = 1:3\n" + text), HasSubstr(cure));
}

TEST(Language, AListIsUnusedOnlyAsAWhole) {
  const std::string text =
      "N = 1; m = [1, 2]; u[i]' = m[i] for i = 1:N; u[1](0) = 0; g(t) = t; output b = g(2*t)";
  EXPECT_THAT(Equations::parse(text).notes(), testing::IsEmpty());
  EXPECT_THAT(Equations::parse(text + "\nc = [1, 2]; f(x) = x").notes(),
              ElementsAre("nothing uses f (line 2), c (line 2)"));
}

TEST(Language, ShowKeepsTheIndices) {
  const Equations model =
      Equations::parse("k = [1, 2]; q[i, 1]' = -k[i]*q[i, 1] for i = 1:2; q[i, 1](0) = 1 for i = 1:2");
  EXPECT_THAT(model.show(), HasSubstr("d/dt q[2,1] = -k[2]*q[2,1]"));
  EXPECT_THAT(model.show(Equations::Notation::latex), HasSubstr("-k_{2} \\, q_{2,1}"));
}

TEST(Language, ShowKeepsAnEquality) {
  EXPECT_THAT(Equations::parse("f(x) = if(x == 0, 1, sin(x)/x); y' = f(y); y(0) = 0").show(),
              HasSubstr("if(y == 0, 1, sin(y)/y)"));
}

TEST(StartTime, ARunGoesFromItEitherWay) {
  for (const std::string start : {"y(2) = 4", "y(t0) = t0^2; t0 = 2", "y(4/2) = 4"}) {
    for (const double t_end : {3.0, 0.5}) {
      const Equations model =
          Equations::parse("t*y' = y(2)*y/2; " + start, {{"t_end", std::to_string(t_end)}});
      EXPECT_NEAR(end_of(model, "y"), t_end * t_end, 1e-12) << start;
    }
  }
  const Equations model = Equations::parse("y' = 1; y(-20) = 0", {{"y(-20)", "5"}});
  EXPECT_EQ(model.start_name("y"), "y(-20)");
  EXPECT_NEAR(end_of(model, "y"), 15, 1e-12);
}

TEST(StartTime, SweepsVaryItAndGoEitherWay) {
  const Equations model = Equations::parse("y' = abs(t); y(t0) = 0; t0 = 1; t_end = 2", {}, {"t0", "y(t0)"});
  for (const odes::SweepRun& run :
       odes::sweep(model, std::vector<double>{-3, 0, 1, 1, 4, 2, 2, 3}, {.nudge = 1e-12})) {
    const double t0 = run.values[0];
    EXPECT_NEAR(run.y_final[0], run.values[1] + 2 - t0 * std::abs(t0) / 2, 1e-11) << t0;
    EXPECT_TRUE(run.ok() && run.agrees && run.t_final == 2);
  }
}

TEST(Size, AStiffModelFindsItsBandInAnyOrderOfItsStarts) {
  constexpr int n = 2000;
  const Equations model = Equations::parse(R"(
      N = 2000; dx = 1/(N + 1); k = 1; t_end = 0.1
      u[0] = 0; u[N + 1] = 0
      u[i]' = k*(u[i - 1] - 2*u[i] + u[i + 1])/dx^2 for i = 1:N
      v[i] = 2*u[i] for i = 1:N
      u[i](0) = sin(pi*i*dx) for i = 1:2:N
      v[i](0) = 0 for i = 1:N
      u[i](0) = sin(pi*i*dx) for i = N:-2:1)",
                                           {}, {"k"});
  ASSERT_TRUE(model.compiled().reordered_band());
  EXPECT_LE(model.compiled().reordered_band()->lower, 4U);
  EXPECT_TRUE(model.compiled().system.states[1].family == 0);
  const double dx = 1.0 / (n + 1), rate = 4 * std::pow(std::sin(pi * dx / 2) / dx, 2);
  for (const odes::SweepRun& run : odes::sweep(model, std::vector<double>{1, 2}, {.rtol = 1e-6}))
    EXPECT_NEAR(run.y_final[n / 4], std::sin(pi * (n / 2.0 + 1) * dx) * std::exp(-0.1 * rate * run.values[0]),
                1e-6);
}

}  // namespace
}  // namespace language_test
