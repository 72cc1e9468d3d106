// A number type with a value for each of Gauss's stages, in as many SIMD registers as that takes.
#pragma once

#include <cstddef>
#include <utility>

#include <odes/equations/collocation/kernel.hpp>
#include <odes/equations/evaluation/math_lanes.hpp>

namespace odes::equations {
inline namespace LUFAC_ISA {

struct Stages {
  using Lanes = lufac::simd::Lanes;
  static constexpr std::size_t packs = collocation_stages / lufac::simd::LanePacks::width;

  Stages() = default;
  Stages(double x) {
    for (Lanes& lanes : pack) lanes = x;
  }

  /// Applies a function of Lanes to each pack of its operands.
  template <class Function, class... Operands>
  [[gnu::always_inline]] static Stages of(Function function, const Operands&... operands) {
    Stages result;
#pragma GCC unroll 8
    for (std::size_t p = 0; p < packs; ++p) result.pack[p] = function(operands.pack[p]...);
    return result;
  }

  friend Stages operator+(const Stages& a, const Stages& b) {
    return of([](Lanes x, Lanes y) { return x + y; }, a, b);
  }
  friend Stages operator-(const Stages& a, const Stages& b) {
    return of([](Lanes x, Lanes y) { return x - y; }, a, b);
  }
  friend Stages operator*(const Stages& a, const Stages& b) {
    return of([](Lanes x, Lanes y) { return x * y; }, a, b);
  }
  friend Stages operator/(const Stages& a, const Stages& b) {
    return of([](Lanes x, Lanes y) { return x / y; }, a, b);
  }
  friend Stages multiply_add(const Stages& a, const Stages& b, const Stages& c) {
    return of([](Lanes x, Lanes y, Lanes z) { return multiply_add(x, y, z); }, a, b, c);
  }

  Lanes pack[packs];
};

/// What the interpreter needs of them. A model with a table has switches, and so never comes here.
struct StageMath {
  using Number = Stages;
  using Pivot = Stages;
  using Lanes = Stages::Lanes;

  static Stages compute(Op op, const Stages& a, const Stages& b) {
    return Stages::of([op](Lanes x, Lanes y) { return LaneMath::compute(op, x, y); }, a, b);
  }
  static Stages sin(const Stages& x) {
    return Stages::of([](Lanes a) { return LaneMath::sin(a); }, x);
  }
  static Stages cos(const Stages& x) {
    return Stages::of([](Lanes a) { return LaneMath::cos(a); }, x);
  }
  static Stages sqrt(const Stages& x) {
    return Stages::of([](Lanes a) { return LaneMath::sqrt(a); }, x);
  }
  static Stages select(const Stages& condition, const Stages& a, const Stages& b) {
    return Stages::of([](Lanes c, Lanes x, Lanes y) { return LaneMath::select(c, x, y); }, condition, a, b);
  }
  static Stages position(std::size_t /*n*/, const Stages* /*r*/, const Slot* /*entries*/,
                         const Stages& /*x*/) {
    return __builtin_nan("");
  }
  static Stages lookup(std::size_t /*n*/, const Stages* /*r*/, const Slot* /*entries*/, const Stages& /*k*/) {
    return __builtin_nan("");
  }

  static void factor(std::size_t n, const Stages* r, const Slot* entries, Stages* LU, Stages* swaps) {
    for (std::size_t p = 0; p < Stages::packs; ++p)
      LaneMath::factor<Stages::packs>(n, r->pack + p, entries, LU->pack + p, swaps->pack + p);
  }
  static void solve(std::size_t n, Stages* LU, Stages* swaps, const Stages* r, const Slot* entries,
                    Stages* x) {
    for (std::size_t p = 0; p < Stages::packs; ++p)
      LaneMath::solve<Stages::packs>(n, LU->pack + p, swaps->pack + p, r->pack + p, entries, x->pack + p);
  }
};

}  // namespace LUFAC_ISA
}  // namespace odes::equations

template <>
struct odes::detail::SinCos<odes::equations::Stages> {
  static SinAndCos<equations::Stages> of(const equations::Stages& x) {
    SinAndCos<equations::Stages> both;
    for (std::size_t p = 0; p < equations::Stages::packs; ++p) {
      const SinAndCos<lufac::simd::Lanes> part = SinCos<lufac::simd::Lanes>::of(x.pack[p]);
      both.sin.pack[p] = part.sin;
      both.cos.pack[p] = part.cos;
    }
    return both;
  }
};
