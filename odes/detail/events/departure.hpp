// After an action the path starts on the event's own root, or a rounding error past it. This finds to which
// side it leaves, so that the root neither fires twice nor hides the next one, however soon that comes.
#pragma once

#include <concepts>

#include <odes/detail/events/roots.hpp>

namespace odes::detail {

template <Real T>
struct Departure {
  enum class Kind { stays, leaves, sinks };
  Kind kind = Kind::stays;
  /// If it leaves: the first sample that lies on its new side.
  Sample<T> first{};
};

/// `approach` is the slope with which g met its root, per unit of elapsed time, or 0 if that does not matter.
/// The path `sinks` if the action stopped or reversed that approach and g goes on through zero all the same.
template <Real T, std::invocable<const T&> G>
Departure<T> find_departure(G& g, const Sample<T>& start, const Sample<T>& end, const T& approach) {
  using Kind = typename Departure<T>::Kind;
  const T h = end.t - start.t;
  const auto sample = [&](const T& part) {
    const T t = start.t + part * h;
    return Sample<T>{t, g(t)};
  };

  // Rounding noise does not grow steadily with the distance, as a true departure does.
  T part = std::max<T>(shortest_step(start.t) / abs(h), T(0x1p-48));
  T rise = 0;
  for (int steady = 0; steady < 3; part *= 2) {
    if (part >= 1) return {end.g == start.g || end.g == 0 ? Kind::stays : Kind::leaves, end};
    const T next = sample(part).g - start.g;
    steady = sign_of(next) == sign_of(rise) && 2 * abs(next) > 3 * abs(rise) ? steady + 1 : 0;
    rise = next;
  }
  const int side = sign_of(rise);

  const bool ends_through =
      sign_of(approach) == sign_of(end.g) && 1e6 * abs(end.g - start.g) > abs(approach * h);
  if (side == sign_of(approach) && ends_through) {
    const T near = T(1) / 256;
    const T slope = (4 * sample(near).g - sample(2 * near).g - 3 * start.g) / (2 * near * abs(h));
    if (side * slope < abs(approach) / 10000) return {Kind::sinks};
  }
  for (; part < 1; part *= 2) {
    if (const Sample<T> next = sample(part); sign_of(next.g) == side) return {Kind::leaves, next};
  }
  return {ends_through && side != sign_of(approach) ? Kind::sinks : Kind::leaves, end};
}

}  // namespace odes::detail
