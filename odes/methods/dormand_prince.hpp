#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <odes/solve.hpp>

namespace odes {
namespace detail {
template <Real T>
class DormandPrinceStepper;
}

/// The explicit pair of Dormand and Prince: order 5, with steps chosen by an error estimate of order 4.
struct DormandPrince5 {
  [[nodiscard]] constexpr MethodTraits traits() const {
    return {.name = "DormandPrince5", .order = 5, .adaptive = true};
  }

  template <Real T>
  using Stepper = detail::DormandPrinceStepper<T>;
};

/// Hairer, Norsett and Wanner, Solving ODEs I: the tableau of II.5 and the dense output of II.6.
template <Real T>
class detail::DormandPrinceStepper final : public Stepper<T> {
 public:
  DormandPrinceStepper(Task<T>& task, const DormandPrince5& /*method*/) : task_(task), Y_(task.size()) {
    k_.fill(Y_);
  }

  Outcome start(Point<T>& point, const Start<T>& /*start*/) override {
    accepted_ = false;
    return task_.first_slope(point, k_[0]);
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    if (std::exchange(accepted_, false)) std::swap(k_[0], k_[6]);  // the last stage is the next step's first
    h_ = stride.h;
    [&]<std::size_t... stage>(std::index_sequence<stage...>) {
      (evaluate<stage + 1>(from, stride, change), ...);
    }
    (std::make_index_sequence<6>{});

    double sum = 0;
    for (std::size_t i = 0; i < change.size(); ++i) {
      const T error = combine<7>(error_weights_, i);
      if (!isfinite(error)) return {.status = Status::non_finite};
      if (error == 0) continue;  // even where the tolerance is zero
      const auto ratio =
          static_cast<double>(error / task_.tolerance(i, std::max<T>(abs(from.y[i]), abs(Y_[i]))));
      sum += ratio * ratio;
    }
    return {.error = std::sqrt(sum / static_cast<double>(change.size())), .error_order = 5};
  }

  void accept() override { accepted_ = true; }

  void polynomial(const T& theta, std::span<T> change) override {
    const T rest = 1 - theta;
    for (std::size_t i = 0; i < change.size(); ++i) {
      const T whole = combine<6>(a_[6], i);
      const T first_bend = h_ * k_[0][i] - whole;
      const T second_bend = whole - h_ * k_[6][i] - first_bend;
      change[i] =
          theta *
          (whole + rest * (first_bend + theta * (second_bend + rest * combine<7>(dense_weights_, i))));
    }
  }

  [[nodiscard]] std::size_t degree() const override { return 4; }

  /// The last two stages share their time, so f's change between them shows its largest eigenvalue (Hairer
  /// and Wanner, Solving ODEs II, IV.2).
  [[nodiscard]] double stiffness() const override {
    constexpr double stability_boundary = 3.3;
    T slopes = 0;
    T states = 0;
    for (std::size_t i = 0; i < Y_.size(); ++i) {
      slopes = std::max<T>(slopes, abs(k_[6][i] - k_[5][i]));
      states = std::max<T>(states, abs(combine<6>(a_[6], i) - combine<5>(a_[5], i)));
    }
    return states > 0 ? static_cast<double>(T(abs(h_) * slopes / states)) / stability_boundary : 0;
  }

 private:
  using Weights = std::array<T, 7>;

  /// A fraction in the working precision. Both integers are exact as doubles.
  static T q(double numerator, double denominator) { return T(numerator) / T(denominator); }

  template <std::size_t count>
  [[nodiscard]] T combine(const Weights& weights, std::size_t i) const {
    T sum = weights[0] * k_[0][i];
    for (std::size_t j = 1; j < count; ++j) sum += weights[j] * k_[j][i];
    return h_ * sum;
  }

  template <std::size_t stage>
  void evaluate(const Point<T>& from, const Stride<T>& stride, std::span<T> change) {
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] = combine<stage>(a_[stage], i);
      Y_[i] = from.y[i] + change[i];
    }
    task_.f(stride.time(from.t, c_[stage]), Y_, k_[stage]);
  }

  const Weights c_{0, q(1, 5), q(3, 10), q(4, 5), q(8, 9), 1, 1};
  const std::array<Weights, 7> a_{{
      {},
      {q(1, 5)},
      {q(3, 40), q(9, 40)},
      {q(44, 45), q(-56, 15), q(32, 9)},
      {q(19372, 6561), q(-25360, 2187), q(64448, 6561), q(-212, 729)},
      {q(9017, 3168), q(-355, 33), q(46732, 5247), q(49, 176), q(-5103, 18656)},
      {q(35, 384), 0, q(500, 1113), q(125, 192), q(-2187, 6784), q(11, 84)},
  }};
  const Weights error_weights_{q(71, 57600),      0,          q(-71, 16695), q(71, 1920),
                               q(-17253, 339200), q(22, 525), q(-1, 40)};
  const Weights dense_weights_{q(-12715105075, 11282082432),  0,
                               q(87487479700, 32700410799),   q(-10690763975, 1880347072),
                               q(701980252875, 199316789632), q(-1453857185, 822651844),
                               q(69997945, 29380423)};

  Task<T>& task_;
  T h_ = 0;
  bool accepted_ = false;
  std::vector<T> Y_;
  std::array<std::vector<T>, 7> k_;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const DormandPrince5&);

}  // namespace odes
