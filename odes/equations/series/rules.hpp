// What each recurrence computes, written once for any number type and for SIMD lanes.
#pragma once

#include <cstddef>

#include <odes/equations/series/recurrences.hpp>

namespace odes::equations {

/// Finds coefficient k of the rule's series. `s` keeps the coefficients, and does the sums over them.
template <class Series>
[[gnu::always_inline]] inline void apply_rule(const Recurrence& rule, std::size_t k, Series& s) {
  using Kind = Recurrence::Kind;
  const auto& [kind, to, a, b, c] = rule;
  switch (kind) {
    case Kind::add:
      return s.set(to, k, s.term(a, k) + s.term(b, k));
    case Kind::subtract:
      return s.set(to, k, s.term(a, k) - s.term(b, k));
    case Kind::negate:
      return s.set(to, k, -s.term(a, k));
    case Kind::scale:
      return s.set(to, k, s.term(a, k) * s.term(b, 0));
    case Kind::divide:
      return s.set(to, k, s.term(a, k) / s.term(b, 0));
    case Kind::select:
      return s.set(to, k, s.select(a, b, c, k));
    case Kind::product:
      return s.set(to, k, s.convolve(a, b, k, 0));
    case Kind::quotient:
      return s.set(to, k, (s.term(a, k) - s.convolve(b, to, k, 1)) / s.term(b, 0));
    case Kind::rate:
      return s.set(to, k, s.times_order(s.term(a, k)));
    case Kind::chain:
    case Kind::negative_chain: {
      const auto term = s.over_order(s.convolve(a, b, k, 1), kind == Kind::negative_chain);
      return c == none ? s.set(to, k, term) : s.set(to, k, term + s.term(c, k));
    }
    case Kind::solve:
      return s.solve(a, k);
  }
}

}  // namespace odes::equations
