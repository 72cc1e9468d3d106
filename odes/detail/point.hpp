// The solver's state, and its exact bookkeeping.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/real.hpp>

namespace odes::detail {

/// The true state is y + carry + turns * period.
template <Real T>
struct Point {
  Point(const T& t0, const std::vector<T>& y0)
      : t(t0), y(y0), carry(y0.size(), T(0)), turns(carry), unwrapped(y0) {}

  friend void swap(Point& a, Point& b) noexcept {
    std::swap(a.t, b.t);
    a.y.swap(b.y);
    a.carry.swap(b.carry);
    a.turns.swap(b.turns);
    a.unwrapped.swap(b.unwrapped);
  }

  T t;
  std::vector<T> y;
  /// What rounding has left out of y.
  std::vector<T> carry;
  std::vector<T> turns;
  /// The state as users see it.
  std::vector<T> unwrapped;
};

/// Adds to points without losing what rounding leaves out, and keeps periodic variables small.
template <Real T>
class CompensatedSum {
 public:
  CompensatedSum(std::vector<T> periods, std::size_t n) : period_(std::move(periods)), excess_(n, T(0)) {
    period_.resize(n, T(0));
    for (std::size_t i = 0; i < n; ++i) {
      // If P is k pi + d with d tiny, then tan P is d: the rounding error of P, to full precision.
      const T d = sin(period_[i]) / cos(period_[i]);
      if (period_[i] < 64 && abs(d) <= 2 * epsilon<T>() * period_[i]) excess_[i] = d;
    }
  }

  /// to <- from + increment, by compensated summation (Higham, Accuracy and Stability, 4.3).
  void advance(const Point<T>& from, std::span<const T> increment, Point<T>& to) const {
    for (std::size_t i = 0; i < increment.size(); ++i) {
      add(from.y[i], increment[i] + from.carry[i], to.y[i], to.carry[i]);
      to.turns[i] = from.turns[i];
      reduce(to, i);
      to.unwrapped[i] = to.y[i];
      if (to.turns[i] != 0) to.unwrapped[i] += to.turns[i] * period_[i] - to.turns[i] * excess_[i];
    }
  }

  void reduce(Point<T>& point) const {
    for (std::size_t i = 0; i < point.y.size(); ++i) reduce(point, i);
  }

  /// Gives the point a new state. Variables that keep their value also keep their extra digits.
  void assign(std::span<const T> unwrapped, Point<T>& point) const {
    for (std::size_t i = 0; i < unwrapped.size(); ++i) {
      if (unwrapped[i] == point.unwrapped[i]) continue;
      point.y[i] = point.unwrapped[i] = unwrapped[i];
      point.carry[i] = point.turns[i] = 0;
      reduce(point, i);
    }
  }

 private:
  /// sum + error = a + b exactly (Knuth's two-sum).
  static void add(const T& a, const T& b, T& sum, T& error) {
    sum = a + b;
    const T b_part = sum - a;
    error = (a - (sum - b_part)) + (b - b_part);
  }

  void reduce(Point<T>& point, std::size_t i) const {
    const T& period = period_[i];
    if (period == 0 || !(2 * abs(point.y[i]) > period)) return;
    T rest = fmod(point.y[i], period);  // exact, as is the subtraction below
    if (2 * abs(rest) > period) rest -= rest > 0 ? period : T(-period);
    const T turns = round((point.y[i] - rest) / period);
    point.turns[i] += turns;
    add(rest, point.carry[i] + turns * excess_[i], point.y[i], point.carry[i]);
  }

  std::vector<T> period_;
  std::vector<T> excess_;  // of the stored period over the one meant
};

}  // namespace odes::detail
