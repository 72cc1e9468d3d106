// The few operations that the compiler's vector extension lacks. Only this file names instructions.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <lufac/simd/vector.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

using simd::Vector;

/// float or double, or a vector of either.
template <class V>
concept Register = std::floating_point<V> || requires(V v) {
  requires std::floating_point<std::remove_cvref_t<decltype(v[0])>>;
};

/// c - a * b, fused where the instruction set can.
template <Register V>
[[gnu::always_inline]] inline V minus_product(V c, V a, V b) {
#if defined(LUFAC_ISA_avx2) || defined(LUFAC_ISA_avx512) || defined(__aarch64__)
  if constexpr (std::same_as<V, float>) {
    return __builtin_fmaf(-a, b, c);
  } else if constexpr (std::same_as<V, double>) {
    return __builtin_fma(-a, b, c);
#if defined(__aarch64__)
  } else if constexpr (sizeof a[0] == 4) {
    return vfmsq_f32(c, a, b);
  } else {
    return vfmsq_f64(c, a, b);
  }
#else
  } else if constexpr (sizeof(V) == 16) {
    return _mm_fnmadd_pd(a, b, c);
  } else if constexpr (sizeof(V) == 32 && sizeof a[0] == 4) {
    return _mm256_fnmadd_ps(a, b, c);
  } else if constexpr (sizeof(V) == 32) {
    return _mm256_fnmadd_pd(a, b, c);
  } else if constexpr (sizeof a[0] == 4) {
    return _mm512_fnmadd_ps(a, b, c);
  } else {
    return _mm512_fnmadd_pd(a, b, c);
  }
#endif
#else
  return c - a * b;
#endif
}

/// Lane by lane, a if it is larger, else b. So NaN in a is passed over.
template <std::floating_point R>
[[gnu::always_inline]] inline Vector<R> larger(Vector<R> a, Vector<R> b) {
  // If the compiler shared this comparison with another, it could not use its one instruction for a maximum.
#if defined(__x86_64__)
  asm("" : "+v"(a));
#endif
  return a > b ? a : b;
}

/// Bit i says whether a[i] == b[i].
template <std::floating_point R>
[[gnu::always_inline]] inline unsigned equal_lanes(Vector<R> a, Vector<R> b) {
#if defined(LUFAC_ISA_avx512)
  if constexpr (sizeof(R) == 4) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
  } else {
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
  }
#elif defined(LUFAC_ISA_avx2)
  if constexpr (sizeof(R) == 4) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_EQ_OQ)));
  } else {
    return static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ)));
  }
#else
  unsigned bits = 0;
  for (std::size_t i = 0; i < simd::width<R>; ++i) bits |= static_cast<unsigned>(a[i] == b[i]) << i;
  return bits;
#endif
}

/// Loads and stores the first lanes of a vector, and touches no memory past them. The others load as zero.
template <std::floating_point R>
class FirstLanes {
 public:
#if defined(LUFAC_ISA_avx512)
  explicit FirstLanes(std::size_t count) : mask_(static_cast<Mask>((1U << count) - 1)) {}

  Vector<float> load(const float* from) const { return _mm512_maskz_loadu_ps(mask_, from); }
  Vector<double> load(const double* from) const { return _mm512_maskz_loadu_pd(mask_, from); }
  void store(float* to, Vector<float> v) const { _mm512_mask_storeu_ps(to, mask_, v); }
  void store(double* to, Vector<double> v) const { _mm512_mask_storeu_pd(to, mask_, v); }

 private:
  using Mask = std::conditional_t<sizeof(R) == 4, __mmask16, __mmask8>;
  Mask mask_;
#elif defined(LUFAC_ISA_avx2)
  explicit FirstLanes(std::size_t count)
      : mask_(_mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count * sizeof(R) / 4)),
                                 _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))) {}

  Vector<float> load(const float* from) const { return _mm256_maskload_ps(from, mask_); }
  Vector<double> load(const double* from) const { return _mm256_maskload_pd(from, mask_); }
  void store(float* to, Vector<float> v) const { _mm256_maskstore_ps(to, mask_, v); }
  void store(double* to, Vector<double> v) const { _mm256_maskstore_pd(to, mask_, v); }

 private:
  __m256i mask_;
#else
  explicit FirstLanes(std::size_t count) : count_(count) {}

  Vector<R> load(const R* from) const {
    if (count_ == simd::width<R>) return simd::load(from);
    Vector<R> v{};
    for (std::size_t i = 0; i + 1 < simd::width<R>; ++i) v[i] = i < count_ ? from[i] : 0;
    return v;
  }
  void store(R* to, Vector<R> v) const {
    for (std::size_t i = 0; i < simd::width<R>; ++i) {
      if (i < count_) to[i] = v[i];
    }
  }

 private:
  std::size_t count_;
#endif
};

/// Lane i of the result is lane source(i) of a and b laid end to end.
template <auto source, Register V>
[[gnu::always_inline]] inline V shuffle(V a, V b) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, source(I)...);
#else
    return __builtin_shuffle(a, b, decltype(a < b){source(I)...});
#endif
  }
  (std::make_index_sequence<sizeof a / sizeof a[0]>());
}

template <std::size_t distance>
constexpr int partner(std::size_t lane) {
  return static_cast<int>(lane ^ distance);
}

/// Exchanges the lanes that are `distance` apart, a power of two.
template <std::size_t distance, Register V>
[[gnu::always_inline]] inline V exchange(V v) {
  return shuffle<partner<distance>>(v, v);
}

template <Register V>
[[gnu::always_inline]] inline V absolute(V v) {
  using Bits = decltype(v < V{});
  return reinterpret_cast<V>(reinterpret_cast<Bits>(v) & ~reinterpret_cast<Bits>(-V{}));
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
