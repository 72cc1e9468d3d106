#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <odes/solve.hpp>

namespace odes {

/// The four slopes of a step, and the state at which the next one is taken.
template <Real T>
struct RK4Stages {
  explicit RK4Stages(std::size_t n) : k1(n), k2(n), k3(n), k4(n), Y(n) {}
  std::vector<T> k1, k2, k3, k4, Y;
};

/// One step of the classical Runge-Kutta method, as in the book: y(t + h) is near y + change.
template <Real T, std::invocable<T, std::span<const T>, std::span<T>> F>
void rk4_step(F f, const T& t, std::span<const T> y, const T& h, RK4Stages<T>& stages, std::span<T> change) {
  auto& [k1, k2, k3, k4, Y] = stages;
  const std::size_t n = y.size();

  f(t, y, k1);
  for (std::size_t i = 0; i < n; ++i) Y[i] = y[i] + h / 2 * k1[i];
  f(t + h / 2, Y, k2);
  for (std::size_t i = 0; i < n; ++i) Y[i] = y[i] + h / 2 * k2[i];
  f(t + h / 2, Y, k3);
  for (std::size_t i = 0; i < n; ++i) Y[i] = y[i] + h * k3[i];
  f(t + h, Y, k4);
  for (std::size_t i = 0; i < n; ++i) change[i] = h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
}

namespace detail {
template <Real T>
class RK4Stepper;
}

/// The classical Runge-Kutta method, of order 4. Needs fixed_step.
struct RK4 {
  [[nodiscard]] constexpr MethodTraits traits() const { return {.name = "RK4", .order = 4}; }

  template <Real T>
  using Stepper = detail::RK4Stepper<T>;
};

template <Real T>
class detail::RK4Stepper final : public Stepper<T> {
 public:
  RK4Stepper(Task<T>& task, const RK4& /*method*/) : task_(task), main_(task.size()), side_(task.size()) {}

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    h_ = stride.h;
    step(from, stride, main_, change);
    return {};
  }

  bool side_step(const Point<T>& from, const Stride<T>& part, std::span<T> change) override {
    step(from, part, side_, change);
    return true;
  }

  /// Of order 3 (Hairer, Norsett and Wanner, Solving ODEs I, II.6).
  void polynomial(const T& theta, std::span<T> change) override {
    const T b4 = theta * theta * (4 * theta - 3) / 6;
    const T b2 = theta * theta * (3 - 2 * theta) / 3;
    const T b1 = theta - 2 * b2 - b4;
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] = h_ * (b1 * main_.k1[i] + b2 * (main_.k2[i] + main_.k3[i]) + b4 * main_.k4[i]);
    }
  }

  [[nodiscard]] std::size_t degree() const override { return 4; }

 private:
  void step(const Point<T>& from, const Stride<T>& stride, RK4Stages<T>& stages, std::span<T> change) {
    const T t_plus_h = from.t + stride.h;  // which rounding may take out of the span
    const auto f = [&](const T& t, std::span<const T> y, std::span<T> dy) {
      task_.f(t == t_plus_h ? stride.t_end : t, y, dy);
    };
    rk4_step<T>(f, from.t, from.y, stride.h, stages, change);
  }

  Task<T>& task_;
  T h_ = 0;
  RK4Stages<T> main_;
  RK4Stages<T> side_;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const RK4&);

}  // namespace odes
