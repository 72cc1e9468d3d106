#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <odes/step.hpp>

namespace homework {

/// Takes evenly spaced states from a run's steps for figures and animations, whatever rows the CSV file has.
class Sampler {
 public:
  using Receiver = std::function<void(double t, std::span<const double> y)>;

  /// From t = 0, and at t_end too.
  Sampler(double spacing, double t_end, Receiver receiver)
      : spacing_(spacing), t_end_(t_end), receiver_(std::move(receiver)) {}

  /// Call it after each step. `convert` turns the solver's state into the one wanted, in place.
  template <odes::Real T, std::invocable<std::vector<double>&> Convert>
  void observe(const odes::Step<T>& step, Convert convert) {
    for (const auto t_step = static_cast<double>(step.t()); next_ <= t_step;) {
      const std::vector<T> exact = step.polynomial_at(std::clamp(T(next_), step.t_start(), step.t()));
      std::vector<double> y(exact.size());
      std::transform(exact.begin(), exact.end(), y.begin(),
                     [](const T& x) { return static_cast<double>(x); });
      convert(y);
      receiver_(next_, y);
      const double following = static_cast<double>(++count_) * spacing_;
      next_ = next_ == t_end_ ? INFINITY : following > t_end_ - 1e-6 * spacing_ ? t_end_ : following;
    }
  }

  template <odes::Real T>
  void observe(const odes::Step<T>& step) {
    observe(step, [](std::vector<double>& /*y*/) {});
  }

 private:
  double spacing_;
  double t_end_;
  Receiver receiver_;
  std::uint64_t count_ = 0;
  double next_ = 0;
};

}  // namespace homework
