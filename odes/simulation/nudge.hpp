#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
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

  /// A start or a first slope that is as small as the rounding of its terms, as sin(pi) is, may be wholly
  /// wrong. `time(i)` turns variable i's slope into a distance.
  template <Real T, std::invocable<std::size_t> Time>
  void doubt_start(Problem<T>& problem, std::span<const double> start_terms,
                   std::span<const double> slope_terms, const Time& time, const T& rounding) const {
    using detail::abs;
    constexpr int margin = 10;
    std::vector<T>& y = problem.y0;
    std::vector<T> slope(y.size());
    problem.f(problem.t0, y, slope);
    for (std::size_t i = 0; i < y.size(); ++i) {
      const bool is_zero = y[i] == 0;
      const T first = is_zero ? slope[i] : y[i];
      if (first != 0 && abs(first) < margin * rounding * T((is_zero ? slope_terms : start_terms)[i]) &&
          !is_mode(i, y[i]))
        y[i] += margin * first * T(is_zero ? time(i) : 1);
    }
  }

  /// Nothing controls a variable below its absolute tolerance, and it may grow again. It is moved by more
  /// than the first run can err there, or the two errors could happen to agree.
  template <Real T>
  void doubt_small_values(std::span<T> y, const Options<T>& options, std::span<const double> sizes) const {
    using detail::abs;
    constexpr double lift_over_atol = 1000;
    constexpr double greatest_lift = 1e-8;

    for (std::size_t i = 0; i < y.size(); ++i) {
      const T size = options.own_atol ? T(sizes[i]) : T(1);
      const T atol =
          options.own_atol ? std::min<T>(options.atol[i], (*options.own_atol)[i] * size) : options.atol[i];
      if (y[i] != 0 && abs(y[i]) < atol && !is_mode(i, y[i]))
        y[i] += T(y[i] > 0 ? 1 : -1) * std::min<T>(lift_over_atol * atol, T(greatest_lift) * size);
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
