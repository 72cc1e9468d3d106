#pragma once

#include <cstddef>
#include <limits>

#include <odes/detail/gauss/kernels.hpp>
#include <odes/detail/gauss/tableau.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail {

/// Solves Gauss's stage equations Y_k = y + sum_j mu_kj h b_j f(Y_j) by fixed-point iteration.
template <Real T>
class GaussStages {
 public:
  GaussStages(Task<T>& task, const GaussTableau<T>& tableau)
      : task_(task),
        tableau_(tableau),
        n_(task.size()),
        s_(tableau.c.size()),
        kernels_(gauss_kernels<T>(s_)),
        goal_(std::max<T>(4 * epsilon<T>(), task.traits.subdivides ? task.options.rtol : T(0))),
        times_(s_),
        hb_(s_),
        weight_(n_),
        y_(n_),
        dy_(n_),
        F_(n_ * s_),
        L_(n_ * s_),
        Y_(n_ * s_),
        guess_matrix_(s_ * s_) {}

  /// h b_j f(Y_j) after solve().
  [[nodiscard]] const AlignedVector<T>& contributions() const { return L_; }

  /// The Legendre modes of h f along the solved step; see GaussTableau::modes.
  void find_modes(AlignedVector<T>& modes) const {
    kernels_.combine({.n = n_, .s = s_}, tableau_.modes.data(), L_.data(), nullptr, modes.data());
  }

  /// Guesses the stages from an earlier step's polynomial. The new step begins at that one's start or end,
  /// and is `length` times as long.
  void guess(const Point<T>& from, const AlignedVector<T>& modes, bool at_end, const T& length) {
    if (at_end != guess_at_end_ || length != guess_length_) {
      guess_at_end_ = at_end;
      guess_length_ = length;
      // Beyond the step, mode m grows as 5.8^m, and its rounding error with it.
      const std::size_t count = at_end ? static_cast<std::size_t>(working_bits<T>() / 4) : s_;
      kernels_.integrals(s_, tableau_.c.data(), T(at_end ? 1 : 0), length, count, guess_matrix_.data());
      for (std::size_t k = 0; k < s_; ++k) guess_matrix_[k] = length * tableau_.c[k];  // counted from `from`
    }
    kernels_.combine({.n = n_, .s = s_}, guess_matrix_.data(), modes.data(), from.y.data(), Y_.data());
  }

  /// Iterates from the guess, if there is one, and from constant stages if that fails.
  Status solve(const Point<T>& from, const Stride<T>& stride, bool guessed, bool can_be_halved) {
    for (std::size_t k = 0; k < s_; ++k) {
      times_[k] = task_.confined(stride.time(from.t, tableau_.c[k]));
      hb_[k] = stride.h * tableau_.b[k];
    }
    if (guessed && iterate(from, can_be_halved) == Status::success) return Status::success;
    for (std::size_t i = 0; i < n_; ++i) std::fill_n(&Y_[i * s_], s_, from.y[i]);
    return iterate(from, can_be_halved);
  }

 private:
  static constexpr int most_sweeps_per_bit = 8;
  static constexpr int sweeps_to_stall = 4;

  Status iterate(const Point<T>& from, bool can_be_halved) {
    const StageArrays<T> arrays{n_,         s_,        from.y.data(), from.carry.data(),
                                hb_.data(), F_.data(), L_.data(),     Y_.data()};
    T least = std::numeric_limits<T>::infinity();
    weigh(from);
    for (int sweep = 0, stalled = 0; sweep < most_sweeps_per_bit * working_bits<T>(); ++sweep) {
      evaluate();
      const T change = kernels_.sweep(arrays, tableau_.mu.data(), weight_.data());
      if (change <= goal_) return Status::success;
      if (!isfinite(change) && !all_finite<T>(Y_))
        return sweep < 2 ? Status::non_finite : Status::no_convergence;
      if (change > 1 && sweep < sweeps_to_stall) {
        weigh(from);  // the guess did not show how large the variables are
      } else if (change < least) {
        least = change;
        stalled = 0;
      } else if (++stalled >= sweeps_to_stall) {
        if (change <= 64 * goal_) return Status::success;  // rounding keeps it from falling further
        if (!discount_tiny_variables() && (stalled > 8 * sweeps_to_stall || change > 1e6 * least)) {
          // With no shorter step to turn to, settle for what the noise in f allows.
          const bool noise = !can_be_halved && change * change < epsilon<T>() / 1024;
          return noise ? Status::success : Status::no_convergence;
        }
      }
    }
    return Status::no_convergence;
  }

  /// Changes are measured against each variable's own size over the step.
  void weigh(const Point<T>& from) {
    for (std::size_t i = 0; i < n_; ++i) {
      const T size = abs(from.y[i]) + abs(Y_[i * s_ + s_ / 2]) + abs(Y_[i * s_ + s_ - 1]);
      weight_[i] = 3 / (size + std::numeric_limits<T>::min() / epsilon<T>());
    }
  }

  /// A variable that is nothing but rounding error never settles, so in a stall the tiny ones are judged by
  /// the size of the others. Returns whether there were any.
  bool discount_tiny_variables() {
    const T least_weight = *std::min_element(weight_.begin(), weight_.end());
    bool found = false;
    for (T& weight : weight_) {
      if (weight * sqrt(epsilon<T>()) <= least_weight) continue;
      weight = least_weight;
      found = true;
    }
    return found;
  }

  void evaluate() {
    task_.stats.f_calls += s_;
    if (task_.problem.f_batch) return task_.problem.f_batch(times_, Y_, F_);
    for (std::size_t k = 0; k < s_; ++k) {
      for (std::size_t i = 0; i < n_; ++i) y_[i] = Y_[i * s_ + k];
      task_.problem.f(times_[k], y_, dy_);
      for (std::size_t i = 0; i < n_; ++i) F_[i * s_ + k] = dy_[i];
    }
  }

  Task<T>& task_;
  const GaussTableau<T>& tableau_;
  std::size_t n_;
  std::size_t s_;
  GaussKernelTable<T> kernels_;
  T goal_;
  AlignedVector<T> times_, hb_, weight_, y_, dy_, F_, L_, Y_, guess_matrix_;
  bool guess_at_end_ = false;
  T guess_length_ = 0;
};

}  // namespace odes::detail
