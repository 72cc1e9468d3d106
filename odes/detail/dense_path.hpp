#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include <odes/real.hpp>

namespace odes::detail {

/// The whole path, as each step's states at Chebyshev points. It owes nothing to the method or to f, so it
/// outlives both.
template <Real T>
class DensePath {
 public:
  /// Begins the path, or lets it jump to a new state. At a jump, at() gives the state before it.
  void start(const T& t, std::span<const T> y) {
    n_ = y.size();
    ends_.push_back(t);
    last_points_.push_back(states_.size() / n_);
    states_.insert(states_.end(), y.begin(), y.end());
  }

  /// Adds the piece up to t_end. state_at(fraction) gives the state that far through it, as a span.
  template <class StateAt>
  void extend(const T& t_end, std::size_t degree, StateAt state_at) {
    std::vector<T>& nodes = nodes_by_degree_[degree];
    for (std::size_t j = nodes.size(); j <= degree; ++j) {
      nodes.push_back(j == degree ? T(1) : T((1 - cos(pi<T>() * T(j) / T(degree))) / 2));
    }
    for (std::size_t j = 1; j <= degree; ++j) {
      const std::span<const T> y = state_at(nodes[j]);
      states_.insert(states_.end(), y.begin(), y.end());
    }
    ends_.push_back(t_end);
    last_points_.push_back(last_points_.back() + degree);
  }

  [[nodiscard]] std::vector<T> at(const T& time) const {
    if (ends_.empty()) throw std::out_of_range("Solution::at needs options.dense");
    const bool forwards = ends_.front() <= ends_.back();
    const auto [low, high] = std::minmax(ends_.front(), ends_.back());
    const T t = std::clamp(time, low, high);
    if (!(abs(t - time) <= 4 * shortest_step(t))) {  // 3 * 0.1 still counts as 0.3
      throw std::out_of_range("Solution::at: the time is off the path");
    }
    const auto after = std::partition_point(ends_.begin(), ends_.end(),
                                            [&](const T& end) { return forwards ? end < t : end > t; });
    const auto k = static_cast<std::size_t>(after - ends_.begin());
    if (ends_[k] == t) return point(last_points_[k]);
    return interpolate(last_points_[k - 1], last_points_[k] - last_points_[k - 1],
                       (t - ends_[k - 1]) / (ends_[k] - ends_[k - 1]));
  }

 private:
  [[nodiscard]] std::vector<T> point(std::size_t index) const {
    return {states_.data() + index * n_, states_.data() + (index + 1) * n_};
  }

  /// The barycentric formula (Berrut and Trefethen, SIAM Review 46, 2004, equations 4.2 and 5.4).
  [[nodiscard]] std::vector<T> interpolate(std::size_t first, std::size_t degree, const T& x) const {
    const std::vector<T>& nodes = nodes_by_degree_.at(degree);
    std::vector<T> y(n_, T(0));
    T total = 0;
    for (std::size_t j = 0; j <= degree; ++j) {
      if (abs(x - nodes[j]) <= epsilon<T>() * epsilon<T>()) return point(first + j);
      const T weight = T(j % 2 == 0 ? 1 : -1) / ((j == 0 || j == degree ? 2 : 1) * (x - nodes[j]));
      for (std::size_t i = 0; i < n_; ++i) {
        y[i] += weight * (states_[(first + j) * n_ + i] - states_[first * n_ + i]);
      }
      total += weight;
    }
    for (std::size_t i = 0; i < n_; ++i) y[i] = states_[first * n_ + i] + y[i] / total;
    return y;
  }

  std::size_t n_ = 0;
  std::vector<T> ends_;
  std::vector<std::size_t> last_points_;
  std::vector<T> states_;
  std::map<std::size_t, std::vector<T>> nodes_by_degree_;
};

}  // namespace odes::detail
