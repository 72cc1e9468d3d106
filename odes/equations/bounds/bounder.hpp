// Runs a program on intervals, with their derivatives.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <odes/equations/bounds/interval.hpp>
#include <odes/equations/evaluation/program.hpp>

namespace odes::equations {

inline constexpr double rounding_unit = std::numeric_limits<double>::epsilon();

/// Bounds on a value and on its derivative by some parameter. Each operation widens the slope by its own
/// rounding error. So from points whose slopes are their errors, the slope is the result's error (running
/// error analysis; Higham, Accuracy and Stability of Numerical Algorithms, 3.3).
struct Bound {
  explicit Bound(Interval of_value = 0, Interval of_slope = 0) : value(of_value), slope(of_slope) {}

  /// A number that is as uncertain as the last digit of `size`.
  static Bound rounded(double x, double size) { return Bound(x, Interval::around(0, rounding_unit * size)); }
  static Bound rounded(double x) { return rounded(x, std::abs(x)); }

  [[nodiscard]] double noise() const { return slope.most(); }
  /// A slope is unknown where the value may jump.
  [[nodiscard]] bool is_smooth() const { return std::isfinite(slope.most()); }
  [[nodiscard]] bool is_monotonic() const { return slope.low >= 0 || slope.high <= 0; }

  Interval value;
  Interval slope;
};

/// As Evaluator, for bounds. The program must outlive it.
class Bounder {
 public:
  Bounder(const Program& program, std::span<const double> symbols);

  /// `state(i)` is asked only for the variables that the program reads. See `interpret` for the branches.
  template <std::invocable<std::size_t> State>
  void run(const Bound& t, const State& state, const Bound* branches = nullptr) {
    if (program_->time != none) registers_[program_->time] = t;
    for (const auto& [slot, from] : program_->states) registers_[slot] = state(from);
    run_code(program_->setup, program_->code.size(), branches);
  }

  [[nodiscard]] const Bound& result(std::size_t k) const { return registers_[program_->results[k]]; }
  [[nodiscard]] std::size_t size() const { return program_->results.size(); }

 private:
  void run_code(std::size_t begin, std::size_t end, const Bound* branches);

  const Program* program_;
  std::vector<Bound> registers_;
  std::vector<std::size_t> swaps_;
};

}  // namespace odes::equations
