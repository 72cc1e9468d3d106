#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <odes/detail/stepper.hpp>

namespace odes::detail {

/// Taylor's method, and on long smooth stretches the equations' collocation, which is several times as quick.
/// The series takes over again wherever that has trouble, as it alone can tell stiffness from a singularity.
template <Real T>
class SmoothRunStepper final : public SwitchingStepper<T> {
  using SwitchingStepper<T>::active_;

 public:
  SmoothRunStepper(Task<T>& task, std::unique_ptr<Stepper<T>> series)
      : task_(task), series_(std::move(series)) {
    active_ = series_.get();
  }

  Outcome start(Point<T>& point, const Start<T>& start) override {
    is_helpless_ = false;
    return active_->start(point, start);
  }

  std::optional<T> foresee(const Point<T>& from) override {
    failures_ = 0;
    series_length_ = infinity<T>();
    if (!uses_series() && (collocation_->stiffness() > 1 || last_length_ < least_part * longest_))
      return_to_series(from);
    if (uses_series() && spell_ >= wait_ && start_collocation(from)) return last_length_;
    if (!uses_series()) return std::nullopt;
    std::optional<T> length = series_->foresee(from);
    is_helpless_ = !length;
    return length;
  }

  Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) override {
    if (!uses_series() && failures_ >= most_failures) {
      return_to_series(from);
      series_length_ = foresee(from).value_or(infinity<T>());
    }
    last_length_ = abs(stride.h);
    if (last_length_ > series_length_) return {Status::no_convergence};
    const Attempt result = active_->attempt(from, stride, change);
    failures_ += result.status != Status::success || result.error > 1 ? 1 : 0;
    return result;
  }

  void accept() override {
    active_->accept();
    longest_ = std::max(longest_, last_length_);
    spell_ = uses_series() && (failures_ > 0 || stiffness_ > 0) ? 0 : spell_ + 1;
  }

  [[nodiscard]] bool is_helpless() const override { return is_helpless_; }
  [[nodiscard]] double stiffness() const override {
    return stiffness_ = uses_series() ? series_->stiffness() : 0;
  }

 private:
  static constexpr std::uint64_t least_wait = 32;
  /// A short run is left to the series, whose shorter steps give more rows. It takes a millisecond or so.
  static constexpr std::uint64_t first_wait_of_one_variable = 4000;
  /// In one step.
  static constexpr int most_failures = 4;
  /// Steps that shrink to this part of the longest may be closing in on a singularity.
  static constexpr double least_part = 1e-6;

  [[nodiscard]] bool uses_series() const { return active_ == series_.get(); }

  bool start_collocation(const Point<T>& from) {
    collocation_ = task_.equations->make_collocation(task_, T(task_.direction() * last_length_));
    if (!collocation_) wait_ = UINT64_MAX;
    if (collocation_) change_to(*collocation_, from);
    return collocation_ != nullptr;
  }

  /// A spell that was not much longer than the wait for it doubles the next wait.
  void return_to_series(const Point<T>& from) {
    wait_ = spell_ > 8 * wait_ ? least_wait : 2 * wait_;
    collocation_.reset();
    change_to(*series_, from);
  }

  void change_to(Stepper<T>& stepper, const Point<T>& from) {
    this->hand_over(stepper, from);
    spell_ = 0;
    longest_ = 0;
  }

  Task<T>& task_;
  std::unique_ptr<Stepper<T>> series_, collocation_;

  /// After a change in the middle of a step, as the controller has then not heard of it.
  T series_length_ = infinity<T>();
  T last_length_ = 0, longest_ = 0;
  /// The steps since the last change or trouble, and how many the series must take.
  std::uint64_t spell_ = 0;
  std::uint64_t wait_ = std::max<std::uint64_t>(
      least_wait,
      first_wait_of_one_variable / std::max<std::size_t>(task_.size(), task_.size() * task_.size() / 4));
  int failures_ = 0;
  mutable double stiffness_ = 0;  // as last asked
  bool is_helpless_ = false;
};

}  // namespace odes::detail
