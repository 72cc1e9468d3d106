#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <odes/detail/gauss/error.hpp>
#include <odes/detail/gauss/stages.hpp>

namespace odes::detail {

template <Real T>
class GaussStepper final : public Stepper<T> {
 public:
  /// `Method` is GaussLegendre.
  template <class Method>
  GaussStepper(Task<T>& task, const Method& method)
      : task_(task),
        n_(task.size()),
        s_(static_cast<std::size_t>(method.stages)),
        solver_(task, GaussTableau<T>::of(s_)),
        modes_(n_ * s_),
        new_modes_(n_ * s_),
        integrals_(s_) {}

  Outcome start(Point<T>& /*point*/, const Start<T>& /*start*/) override {
    h_ = 0;
    return {};
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    new_h_ = stride.h;
    const bool guessed = abs(stride.h) <= farthest_guess * abs(h_);
    if (guessed) solver_.guess(from, modes_, true, stride.h / h_);
    const Status status = solver_.solve(from, stride, guessed, task_.traits.subdivides);
    if (status != Status::success) return {status};
    solver_.find_modes(new_modes_);
    for (std::size_t i = 0; i < n_; ++i) change[i] = new_modes_[i * s_];  // P_0 = 1, so this is the sum of L
    if (!task_.traits.subdivides) return {};
    return {.error = estimate_error(from), .error_order = static_cast<int>(2 * s_ + 1)};
  }

  void accept() override {
    h_ = new_h_;
    std::swap(modes_, new_modes_);
  }

  void polynomial(const T& theta, std::span<T> change) override {
    legendre_integrals<T>(theta, integrals_);
    for (std::size_t i = 0; i < n_; ++i) {
      change[i] = 0;
      for (std::size_t m = 0; m < s_; ++m) change[i] += integrals_[m] * modes_[i * s_ + m];
    }
  }

  /// Between the step's ends the polynomial has only order s, so it serves as the guess for a shorter step.
  bool side_step(const Point<T>& from, const Stride<T>& part, std::span<T> change) override {
    solver_.guess(from, modes_, false, part.h / h_);
    const Status status = solver_.solve(from, part, true, false);
    // The whole step converged, so only noise in f can stall a part of it. The polynomial is then no worse.
    if (status == Status::no_convergence) return false;
    for (std::size_t i = 0; i < n_; ++i) {
      change[i] = status == Status::success ? T(0) : not_a_number<T>();
      for (std::size_t k = 0; k < s_; ++k) change[i] += solver_.contributions()[i * s_ + k];
    }
    return true;
  }

  [[nodiscard]] std::size_t degree() const override { return 2 * s_; }

 private:
  /// The last step's polynomial is no guess for a step more than so many times as long.
  static constexpr int farthest_guess = 4;

  [[nodiscard]] double estimate_error(const Point<T>& from) const {
    T worst = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const T* const mode = &new_modes_[i * s_];
      const T error = unseen_mode<T>({mode, s_});
      if (error == 0) continue;
      const T size = std::max<T>(abs(from.y[i]), abs(from.y[i] + mode[0]));
      worst = std::max<T>(worst, error / task_.tolerance(i, size));
    }
    return static_cast<double>(worst);
  }

  Task<T>& task_;
  std::size_t n_;
  std::size_t s_;
  GaussStages<T> solver_;
  T h_ = 0;  // of the accepted step, as are modes_
  T new_h_ = 0;
  AlignedVector<T> modes_, new_modes_, integrals_;
};

}  // namespace odes::detail
