// Models as they are typed from books and other languages: each runs, or its error gives the cure.
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include <odes/equations.hpp>

namespace {

odes::Solution<double> solved(const std::string& text) {
  return odes::solve(odes::Equations::parse(text).problem<double>(), odes::Automatic{}, {.rtol = 1e-11});
}

}  // namespace

TEST(Wording, AnErrorGivesTheCure) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"d2y/dt2 = -y", "with a prime"},
      {"lagrangian ydot^2 - y^2", "with a prime"},
      {"ẏ = -y", "primes"},
      {"y' = sin y", "write sin(y)"},
      {"y' = sin^2(y)", "write sin(x)^2"},
      {"y' = e^(-t)", "exp(x)"},
      {"y' = x*y", "the independent variable is t"},
      {"y' = log10(y)", "log(x)/log(10)"},
      {"y' = sgn(y)", "sign(x)"},
      {"y' = np.sin(y)", "write sin(x)"},
      {"y' = |y|", "abs(x)"},
      {"y' = √y", "sqrt("},
      {"y' = \\sin(y)", "not LaTeX"},
      {"y' = (1 - y)(2 - y)", "(...)*(...)"},
      {"y' = -y(t - 1)", "Delays"},
      {"f(x) = x^2; y' = f", "write f(...)"},
      {"y' = -y // decay", "comments start with"},
      {"y' == -y", "one ="},
      {"y' := -y", "in place of :="},
      {"L = y'^2 - y^2", "lagrangian L"},
      {"Lagrangian y'^2 - y^2", "starts no statement"},
      {"y' = -1; if y < 0: stop", "starts no statement"},
      {"y' = -1; when y < 0 stop", "expected :"},
      {"y' = -1; when y = 0: stop", "written =="},
      {"y' = -1; when y < 0 and t > 1: stop", "&&"},
      {"y' = -1; when y < 0: y = 1; y = 2", "commas"},
      {"y' = -1; output 2*y", "needs a name"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { odes::Equations::parse(one.first + "\ny(0) = 1"); },
                testing::ThrowsMessage<odes::EquationError>(testing::HasSubstr(one.second)))
        << one.first;
  }
}

TEST(Wording, TheFormsOfBooksAreRead) {
  EXPECT_NEAR(solved("y' = u(t); u(t) = sin(t); y(0) = 0; t_end = pi").y_final()[0], 2, 1e-9);
  EXPECT_NEAR(solved("y' = t⁴; y(0) = 0; t_end = 1").y_final()[0], 0.2, 1e-9);
  for (const std::string head : {"lagrangian L =", "lagrangian:"}) {
    EXPECT_NEAR(solved(head + " x'^2 - x^2; x(0) = 1; x'(0) = 0; t_end = 1").y_final()[0], std::cos(1), 1e-9);
  }
}

TEST(Wording, ARemainderEqualsAValueOnceInEachPeriod) {
  for (const double offset : {0.0, 0.1}) {
    const auto s = solved("n' = 0; n(0) = 0; t_end = 100.05; when mod(t, 1/4) == " + std::to_string(offset) +
                          ": n = n + 1");
    ASSERT_EQ(s.y_final()[0], 400);
    for (std::size_t k = 0; k < 400; ++k)
      EXPECT_NEAR(s.events()[k].t, static_cast<double>(k) / 4 + (offset == 0 ? 0.25 : offset), 1e-12);
  }
  const auto backwards = solved("a' = -1; a(0) = 1; t_end = 10; when mod(a, 2*pi) == 0: mark");
  ASSERT_EQ(backwards.events().size(), 2U);
  EXPECT_NEAR(backwards.events()[1].t, 1 + 2 * std::numbers::pi, 1e-12);
}
