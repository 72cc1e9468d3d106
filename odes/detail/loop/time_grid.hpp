#pragma once

#include <cstdint>

#include <odes/real.hpp>

namespace odes::detail {

/// Evenly spaced times from t0 that end at t_end exactly, with no point lost and no sliver added by rounding.
template <Real T>
class TimeGrid {
 public:
  /// The spacing is positive and coarse enough for the times to differ. t_end may be infinite.
  TimeGrid(const T& t0, const T& t_end, const T& spacing)
      : t0_(t0), t_end_(t_end), h_(t_end < t0 ? T(-spacing) : spacing), per_unit_(round(1 / h_)) {
    if (per_unit_ == 0 || 1 / per_unit_ != h_) per_unit_ = 0;
    const T slack = std::min<T>(T(0.25), 4 * epsilon<T>() * std::max<T>(abs(t0), abs(t_end)) / spacing);
    const T count = std::clamp<T>(ceil((t_end - t0) / h_ - slack), T(1), T(1e18));
    intervals_ = t0 == t_end ? 0 : static_cast<std::uint64_t>(count);
  }

  /// Makes the last two intervals equal if the very last is short.
  void avoid_short_ending() {
    if (intervals_ > 1 && 2 * abs(length(intervals_ - 1)) < abs(h_))
      shift_ = (length(intervals_ - 1) - h_) / 2;
  }

  [[nodiscard]] std::uint64_t intervals() const { return intervals_; }

  [[nodiscard]] T time(std::uint64_t k) const { return k >= intervals_ ? t_end_ : T(t0_ + offset(k)); }

  /// The signed length of the interval that starts at point k.
  [[nodiscard]] T length(std::uint64_t k) const {
    if (k + 2 == intervals_) return h_ + shift_;
    return k + 1 < intervals_ ? h_ : T((t_end_ - t0_) - offset(k));
  }

 private:
  // 3 / 10 is the number that reads as 0.3, which 3 * 0.1 is not.
  [[nodiscard]] T offset(std::uint64_t k) const {
    return (per_unit_ != 0 ? T(T(k) / per_unit_) : T(T(k) * h_)) + (k + 1 == intervals_ ? shift_ : T(0));
  }

  T t0_;
  T t_end_;
  T h_;
  T per_unit_;
  T shift_ = 0;  // of the last point but one
  std::uint64_t intervals_ = 0;
};

}  // namespace odes::detail
