// The arithmetic on Gauss's stages, written once for a Pack of neighbouring stages: one number, or SIMD
// lanes. Arrays hold variable i of stage k at [i * s + k], as f_batch wants them.
#pragma once

#include <cstddef>
#include <type_traits>

#include <lufac/simd/isa.hpp>
#include <odes/detail/legendre.hpp>
#include <odes/real.hpp>

namespace odes::detail {

template <Real T>
struct StageArrays {
  std::size_t n;
  std::size_t s;
  const T* y = nullptr;      // the step's start
  const T* carry = nullptr;  // and what rounding has left out of it
  const T* hb = nullptr;     // h b_j
  const T* F = nullptr;      // f at the stages
  T* L = nullptr;            // h b_j F_j
  T* Y = nullptr;            // the stages
};

/// How a single number serves as a Pack; lufac/simd/lanes.hpp has the same for lanes.
template <Real T>
struct Single {
  using Pack = T;
  static constexpr std::size_t width = 1;
  static const T& load(const T* from) { return *from; }
  static const T& gather(const T* from, std::size_t /*stride*/, std::size_t /*count*/) { return *from; }
  static void store(T* to, const T& x) { *to = x; }
  static void add_product(T& sum, const T& a, const T& b) { sum += a * b; }
  /// The larger, or NaN if either is.
  static T larger(const T& a, const T& b) { return a > b || !isfinite(a) ? a : b; }
  static const T& largest(const T& x) { return x; }
};

template <Real T>
struct GaussKernelTable {
  void (*combine)(const StageArrays<T>&, const T*, const T*, const T*, T*);
  void (*integrals)(std::size_t, const T*, const T&, const T&, std::size_t, T*);
  T (*sweep)(const StageArrays<T>&, const T*, const T*);
};

/// `Stages` is the number of stages if it is known when compiling, else 0.
template <Real T, class Packs, std::size_t Stages = 0>
struct GaussKernels {
  using Pack = typename Packs::Pack;

  /// Rows k, k + 1, ... of the s x s matrix A times the vector x, plus `sum`.
  static Pack rows_times(const T* A, std::size_t s, std::size_t k, const T* x, Pack sum) {
    Pack odd_sum = Pack(0);  // two chains of additions overlap in the processor
    for (std::size_t j = 0; j < s; j += 2) {
      Packs::add_product(sum, Packs::load(A + j * s + k), Pack(x[j]));
      if (j + 1 < s) Packs::add_product(odd_sum, Packs::load(A + (j + 1) * s + k), Pack(x[j + 1]));
    }
    return sum + odd_sum;
  }

  /// out <- offset + A L for each variable. A null `offset` stands for zeros.
  static void combine(const StageArrays<T>& a, const T* A, const T* L, const T* offset, T* out) {
    const std::size_t s = Stages != 0 ? Stages : a.s;
    for (std::size_t i = 0; i < a.n; ++i) {
      for (std::size_t k = 0; k < s; k += Packs::width) {
        Packs::store(out + i * s + k, rows_times(A, s, k, L + i * s, offset ? Pack(offset[i]) : Pack(0)));
      }
    }
  }

  /// A(k, m) <- legendre_integrals at start + length * c[k] for the first `count` modes, and 0 for the rest.
  static void integrals(std::size_t stages, const T* c, const T& start, const T& length, std::size_t count,
                        T* A) {
    const std::size_t s = Stages != 0 ? Stages : stages;
    for (std::size_t k = 0; k < s; k += Packs::width) {
      LegendreRecurrence<T, Pack> P(Pack(start) + Pack(length) * Packs::load(c + k));
      for (std::size_t m = 0; m < s; ++m)
        Packs::store(A + m * s + k, m < count ? P.next_integral() : Pack(0));
    }
  }

  static GaussKernelTable<T> table() { return {&combine, &integrals, &sweep}; }

  /// One fixed-point sweep: L <- h b F, then Y <- y + mu L. Returns the largest change of a stage times its
  /// variable's `weight`; NaN stays NaN.
  static T sweep(const StageArrays<T>& arrays, const T* mu, const T* weight) {
    const StageArrays<T> a = arrays;  // a copy cannot be aliased by the stores
    const std::size_t s = Stages != 0 ? Stages : a.s;
    Pack change = Pack(0);
    for (std::size_t i = 0; i < a.n; ++i) {
      for (std::size_t k = 0; k < s; k += Packs::width) {
        Packs::store(a.L + i * s + k, Packs::load(a.hb + k) * Packs::load(a.F + i * s + k));
      }
    }
    for (std::size_t i = 0; i < a.n; ++i) {
      for (std::size_t k = 0; k < s; k += Packs::width) {
        const Pack stage = Pack(a.y[i]) + rows_times(mu, s, k, a.L + i * s, Pack(a.carry[i]));
        change = Packs::larger(change, abs(stage - Packs::load(a.Y + i * s + k)) * Pack(weight[i]));
        Packs::store(a.Y + i * s + k, stage);
      }
    }
    return Packs::largest(change);
  }
};

/// The kernels across SIMD lanes, if s stages fill whole registers.
template <lufac::simd::Isa isa>
GaussKernelTable<double> simd_gauss_kernels(std::size_t s);

template <Real T>
GaussKernelTable<T> gauss_kernels(std::size_t s) {
  if constexpr (std::is_same_v<T, double>) {
    const auto table = lufac::simd::dispatch([s](auto isa) { return simd_gauss_kernels<isa()>(s); });
    if (table.sweep != nullptr) return table;
  }
  return GaussKernels<T, Single<T>>::table();
}

}  // namespace odes::detail
