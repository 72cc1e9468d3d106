// One SIMD register of the instruction set that this file is being compiled for; see isa.hpp. Not public.
#pragma once

#include <cstddef>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <lufac/simd/isa.hpp>

#ifndef LUFAC_ISA
#define LUFAC_ISA baseline
#endif

namespace lufac::simd {
inline namespace LUFAC_ISA {

inline constexpr Isa compiled_isa = Isa::LUFAC_ISA;
inline constexpr std::size_t vector_bytes = compiled_isa == Isa::avx512 ? 64
                                            : compiled_isa == Isa::avx2 ? 32
                                                                        : 16;

template <class T>
struct VectorOf {
  using type [[gnu::vector_size(vector_bytes)]] = T;
};

/// Arithmetic, comparisons, `mask ? a : b` and v[i] come with the compiler's vector extension.
template <class T>
using Vector = typename VectorOf<T>::type;

template <class T>
inline constexpr std::size_t width = vector_bytes / sizeof(T);

template <class T>
Vector<T> broadcast(T x) {
  return x - Vector<T>{};  // unlike an addition, this keeps -0 and so costs nothing
}

template <class T>
Vector<T> load(const T* from) {
  Vector<T> v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <class T>
void store(T* to, Vector<T> v) {
  std::memcpy(to, &v, sizeof v);
}

/// a * b + c, fused where the instruction set can.
inline Vector<double> multiply_add(Vector<double> a, Vector<double> b, Vector<double> c) {
#if defined(LUFAC_ISA_avx512)
  return _mm512_fmadd_pd(a, b, c);
#elif defined(LUFAC_ISA_avx2)
  return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  return vfmaq_f64(c, a, b);
#else
  return a * b + c;
#endif
}

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
