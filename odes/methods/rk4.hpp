#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/solve.hpp>

namespace odes {
namespace detail {
template <Real T>
class RK4Stepper;
}

/// The classical Runge-Kutta method, of order 4. Needs fixed_step.
struct RK4 {
  template <Real T>
  using Stepper = detail::RK4Stepper<T>;
};

template <Real T>
class detail::RK4Stepper final : public Stepper<T> {
 public:
  static Abilities abilities(const RK4& /*method*/) { return {.name = "RK4"}; }

  RK4Stepper(Task<T>& task, const RK4& /*method*/)
      : task_(task), Y_(task.size()), main_{Y_, Y_, Y_, Y_}, side_(main_) {}

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    h_ = stride.h;
    step(from.t, from.y, stride, main_, change);
    return {};
  }

  bool side_step(const Point<T>& from, const Stride<T>& part, std::span<T> change) override {
    step(from.t, from.y, part, side_, change);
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
  struct Slopes {
    std::vector<T> k1, k2, k3, k4;
  };

  /// The method, as in the book.
  void step(const T& t, const std::vector<T>& y, const Stride<T>& stride, Slopes& slopes,
            std::span<T> change) {
    auto& [k1, k2, k3, k4] = slopes;
    const T& h = stride.h;
    const std::size_t n = y.size();

    task_.f(t, y, k1);
    for (std::size_t i = 0; i < n; ++i) Y_[i] = y[i] + h / 2 * k1[i];
    task_.f(t + h / 2, Y_, k2);
    for (std::size_t i = 0; i < n; ++i) Y_[i] = y[i] + h / 2 * k2[i];
    task_.f(t + h / 2, Y_, k3);
    for (std::size_t i = 0; i < n; ++i) Y_[i] = y[i] + h * k3[i];
    task_.f(stride.t_end, Y_, k4);
    for (std::size_t i = 0; i < n; ++i) change[i] = h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
  }

  Task<T>& task_;
  T h_ = 0;
  std::vector<T> Y_;
  Slopes main_;
  Slopes side_;
};

extern template Solution<double> solve(const Problem<double>&, const RK4&, const Options<double>&);

}  // namespace odes
