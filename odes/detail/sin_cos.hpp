#pragma once

#include <odes/real.hpp>

namespace odes::detail {

template <class Number>
struct SinAndCos {
  Number sin;
  Number cos;
};

/// Specialised for number types that get both for the price of one.
template <class Number>
struct SinCos {
  static SinAndCos<Number> of(const Number& x) { return {sin(x), cos(x)}; }
};

}  // namespace odes::detail
