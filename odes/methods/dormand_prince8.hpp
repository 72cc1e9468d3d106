#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/dormand_prince8_tableau.hpp>
#include <odes/solve.hpp>

namespace odes {
namespace detail {
template <Real T>
class DormandPrince8Stepper;
}

/// Dormand and Prince's explicit method of order 8, DOP853: for tight tolerances on nonstiff problems.
struct DormandPrince8 {
  /// Cancellation in the error estimate leaves 27 of the coefficients' 30 digits.
  [[nodiscard]] constexpr MethodTraits traits() const {
    return {.name = "DormandPrince8", .order = 8, .adaptive = true, .digits = 27};
  }

  template <Real T>
  using Stepper = detail::DormandPrince8Stepper<T>;
};

/// Hairer, Norsett and Wanner, Solving ODEs I, II.10.
template <Real T>
class detail::DormandPrince8Stepper final : public Stepper<T> {
 public:
  /// The step times the largest eigenvalue at which it becomes unstable.
  static constexpr double stability_boundary = 6.1;

  DormandPrince8Stepper(Task<T>& task, const DormandPrince8& /*method*/)
      : task_(task), n_(task.size()), y_(n_), Y_(n_), last_stage_(n_), k_(n_ * Tableau::stages), dense_(n_) {}

  Outcome start(Point<T>& point, const Start<T>& /*start*/) override {
    accepted_ = false;
    return task_.first_slope(point, k(0));
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    if (std::exchange(accepted_, false)) std::copy_n(k(end_stage).begin(), n_, k(0).begin());
    t_ = from.t;
    y_ = from.y;
    stride_ = stride;
    has_dense_ = false;
    stiffness_before_refit_.reset();
    evaluate<1, end_stage>();
    std::swap(Y_, last_stage_);

    double squares5 = 0;
    double squares3 = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      change[i] = combine<end_stage>(tableau_.a[end_stage], i);
      Y_[i] = y_[i] + change[i];
      const T error5 = combine<end_stage>(tableau_.error5, i);
      const T error3 = change[i] - combine<end_stage>(tableau_.order3, i);
      if (!isfinite(error5)) return {.status = Status::non_finite};
      if (error5 == 0) continue;  // even where the tolerance is zero
      const T weight = 1 / task_.tolerance(i, std::max<T>(abs(y_[i]), abs(Y_[i])));
      squares5 += square(error5 * weight);
      squares3 += square(error3 * weight);
    }
    // The errors of orders 5 and 3 extrapolate to one that behaves as h^8 (equation 10.17).
    const double error =
        squares5 == 0 ? 0 : squares5 / std::sqrt(static_cast<double>(n_) * (squares5 + squares3 / 100));
    if (error > 1 && !task_.options.fixed_step) return {.error = error, .error_order = 8};

    task_.f(stride.t_end, Y_, k(end_stage));
    if (!all_finite<T>(k(end_stage))) return {.status = Status::non_finite};
    return {.error = error, .error_order = 8, .greatest_growth = 6};
  }

  void accept() override { accepted_ = true; }

  void polynomial(const T& theta, std::span<T> change) override {
    if (!std::exchange(has_dense_, true)) prepare_dense_output();
    const Terms x = factors(theta);
    for (std::size_t i = 0; i < n_; ++i) change[i] = nested(dense_[i], x);
  }

  [[nodiscard]] std::size_t degree() const override { return 7; }

