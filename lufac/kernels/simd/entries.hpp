// Matrix entries in registers. A complex entry takes two neighbouring lanes, as it does in memory, so each
// kernel is written once for every number type and vector width.
#pragma once

#include <complex>
#include <cstddef>
#include <type_traits>

#include <lufac/kernels/block.hpp>
#include <lufac/kernels/divisor.hpp>
#include <lufac/kernels/simd/instructions.hpp>
#include <lufac/kernels/unroll.hpp>
#include <lufac/scalar.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

template <Tuned T>
using RealOf = std::conditional_t<Complex<T>, double, T>;

template <Tuned T>
using VectorOf = Vector<RealOf<T>>;

template <Tuned T>
inline constexpr std::size_t lanes_per_entry = sizeof(T) / sizeof(RealOf<T>);

template <Tuned T>
inline constexpr std::size_t per_vector = simd::vector_bytes / sizeof(T);

/// std::min and std::max, which this code may not instantiate; see simd/isa.hpp.
constexpr std::size_t least(std::size_t a, std::size_t b) { return a < b ? a : b; }
constexpr std::size_t greatest(std::size_t a, std::size_t b) { return a < b ? b : a; }

// Three ways to move consecutive entries of a column to and from a register.

/// A full vector.
template <Tuned T>
struct Whole {
  static VectorOf<T> load(const T* from) { return *reinterpret_cast<const Unaligned*>(from); }
  static void store(T* to, VectorOf<T> v) { *reinterpret_cast<Unaligned*>(to) = v; }

  // Unlike memcpy, a store through this type tells the compiler that no size or pointer has changed.
  using Unaligned [[gnu::vector_size(simd::vector_bytes), gnu::aligned(sizeof(RealOf<T>))]] = RealOf<T>;
};

/// The first entries of a vector, at the edge of a matrix.
template <Tuned T>
class Partial {
 public:
  explicit Partial(std::size_t count) : lanes_(count * lanes_per_entry<T>) {}

  VectorOf<T> load(const T* from) const { return lanes_.load(reinterpret_cast<const RealOf<T>*>(from)); }
  void store(T* to, VectorOf<T> v) const { lanes_.store(reinterpret_cast<RealOf<T>*>(to), v); }

 private:
  FirstLanes<RealOf<T>> lanes_;
};

/// One entry.
template <Tuned T>
struct Single {
  static T load(const T* from) { return *from; }
  static void store(T* to, T x) { *to = x; }
};

template <>
struct Single<std::complex<double>> {
  using Pair [[gnu::vector_size(16)]] = double;
  using Unaligned [[gnu::vector_size(16), gnu::aligned(8)]] = double;

  static Pair load(const std::complex<double>* from) { return *reinterpret_cast<const Unaligned*>(from); }
  static void store(std::complex<double>* to, Pair z) { *reinterpret_cast<Unaligned*>(to) = z; }
};

/// Calls work(i, access) for each vector of the rows [first, end), where i is the vector's first row.
template <Tuned T, class Work>
[[gnu::always_inline]] inline void for_each_vector(std::size_t first, std::size_t end, Work work) {
  std::size_t i = first;
  for (; i + per_vector<T> <= end; i += per_vector<T>) work(i, Whole<T>());
  if (i < end) work(i, Partial<T>(end - i));
}

template <Tuned T>
[[gnu::always_inline]] inline void swap_entries(T* a, T* b) {
  const auto kept = Single<T>::load(a);
  Single<T>::store(a, Single<T>::load(b));
  Single<T>::store(b, kept);
}

template <Register V, std::floating_point R>
[[gnu::always_inline]] inline V splat(R x) {
  return x - V{};
}

template <std::size_t lanes>
constexpr int alternating(std::size_t lane) {
  return static_cast<int>(lane + lane % 2 * lanes);
}

/// A vector with x in each entry.
template <Tuned T>
[[gnu::always_inline]] inline VectorOf<T> repeated(const T& x) {
  using V = VectorOf<T>;
  if constexpr (Complex<T>) {
    return shuffle<alternating<simd::width<double>>>(splat<V>(x.real()), splat<V>(x.imag()));
  } else {
    return splat<V>(x);
  }
}

/// Each complex entry times the imaginary unit.
template <Register V>
[[gnu::always_inline]] inline V times_i(V z) {
  using Bits = decltype(z < V{});
  V real_signs{};
  for (std::size_t lane = 0; lane < sizeof z / sizeof z[0]; lane += 2) real_signs[lane] = -0.0;
  return reinterpret_cast<V>(reinterpret_cast<Bits>(exchange<1>(z)) ^ reinterpret_cast<Bits>(real_signs));
}

/// c - a b for each entry of c and a.
template <Register V, Tuned T>
[[gnu::always_inline]] inline V minus_multiple(V c, V a, const T& b) {
  if constexpr (Complex<T>) {
    return minus_product(minus_product(c, a, splat<V>(b.real())), times_i(a), splat<V>(b.imag()));
  } else {
    return minus_product(c, a, splat<V>(b));
  }
}

/// Divisions are true ones. A reciprocal would overflow for a subnormal pivot, and would miss the exact zero
/// that a repeated row leaves.
template <Tuned T>
using Divisor = std::conditional_t<Complex<T>, ComplexDivisor, T>;

template <Register V, std::floating_point R>
[[gnu::always_inline]] inline V quotient(V a, R divisor) {
  return a / divisor;
}

template <Register V>
[[gnu::always_inline]] inline V quotient(V a, const ComplexDivisor& divisor) {
  return (a * divisor.w_re + times_i(a) * divisor.w_im) / divisor.denominator;
}

template <Tuned T>
[[gnu::always_inline]] inline bool is_finite(const T& x) {
  if constexpr (Complex<T>) {
    return is_finite(x.real()) && is_finite(x.imag());
  } else {
    return __builtin_isfinite(x);
  }
}

/// Finds NaN and infinity without a branch: times zero they give NaN, and every other number gives zero.
template <Tuned T>
[[gnu::always_inline]] inline bool all_finite(const T* x, std::size_t count) {
  using V = VectorOf<T>;
  V zeros{};
  for_each_vector<T>(0, count, [&](std::size_t i, auto access) { zeros += access.load(x + i) * V{}; });
  return equal_lanes<RealOf<T>>(zeros, V{}) == (1U << simd::width<RealOf<T>>)-1;
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
