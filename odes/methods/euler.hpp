#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/solve.hpp>

namespace odes {
namespace detail {
template <Real T>
class EulerStepper;
}

/// Explicit Euler, of order 1: a contrast for teaching, and the shortest method to read. Needs fixed_step.
struct Euler {
  [[nodiscard]] constexpr MethodTraits traits() const { return {.name = "Euler", .order = 1}; }

  template <Real T>
  using Stepper = detail::EulerStepper<T>;
};

template <Real T>
class detail::EulerStepper final : public Stepper<T> {
 public:
  EulerStepper(Task<T>& task, const Euler& /*method*/) : task_(task), slope_(task.size()) {}

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    h_ = stride.h;
    task_.f(from.t, from.y, slope_);
    polynomial(1, change);
    return {};
  }

  void polynomial(const T& theta, std::span<T> change) override {
    for (std::size_t i = 0; i < change.size(); ++i) change[i] = theta * h_ * slope_[i];
  }

  [[nodiscard]] std::size_t degree() const override { return 1; }

 private:
  Task<T>& task_;
  T h_ = 0;
  std::vector<T> slope_;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const Euler&);

}  // namespace odes
