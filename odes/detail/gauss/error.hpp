#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <odes/real.hpp>

namespace odes::detail {

/// The error of a step with s stages is about the size of Legendre mode 2s of h f, which the quadrature
/// cannot see. Modes of a smooth function fall geometrically, so that one is extrapolated from the middle and
/// the last of the s that are known.
template <Real T>
T unseen_mode(std::span<const T> modes) {
  const auto pair_before = [&](std::size_t m) -> T { return abs(modes[m - 2]) + abs(modes[m - 1]); };
  T last = pair_before(modes.size());
  if (last == 0) return last;
  const T fall = last / std::max<T>(pair_before(modes.size() / 2), last);
  T further_fall = fall * fall;
  // Modes that have sunk into f's rounding error no longer fall, and do no harm.
  if (further_fall * further_fall * pair_before(2) > last) further_fall = sqrt(last / pair_before(2));
  return last * further_fall;
}

}  // namespace odes::detail
