#pragma once

#include <cstddef>

#include <lufac/simd/isa.hpp>
#include <odes/real.hpp>

namespace odes::models {
template <Real T>
struct DoublePendulum;
}

namespace odes::detail {

/// canonical_derivative and canonical_energy across SIMD lanes, for `count` states laid out as for f_batch.
struct DoublePendulumKernels {
  using Kernel = void (*)(const models::DoublePendulum<double>&, std::size_t count, const double* z,
                          double* out);
  Kernel derivative;
  Kernel energy;
};

template <lufac::simd::Isa isa>
DoublePendulumKernels simd_double_pendulum_kernels();

inline DoublePendulumKernels double_pendulum_kernels() {
  return lufac::simd::dispatch([](auto isa) { return simd_double_pendulum_kernels<isa()>(); });
}

}  // namespace odes::detail
