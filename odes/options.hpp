#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <odes/event.hpp>
#include <odes/real.hpp>
#include <odes/step.hpp>
#include <odes/terms.hpp>

namespace odes {

/// An absolute tolerance: one value for all variables, or one each.
template <Real T>
class Tolerance {
 public:
  template <std::convertible_to<T> Number>
  Tolerance(const Number& value) : values_{T(value)} {}
  Tolerance(std::initializer_list<T> values) : values_(values) {}
  Tolerance(std::vector<T> values) : values_(std::move(values)) {}

  /// The tolerance of variable i.
  const T& operator[](std::size_t i) const { return values_[values_.size() == 1 ? 0 : i]; }
  [[nodiscard]] std::span<const T> values() const { return values_; }

  [[nodiscard]] std::vector<T> for_each_of(std::size_t count) const {
    return values_.size() == 1 ? std::vector<T>(count, values_[0]) : values_;
  }

  bool operator==(const Tolerance&) const = default;

 private:
  std::vector<T> values_;
};

enum class Action { proceed, stop };

/// How to solve and what to keep. An option that the method cannot honour is refused.
template <Real T>
struct Options {
  /// Each step's error in variable i is held near atol[i] + rtol * |y[i]|. (float cannot reach 1e-8.)
  T rtol = std::max<T>(T(1e-8), 32 * detail::epsilon<T>());
  Tolerance<T> atol = T(1e-10);

  /// Step sizes are positive in either direction. max_step may be infinite.
  std::optional<T> fixed_step{};
  std::optional<T> first_step{};
  std::optional<T> max_step{};
  /// If unset, 10^7 adaptive steps or 10^10 fixed ones, and an explicit method that stiffness would hold
  /// back until then gives up early.
  std::optional<std::uint64_t> max_steps{};

  /// Rows at t0, at each multiple of this time after it, and where the run ends.
  std::optional<T> save_interval{};
  /// Rows at exactly these times, which lie in the span and in the run's order.
  /// With neither this nor save_interval, there is a row at t0 and after every step.
  std::vector<T> save_at{};
  /// Whether the Solution keeps the rows.
  bool save = true;
  /// Whether the Solution keeps what Solution::at needs.
  bool dense = false;

  /// Called after each accepted step.
  std::function<Action(const Step<T>&)> observer{};
  std::vector<Event<T>> events{};
  /// Called with each row as it is made. With save = false, this streams a run of any length.
  std::function<void(const Row<T>&)> on_row{};

  /// Times at which f may jump, in any order. Steps end there, and each side sees its own f.
  std::vector<T> breakpoints{};

  /// What messages call these options.
  Terms terms{};

  /// Only for a problem from Equations. If set, atol[i] is at most this part of the largest size that
  /// variable i has had, and gives way to the rounding error of f. With a huge atol, the run is then the same
  /// in any units.
  std::optional<Tolerance<T>> own_atol{};
};

}  // namespace odes
