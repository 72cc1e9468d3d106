// Lets a test run on each method, with options that suit it.
#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/odes.hpp>

using In = std::span<const double>;
using Out = std::span<double>;
using Problem = odes::Problem<double>;
using Options = odes::Options<double>;
using Solution = odes::Solution<double>;
using odes::Status;

struct Solver {
  std::string name;
  bool adaptive;
  std::function<Solution(const Problem&, const Options&)> raw;

  /// Gives a fixed-step method a step if it has none, and an adaptive one a tight rtol if it has the default.
  Solution operator()(const Problem& problem, Options options = {}) const {
    if (!adaptive && !options.fixed_step) options.fixed_step = 0.002;
    if (adaptive && !options.fixed_step && options.rtol == Options{}.rtol) options.rtol = 1e-11;
    return raw(problem, options);
  }

  friend std::ostream& operator<<(std::ostream& out, const Solver& solver) { return out << solver.name; }
};

template <class Method>
Solver solver(const char* name, bool adaptive, Method method) {
  return {name, adaptive, [method](const Problem& p, const Options& o) { return odes::solve(p, method, o); }};
}

inline std::vector<Solver> adaptive_solvers() {
  return {solver("DormandPrince5", true, odes::DormandPrince5{}), solver("RadauIIA", true, odes::RadauIIA{})};
}

inline std::vector<Solver> fixed_step_solvers() {
  return {solver("RK4", false, odes::RK4{}), solver("Gauss3", false, odes::GaussLegendre{.stages = 3}),
          solver("Gauss8", false, odes::GaussLegendre{})};
}

inline std::vector<Solver> all_solvers() {
  std::vector<Solver> all = fixed_step_solvers();
  for (const Solver& one : adaptive_solvers()) all.push_back(one);
  return all;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a class name cannot have them
#define FOR_SOLVERS(Suite, solvers)                       \
  class Suite : public testing::TestWithParam<Solver> {}; \
  INSTANTIATE_TEST_SUITE_P(Odes, Suite, testing::ValuesIn(solvers), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

/// y' = slope(t, y) for one variable.
inline Problem scalar(const std::function<double(double, double)>& slope, double y0, double t_end,
                      double t0 = 0) {
  return {
      .f = [slope](double t, In y, Out dy) { dy[0] = slope(t, y[0]); }, .y0 = {y0}, .t0 = t0, .t_end = t_end};
}

/// y = (cos t, -sin t).
inline Problem oscillator(double t_end) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = y[1];
    dy[1] = -y[0];
  };
  return {.f = f, .y0 = {1, 0}, .t_end = t_end};
}
