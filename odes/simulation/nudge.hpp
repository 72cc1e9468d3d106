#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <span>
#include <vector>

#include <odes/options.hpp>
#include <odes/simulation/model.hpp>

namespace odes::simulation {

/// The one way in which a second run is moved off the first, to see whether that matters.
class Nudger {
 public:
  /// The variables must outlive it.
  explicit Nudger(const std::vector<Variable>& variables) : variables_(variables) {}

  /// Moves each value by between half and all of this fraction of itself, in an irregular direction that is
  /// the same on every run. Zeros stay, as they are exact.
  template <Real T>
  void move(std::span<T> y, const T& fraction) {
    for (std::size_t i = 0; i < y.size(); ++i) {
      const double draw = static_cast<double>(random_()) / std::minstd_rand::max() - 0.5;
      if (!is_mode(i, y[i])) y[i] += y[i] * fraction * T(draw + std::copysign(0.5, draw));
    }
  }

  /// A start or a first slope that is as small as `rounding`, as sin(pi) is, may be wholly wrong.
  template <Real T>
  void doubt_start(Problem<T>& problem, Form form, const T& rounding) const {
    using detail::abs;
    constexpr int margin = 10;
    std::vector<T>& y = problem.y0;
    std::vector<T> slope(y.size());
    problem.f(problem.t0, y, slope);
    T largest = 0;
    for (const T& value : y) largest = std::max<T>(largest, abs(value));
    for (std::size_t i = 0; i < y.size(); ++i) {
      const double known = variables_[i].size_in(form);
      const T size = known > 0 ? T(known) : largest > 0 ? largest : T(1);
      const T first = y[i] == 0 ? slope[i] : y[i];
      if (abs(first) < margin * rounding * size && !is_mode(i, y[i])) y[i] += margin * first;
    }
  }

  /// Nothing controls a variable below atol, and it may grow again. It is moved by more than the first run
  /// can err there, or the two errors could happen to agree.
  template <Real T>
  void doubt_small_values(std::span<T> y, const Tolerance<T>& atol) const {
    using detail::abs;
    constexpr double lift_over_atol = 1000;
    constexpr double greatest_lift = 1e-8;
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (y[i] != 0 && abs(y[i]) < atol[i] && !is_mode(i, y[i]))
        y[i] += T(y[i] > 0 ? 1 : -1) * std::min<T>(lift_over_atol * atol[i], T(greatest_lift));
    }
  }

 private:
  /// A discrete variable with a whole value is a mode or a counter, which may be compared for equality.
  template <Real T>
  [[nodiscard]] bool is_mode(std::size_t i, const T& value) const {
    return variables_[i].discrete && static_cast<double>(value) == std::round(static_cast<double>(value));
  }

  const std::vector<Variable>& variables_;
  std::minstd_rand random_;
};

}  // namespace odes::simulation