  /// Stages 11 and 12 share their time, so f's change between them shows its largest eigenvalue (Hairer and
  /// Wanner, Solving ODEs II, IV.2).
  [[nodiscard]] double stiffness() const override {
    if (stiffness_before_refit_) return *stiffness_before_refit_;
    T slopes = 0;
    T states = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const T end = y_[i] + combine<end_stage>(tableau_.a[end_stage], i);
      const T weight = 1 / (task_.tolerance(i, abs(end)) + std::numeric_limits<T>::min() / epsilon<T>());
      slopes = std::max<T>(slopes, weight * abs(k_[end_stage * n_ + i] - k_[(end_stage - 1) * n_ + i]));
      states = std::max<T>(states, weight * (abs(end - last_stage_[i]) + epsilon<T>() * abs(end)));
    }
    return states > 0 ? static_cast<double>(T(abs(stride_.h) * slopes / states)) / stability_boundary : 0;
  }

 private:
  using Tableau = DormandPrince8Tableau<T>;
  static constexpr std::size_t end_stage = 12;
  /// A sound polynomial's defect is up to a few dozen tolerances.
  static constexpr int largest_defect = 100;

  /// The dense output is in Newton's form, with a factor for each of nodes_.
  using Terms = std::array<T, 7>;

  [[nodiscard]] Terms factors(const T& theta) const {
    Terms x;
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] = j % 2 == 0 ? T(theta - nodes_[j]) : T(nodes_[j] - theta);
    return x;
  }

  static T nested(const Terms& d, const Terms& x) {
    const T high = d[3] + x[4] * (d[4] + x[5] * (d[5] + x[6] * d[6]));
    return x[0] * (d[0] + x[1] * (d[1] + x[2] * (d[2] + x[3] * high)));
  }

  static double square(const T& x) { return static_cast<double>(x) * static_cast<double>(x); }

  std::span<T> k(std::size_t stage) { return {k_.data() + stage * n_, n_}; }

  /// h times the weighted sum of the first `count` slopes. The tableau's zeros after stage 0 are skipped.
  template <std::size_t count>
  [[nodiscard]] T combine(const typename Tableau::Weights& weights, std::size_t i) const {
    constexpr std::size_t second = count < 3 ? 1 : count < 6 ? 2 : count < end_stage ? 3 : 5;
    T sum = weights[0] * k_[i];
    for (std::size_t j = second; j < count; ++j) sum += weights[j] * k_[j * n_ + i];
    return stride_.h * sum;
  }

  template <std::size_t stage, std::size_t end>
  void evaluate() {
    for (std::size_t i = 0; i < n_; ++i) Y_[i] = y_[i] + combine<stage>(tableau_.a[stage], i);
    task_.f(stride_.time(t_, tableau_.c[stage]), Y_, k(stage));
    if constexpr (stage + 1 < end) evaluate<stage + 1, end>();
  }

  /// It takes three more stages, so only steps with a row or an event pay for it.
  void prepare_dense_output() {
    evaluate<end_stage + 1, Tableau::stages>();
    for (std::size_t i = 0; i < n_; ++i) {
      Terms& d = dense_[i];
      d[0] = combine<end_stage>(tableau_.a[end_stage], i);
      d[1] = stride_.h * k_[i] - d[0];
      d[2] = d[0] - stride_.h * k_[end_stage * n_ + i] - d[1];
      for (std::size_t m = 0; m < 4; ++m) d[3 + m] = combine<Tableau::stages>(tableau_.dense[m], i);
    }
    for (std::size_t j = 0; j < nodes_.size(); ++j) nodes_[j] = T(j % 2);
    if (!task_.options.fixed_step && !satisfies_equation_midway()) refit_to_side_steps();
  }

  /// Once a fast mode has died out, a step can be far beyond its stability and still end well. But the extra
  /// stages then magnify what is left of that mode, to thousands of tolerances.
  bool satisfies_equation_midway() {
    const T half = T(1) / 2;
    const Terms x = factors(half);
    for (std::size_t i = 0; i < n_; ++i) Y_[i] = y_[i] + nested(dense_[i], x);
    const std::span<T> slope = k(Tableau::stages - 1);
    task_.f(stride_.time(t_, half), Y_, slope);
    for (std::size_t i = 0; i < n_; ++i) {
      const Terms& d = dense_[i];
      const T defect = d[0] + d[2] / 4 + d[4] / 16 + d[6] / 64 - stride_.h * slope[i];
      const T size = std::max<T>({abs(y_[i]), abs(Y_[i]), abs(y_[i] + d[0])});
      if (!(abs(defect) <= largest_defect * task_.tolerance(i, size))) return false;
    }
    return true;
  }

  /// Interpolates the ends of shorter steps, which go to Chebyshev points.
  void refit_to_side_steps() {
    stiffness_before_refit_ = stiffness();
    const Stride<T> whole = stride_;
    for (std::size_t m = 1; m < nodes_.size(); ++m) {
      const T theta = (1 - cos(pi<T>() * T(m) / T(nodes_.size()))) / 2;
      stride_ = {theta * whole.h, whole.time(t_, theta)};
      evaluate<1, end_stage>();
      const Terms x = factors(theta);
      for (std::size_t i = 0; i < n_; ++i) {
        T rest = combine<end_stage>(tableau_.a[end_stage], i);
        for (std::size_t j = 0; j < m; ++j) rest = rest / x[j] - dense_[i][j];
        dense_[i][m] = rest / x[m];
      }
      if (m + 1 < nodes_.size()) nodes_[m + 1] = theta;
    }
    stride_ = whole;
  }

  Task<T>& task_;
  const Tableau& tableau_ = Tableau::get();
  std::size_t n_;
  T t_ = 0;
  Stride<T> stride_{};
  std::vector<T> y_, Y_, last_stage_, k_;
  std::vector<Terms> dense_;
  Terms nodes_{};
  std::optional<double> stiffness_before_refit_;
  bool accepted_ = false;
  bool has_dense_ = false;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const DormandPrince8&);

}  // namespace odes
