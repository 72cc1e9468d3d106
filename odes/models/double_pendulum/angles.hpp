#pragma once

#include <array>

#include <odes/detail/sin_cos.hpp>

namespace odes::models {

/// The sines and cosines of a double pendulum's theta1, theta2 and d = theta1 - theta2.
template <class Number>
struct Angles {
  explicit Angles(const std::array<Number, 4>& y)
      : Angles(detail::SinCos<Number>::of(y[0]), detail::SinCos<Number>::of(y[1])) {}

  Number sin1, cos1, sin2, cos2;
  Number sin_d = sin1 * cos2 - cos1 * sin2;
  Number cos_d = cos1 * cos2 + sin1 * sin2;

 private:
  Angles(const detail::SinAndCos<Number>& first, const detail::SinAndCos<Number>& second)
      : sin1(first.sin), cos1(first.cos), sin2(second.sin), cos2(second.cos) {}
};

}  // namespace odes::models
