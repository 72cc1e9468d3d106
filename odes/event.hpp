#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <odes/real.hpp>

namespace odes {

/// The way in which an event's g changes sign, in the order in which the run meets its values.
enum class Direction { any, rising, falling };

/// A change of sign of g along the path. A zero at t0 is not one, and a touch need not fire.
template <Real T>
struct Event {
  std::function<T(T t, std::span<const T> y)> g{};
  Direction direction = Direction::any;
  /// End the run at this many hits; 0 for never.
  std::uint64_t stop_after = 0;
  /// Optional: changes the state at each hit, or something that f reads. The run restarts from there.
  std::function<void(T t, std::span<T> y)> action{};
  /// Optional: a change of sign counts only where this is true.
  std::function<bool(T t, std::span<const T> y)> only_if{};
};

}  // namespace odes
