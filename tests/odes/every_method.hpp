// Lets a test run on each method, with options that suit it.
#pragma once

#include <functional>
#include <numbers>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/odes.hpp>

using In = std::span<const double>;
using Out = std::span<double>;
using Problem = odes::Problem<double>;
using Options = odes::Options<double>;
using Solution = odes::Solution<double>;
using Integrator = odes::Integrator<double>;
using odes::Status;

/// The pendulum as a DAE of index 3, released from the horizontal.
inline Problem rod(double t_end) {
  return odes::models::CartesianPendulum<double>{}.problem(3, std::numbers::pi / 2, t_end);
}

struct Solver {
  std::string name;
  odes::AnyMethod method;
  bool adaptive = odes::traits(method).adaptive;

  /// Gives a fixed-step method a step if it has none, and an adaptive one a tight rtol if it has the default.
  [[nodiscard]] Options suited(Options options) const {
    if (!adaptive && !options.fixed_step) options.fixed_step = 0.002;
    if (adaptive && !options.fixed_step && options.rtol == Options{}.rtol) options.rtol = 1e-11;
    return options;
  }

  [[nodiscard]] Solution raw(const Problem& problem, const Options& options) const {
    return odes::solve(problem, method, options);
  }
  Solution operator()(const Problem& problem, const Options& options = {}) const {
    return raw(problem, suited(options));
  }
  [[nodiscard]] Integrator start(const Problem& problem, const Options& options = {}) const {
    return {problem, method, suited(options)};
  }

  friend std::ostream& operator<<(std::ostream& out, const Solver& solver) { return out << solver.name; }
};

inline std::vector<Solver> adaptive_solvers() {
  return {{"DormandPrince5", odes::DormandPrince5{}},
          {"DormandPrince8", odes::DormandPrince8{}},
          {"RadauIIA", odes::RadauIIA{}},
          {"Automatic", odes::Automatic{}}};
}

inline std::vector<Solver> fixed_step_solvers() {
  return {
      {"RK4", odes::RK4{}}, {"Gauss3", odes::GaussLegendre{.stages = 3}}, {"Gauss8", odes::GaussLegendre{}}};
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

/// A ball dropped from 1 m above a floor at this height. y = (height, velocity).
inline Problem dropped_ball(double t_end, double floor = 0) {
  const auto f = [](double, In y, Out dy) {
    dy[0] = y[1];
    dy[1] = -9.81;
  };
  return {.f = f, .y0 = {floor + 1, 0}, .t_end = t_end};
}
