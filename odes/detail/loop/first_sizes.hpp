// A variable that starts at 0 has no size yet. This finds a small one for it that is free of units.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <odes/problem.hpp>

namespace odes::detail {

/// Which entry of f gives a variable's rate, and its mass there: 0 for an algebraic variable.
template <Real T>
std::vector<typename Mass<T>::Entry> rates_of(const Mass<T>& mass, std::size_t n) {
  std::vector<typename Mass<T>::Entry> rates;
  for (std::size_t i = 0; i < n; ++i) rates.push_back({i, i, T(mass.is_identity() ? 1 : 0)});
  for (const auto& entry : mass.entries()) {
    if (abs(entry.value) > abs(rates[entry.col].value)) rates[entry.col] = entry;
  }
  return rates;
}

/// How far each variable of size 0 moves in a short time: first those that f moves at once, then those that
/// these move, and so on. The time is short enough once no such move doubles or stops an earlier one, and no
/// other variable would reach 0 in it.
template <Real T>
class FirstSizes {
 public:
  explicit FirstSizes(std::vector<typename Mass<T>::Entry> rates)
      : rates_(std::move(rates)), y_(rates_.size()), f_(y_), first_rates_(y_) {}

  /// `span` is the signed time to the run's end. Returns the time that was used.
  template <class F>
  T find(F&& f, const T& t, std::span<const T> y, const T& span, std::span<T> sizes) {
    constexpr int first_part = 1024, most_tries = 60;
    T time = span / first_part;
    if (std::ranges::none_of(sizes, [](const T& size) { return size == 0; })) return abs(time);
    for (int tries = 0; tries < most_tries && abs(time) > first_part * shortest_step(t); ++tries) {
      const T excess = move(f, t, y, time, sizes);
      if (excess <= 1) break;
      time /= isfinite(excess) ? std::clamp<T>(sqrt(excess), T(4), T(1e6)) : T(first_part);
      std::ranges::copy(y, y_.begin());
    }
    for (std::size_t i = 0; i < y.size(); ++i) sizes[i] = std::max<T>(sizes[i], abs(y_[i]));
    return abs(time);
  }

 private:
  /// Longer chains of variables are families, which share a size.
  static constexpr int most_rounds = 66;

  /// Returns by how much the time is too long.
  template <class F>
  T move(F& f, const T& t, std::span<const T> y, const T& time, std::span<const T> sizes) {
    std::ranges::copy(y, y_.begin());
    std::ranges::fill(first_rates_, T(0));
    for (int round = 0; round < most_rounds; ++round) {
      f(t + time, y_, f_);
      bool has_moved = false;
      T excess = 0;
      for (const auto& [row, i, mass] : rates_) {
        if (mass == 0) continue;
        const T rate = f_[row] / mass;
        if (!isfinite(rate)) return infinity<T>();
        if (first_rates_[i] != 0) {
          excess = std::max<T>(excess, 2 * abs(rate / first_rates_[i] - 1));
        } else if (sizes[i] != 0) {
          if (y[i] != 0) excess = std::max<T>(excess, -time * rate / y[i]);
        } else if (rate != 0) {
          y_[i] = time * (first_rates_[i] = rate);
          has_moved = true;
        }
      }
      if (excess > 1 || !has_moved) return excess;
    }
    return 0;
  }

  std::vector<typename Mass<T>::Entry> rates_;
  std::vector<T> y_, f_, first_rates_;
};

}  // namespace odes::detail
