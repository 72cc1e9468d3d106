#include <lufac/simd/lanes.hpp>
#include <odes/detail/gauss/kernels.hpp>

namespace odes::detail {

template <lufac::simd::Isa isa>
GaussKernelTable<double> simd_gauss_kernels(std::size_t s) {
  using Packs = lufac::simd::LanePacks;
  if (s == 8) return GaussKernels<double, Packs, 8>::table();
  if (s % Packs::width == 0) return GaussKernels<double, Packs>::table();
  return {};
}

template GaussKernelTable<double> simd_gauss_kernels<lufac::simd::compiled_isa>(std::size_t);

}  // namespace odes::detail
