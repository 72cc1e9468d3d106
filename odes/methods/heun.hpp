#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/solve.hpp>

namespace odes {
namespace detail {
template <Real T>
class HeunStepper;
}

/// Heun's method, of order 2: the mean of the slopes at both ends of Euler's step. Needs fixed_step.
struct Heun {
  [[nodiscard]] constexpr MethodTraits traits() const { return {.name = "Heun", .order = 2}; }

  template <Real T>
  using Stepper = detail::HeunStepper<T>;
};

template <Real T>
class detail::HeunStepper final : public Stepper<T> {
 public:
  HeunStepper(Task<T>& task, const Heun& /*method*/) : task_(task), Y_(task.size()), k1_(Y_), k2_(Y_) {}

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    h_ = stride.h;
    task_.f(from.t, from.y, k1_);
    for (std::size_t i = 0; i < Y_.size(); ++i) Y_[i] = from.y[i] + h_ * k1_[i];
    task_.f(stride.t_end, Y_, k2_);
    polynomial(1, change);
    return {};
  }

  void polynomial(const T& theta, std::span<T> change) override {
    for (std::size_t i = 0; i < change.size(); ++i)
      change[i] = theta * h_ * (k1_[i] + theta / 2 * (k2_[i] - k1_[i]));
  }

  [[nodiscard]] std::size_t degree() const override { return 2; }

 private:
  Task<T>& task_;
  T h_ = 0;
  std::vector<T> Y_, k1_, k2_;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const Heun&);

}  // namespace odes
