// The arithmetic on Radau's stages, written once for a Pack of neighbouring slots: one number, or SIMD lanes.
// Arrays hold slot k of variable i at [i * slots + k].
#pragma once

#include <cstddef>
#include <type_traits>

#include <lufac/simd/isa.hpp>
#include <odes/detail/gauss/kernels.hpp>
#include <odes/detail/radau/tableau.hpp>
#include <odes/mass.hpp>

namespace odes::detail::radau {

/// A tableau as bare pointers, which code for any instruction set can read; see lufac/simd/isa.hpp.
template <Real T>
struct Coefficients {
  std::size_t s;
  const T* c;
  const T* basis_scale;
  const T* slopes;
  const T* to_systems;
  const T* to_stages;
  const T* probes;
};

/// Variable i may be wrong by absolute[i] + relative[i] * |y_i|.
template <Real T>
struct Allowance {
  const T* absolute;
  const T* relative;
};

template <Real T>
struct KernelTable {
  void (*spread)(const Coefficients<T>&, std::size_t, const T*, const T*, T*);
  void (*gather)(const Coefficients<T>&, std::size_t, const T*, T*);
  void (*decouple_residual)(const Coefficients<T>&, std::size_t, const T&, const T*, T*, T*);
  T (*correct)(const Coefficients<T>&, std::size_t, const T*, const T*, const Allowance<T>&, T*);
  void (*extrapolate)(const Coefficients<T>&, std::size_t, const T*, const T*, const T&, T*);
  void (*probe)(const Coefficients<T>&, std::size_t, const T*, T*);
  void (*mass_times)(const typename Mass<T>::Entry*, std::size_t, const T*, T*);
};

/// `Stages` is the number of stages if it is known when compiling, else 0.
template <Real T, class Packs, std::size_t Stages = 0>
struct Kernels {
  using Pack = typename Packs::Pack;

  static KernelTable<T> table() {
    return {&spread, &gather, &decouple_residual, &correct, &extrapolate, &probe, &mass_times};
  }

  /// Y <- y + Z, stage by stage.
  static void spread(const Coefficients<T>& m, std::size_t n, const T* y, const T* Z, T* Y) {
    for (std::size_t i = 0; i < n; ++i) {
      const T start = y[i];
      for (std::size_t k = 0; k < stages(m); ++k) Y[k * n + i] = start + Z[i * slots + k];
    }
  }

