#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <odes/detail/taylor/smooth_run.hpp>
#include <odes/methods/dormand_prince8.hpp>
#include <odes/methods/radau_iia.hpp>
#include <odes/methods/taylor.hpp>

namespace odes {
namespace detail {
template <Real T>
class AutomaticStepper;
}

/// An explicit method while that pays, and RadauIIA while the problem is stiff. For a problem from Equations
/// at a tight tolerance the explicit one is Taylor, and on long smooth stretches Gauss's method. Else it is
/// DormandPrince8. A DAE gets RadauIIA throughout, and so does any other f at a tolerance beyond
/// DormandPrince8's digits.
struct Automatic {
  [[nodiscard]] constexpr MethodTraits traits() const {
    return {.name = "Automatic", .adaptive = true, .stiff = true};
  }

  template <Real T>
  using Stepper = detail::AutomaticStepper<T>;
};

template <Real T>
class detail::AutomaticStepper final : public SwitchingStepper<T> {
  using SwitchingStepper<T>::active_;

 public:
  AutomaticStepper(Task<T>& task, const Automatic& /*method*/) : task_(task) {
    auto width = static_cast<double>(task.problem.band ? task.problem.band->lower : task.size());
    if (task.problem.sparsity) width = std::sqrt(static_cast<double>(task.size()));  // as for a square grid
    implicit_cost_ = 1 + width * width / width_of_equal_cost / width_of_equal_cost;
    // At a tight tolerance, stiffness holds explicit steps down well before they become unstable.
    stiff_from_ = std::clamp(4 * std::pow(static_cast<double>(task.options.rtol), 0.125), 0.1, 0.4);
    const bool too_fine = task.options.rtol < pow(T(10), -DormandPrince8{}.traits().digits);
    const bool uses_series = task.equations != nullptr && !task.options.fixed_step &&
                             task.options.rtol < T(series_win_below) &&
                             task.given_atol()[0] < T(100 * series_win_below);
    if (is_ode(task.problem) && uses_series) {
      explicit_ = std::make_unique<SmoothRunStepper<T>>(task, make_stepper(task, Taylor{}));
    } else if (is_ode(task.problem) && !(too_fine && task.given_atol()[0] < T(1e-20))) {
      explicit_ = make_stepper(task, DormandPrince8{});
    }
    active_ = explicit_ ? explicit_.get() : &implicit();
  }

  Outcome start(Point<T>& point, const Start<T>& start) override {
    if (start.is_stiff && is_explicit()) change_method(point);
    if (start.is_stiff) signs_ = 0;
    return active_->start(point, start);
  }

  std::optional<T> foresee(const Point<T>& from) override {
    if (explicit_ && signs_ >= signs_to_switch * implicit_cost_ + extra_signs_) change_method(from);
    std::optional<T> length = active_->foresee(from);
    if (is_explicit() && active_->is_helpless()) change_method(from);
    return length;
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    Attempt result = active_->attempt(from, stride, change);
    if (!is_explicit()) return result;
    const bool fixed = task_.options.fixed_step.has_value();
    const bool usable = result.status == Status::success && (fixed || result.error <= 1);
    stiffness_ = usable ? active_->stiffness() : 0;
    // A fixed step cannot shrink, so the switch cannot wait.
    if ((fixed && (!usable || stiffness_ > 1)) || (!usable && active_->is_helpless())) {
      change_method(from);
      return active_->attempt(from, stride, change);
    }
    // An instability that is still below atol passes the error test, and can yet turn a small variable's
    // sign.
    if (stiffness_ > unstable_from && result.error > least_unstable_error)
      result.error = std::pow(stiffness_, 8);
    result.greatest_growth = std::min(result.greatest_growth, 0.9 / std::clamp(stiffness_, 0.1, 2.0));
    return result;
  }

  void accept() override {
    active_->accept();
    if (!explicit_ || task_.options.fixed_step) return;
    if (is_explicit()) {
      signs_ = std::max(signs_ + (stiffness_ > stiff_from_ ? 1 : -0.5), 0.0);
    } else if (++implicit_steps_ % steps_per_look == 0) {
      const bool explicit_is_cheaper = active_->stiffness() < mild_below * implicit_cost_;
      signs_ = explicit_is_cheaper ? signs_ + steps_per_look * implicit_cost_ / 2 : 0;
    }
  }

 private:
  static constexpr double series_win_below = 2e-12;
  /// These are values of Stepper::stiffness. Its estimate is rough, and means nothing for a step with next
  /// to no error.
  static constexpr double unstable_from = 1.2;
  static constexpr double least_unstable_error = 1e-6;
  static constexpr double mild_below = 0.2;
  /// A switch waits until the steps that call for it have cost as much as so many implicit ones.
  static constexpr double signs_to_switch = 3;
  /// With this many variables, or lower diagonals, factoring costs as much as the rest of a step.
  static constexpr double width_of_equal_cost = 12;
  static constexpr int steps_per_look = 4;
  static constexpr double wait_growth = 2;

  [[nodiscard]] bool is_explicit() const { return active_ == explicit_.get(); }

  /// It is made when first needed, as its matrices may be large.
  Stepper<T>& implicit() {
    if (!implicit_) implicit_ = make_stepper(task_, RadauIIA{});
    return *implicit_;
  }

  void change_method(const Point<T>& from) {
    // An implicit spell that ends as soon as it can was not worth its switch, so the next must wait twice as
    // long.
    if (!is_explicit()) {
      const double shortest_spell = signs_to_switch * steps_per_look + wait_growth * extra_signs_;
      extra_signs_ = implicit_steps_ <= shortest_spell ? wait_growth * (extra_signs_ + 1) : 0;
    }
    this->hand_over(is_explicit() ? implicit() : *explicit_, from);
    signs_ = 0;
    implicit_steps_ = 0;
  }

  Task<T>& task_;
  std::unique_ptr<Stepper<T>> explicit_;
  std::unique_ptr<Stepper<T>> implicit_;

  double implicit_cost_;  // of a step, in explicit steps
  double stiff_from_;
  double stiffness_ = 0;    // of the last explicit attempt
  double signs_ = 0;        // that the other method would do better
  double extra_signs_ = 0;  // that a switch needs after spells that did not pay
  int implicit_steps_ = 0;
};

extern template std::unique_ptr<detail::Stepper<double>> detail::make_stepper(detail::Task<double>&,
                                                                              const Automatic&);

}  // namespace odes
