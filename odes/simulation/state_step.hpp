#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <odes/simulation/request.hpp>

namespace odes::simulation {

using detail::in_double;

template <Real T>
[[nodiscard]] std::vector<T> state_of(const System<T>& system, std::span<const T> variables) {
  std::vector<T> state(variables.begin(), variables.end());
  if (system.to_state) system.to_state(state);
  return state;
}

/// A solver's step as observers see it, so that they need not know the number type or the form.
template <Real T>
class StateStep final : public Step<double> {
 public:
  StateStep(const System<T>& system, const Step<T>& step) : system_(system), step_(step) {}

  [[nodiscard]] double t_start() const override { return static_cast<double>(step_.t_start()); }
  [[nodiscard]] double t() const override { return static_cast<double>(step_.t()); }
  [[nodiscard]] State y() const override { return y_.empty() ? y_ = converted(step_.y()) : y_; }
  [[nodiscard]] State y_reduced() const override {
    return reduced_.empty() ? reduced_ = converted(step_.y_reduced()) : reduced_;
  }
  [[nodiscard]] std::vector<double> at(const double& t) const override {
    return converted(step_.at(inside(t)));
  }
  [[nodiscard]] std::vector<double> polynomial_at(const double& t) const override {
    return converted(step_.polynomial_at(inside(t)));
  }

 private:
  [[nodiscard]] T inside(double t) const {
    const T start = step_.t_start(), end = step_.t();
    return std::clamp(T(t), std::min(start, end), std::max(start, end));
  }
  [[nodiscard]] std::vector<double> converted(std::span<const T> y) const {
    return in_double<T>(state_of(system_, y));
  }

  const System<T>& system_;
  const Step<T>& step_;
  mutable std::vector<double> y_, reduced_;
};

}  // namespace odes::simulation