  /// F <- f, which is stage by stage. Whole packs are stored, as loading one waits long for separate stores.
  static void gather(const Coefficients<T>& m, std::size_t n, const T* f, T* F) {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t k = 0; k < stages(m); k += Packs::width)
        Packs::store(F + i * slots + k, Packs::gather(f + k * n + i, n, stages(m) - k));
    }
  }

  /// W <- inv(V) (F - inv(A) MZ / h). F is left holding the bracket.
  static void decouple_residual(const Coefficients<T>& method, std::size_t n, const T& h, const T* MZ, T* F,
                                T* W) {
    const Coefficients<T> m = method;  // a copy cannot be aliased by the stores
    const Pack factor = Pack(-1 / h);
    for (std::size_t i = 0; i < n * slots; i += slots) {
      for (std::size_t k = 0; k < stages(m); k += Packs::width) {
        Pack residual = Packs::load(F + i + k);
        Packs::add_product(residual, rows_times(m, m.slopes, k, MZ + i), factor);
        Packs::store(F + i + k, residual);
      }
    }
    for (std::size_t i = 0; i < n * slots; i += slots) {
      for (std::size_t k = 0; k < slots; k += Packs::width) {
        Packs::store(W + i + k, rows_times(m, m.to_systems, k, F + i));
      }
    }
  }

  /// Z += V W. Returns the largest stage's sum of squared corrections, in units of the allowance.
  static T correct(const Coefficients<T>& method, std::size_t n, const T* y, const T* W,
                   const Allowance<T>& allowance, T* Z) {
    const Coefficients<T> m = method;
    Pack squares[slots / Packs::width];
    for (Pack& sum : squares) sum = Pack(0);
    for (std::size_t i = 0; i < n; ++i) {
      T* const z = Z + i * slots;
      Pack corrections[slots / Packs::width];
      for (std::size_t k = 0; k < stages(m); k += Packs::width) {
        corrections[k / Packs::width] = rows_times<true>(m, m.to_stages, k, W + i * slots);
        Packs::store(z + k, Packs::load(z + k) + corrections[k / Packs::width]);
      }
      const T before = magnitude(y[i]);
      const T after = magnitude(y[i] + z[stages(m) - 1]);
      const Pack weight =
          Pack(1 / (allowance.absolute[i] + allowance.relative[i] * (after > before ? after : before)));
      for (std::size_t k = 0; k < stages(m); k += Packs::width) {
        const Pack ratio = corrections[k / Packs::width] * weight;
        Packs::add_product(squares[k / Packs::width], ratio, ratio);
      }
    }
    for (std::size_t k = Packs::width; k < stages(m); k += Packs::width) {
      squares[0] = Packs::larger(squares[0], squares[k / Packs::width]);
    }
    return Packs::largest(squares[0]);
  }

  /// Z <- the last step's polynomial at the nodes `c` of a step `ratio` times as long, less its end value.
  static void extrapolate(const Coefficients<T>& last, std::size_t n, const T* last_Z, const T* c,
                          const T& ratio, T* Z) {
    const Coefficients<T> m = last;
    const std::size_t s = stages(m);
    T basis[slots * slots];
    for (std::size_t k = 0; k < slots; k += Packs::width) {
      const Pack theta = Pack(1) + Pack(ratio) * Packs::load(c + k);
      Pack earlier[slots];  // the product of theta and its distances from the nodes before j
      earlier[0] = theta;
      for (std::size_t j = 1; j < s; ++j) earlier[j] = earlier[j - 1] * (theta - Pack(m.c[j - 1]));
      Pack later = Pack(1);
      for (std::size_t j = s; j-- > 0;) {
        Packs::store(basis + k + j * slots,
                     earlier[j] * Pack(m.basis_scale[j]) * later - Pack(j + 1 == s ? 1 : 0));
        later = later * (theta - Pack(m.c[j]));
      }
    }
    for (std::size_t i = 0; i < n * slots; i += slots) {
      for (std::size_t k = 0; k < slots; k += Packs::width) {
        Packs::store(Z + i + k, rows_times(m, basis, k, last_Z + i));
      }
    }
  }

  /// Gives each variable's first slots the values of Tableau::Probe.
  static void probe(const Coefficients<T>& method, std::size_t n, const T* Z, T* values) {
    const Coefficients<T> m = method;
    for (std::size_t i = 0; i < n * slots; i += slots) {
      for (std::size_t k = 0; k <= Tableau<T>::end_slope; k += Packs::width) {
        Packs::store(values + i + k, rows_times(m, m.probes, k, Z + i));
      }
    }
  }

  /// MX <- M X, from M's entries row by row. Rows without any are left alone.
  static void mass_times(const typename Mass<T>::Entry* M, std::size_t count, const T* X, T* MX) {
    for (std::size_t k = 0; k < slots; k += Packs::width) {
      for (std::size_t e = 0; e < count;) {
        const std::size_t row = M[e].row;
        Pack sum = Pack(0);
        for (; e < count && M[e].row == row; ++e) {
          Packs::add_product(sum, Pack(M[e].value), Packs::load(X + M[e].col * slots + k));
        }
        Packs::store(MX + row * slots + k, sum);
      }
    }
  }

 private:
  static std::size_t stages(const Coefficients<T>& m) { return Stages != 0 ? Stages : m.s; }

  static T magnitude(const T& x) {
    if constexpr (std::is_same_v<T, double>) {
      return __builtin_fabs(x);
    } else {
      return abs(x);
    }
  }

  /// Rows k, k + 1, ... of A times one variable's stages, or its decoupled unknowns.
  template <bool decoupled = false>
  static Pack rows_times(const Coefficients<T>& m, const T* A, std::size_t k, const T* x) {
    const std::size_t s = stages(m);
    const auto entry = [&](std::size_t j) {
      return Pack(x[decoupled && j > s / 2 ? j - s / 2 + most_systems : j]);
    };
    Pack even = Packs::load(A + k) * entry(0);  // two chains of additions overlap in the processor
    if (s == 1) return even;
    Pack odd = Packs::load(A + k + slots) * entry(1);
    for (std::size_t j = 2; j < s; ++j) {
      Packs::add_product(j % 2 == 0 ? even : odd, Packs::load(A + k + j * slots), entry(j));
    }
    return even + odd;
  }
};

template <lufac::simd::Isa isa>
KernelTable<double> simd_kernels(std::size_t s);

template <Real T>
KernelTable<T> kernels(std::size_t s) {
  if constexpr (std::is_same_v<T, double>) {
    return lufac::simd::dispatch([s](auto isa) { return simd_kernels<isa()>(s); });
  } else {
    return Kernels<T, Single<T>>::table();
  }
}

}  // namespace odes::detail::radau
