#include <lufac/simd/complex_lanes_lu.hpp>
#include <lufac/simd/lanes.hpp>
#include <odes/detail/radau/batched_systems.hpp>
#include <odes/detail/radau/kernels.hpp>

namespace odes::detail::radau {
namespace {

using lufac::simd::ComplexBatch;
using Packs = lufac::simd::LanePacks;

/// Along a long band, solutions decay through the subnormal numbers, on which x86 is a hundred times slower.
/// While this lives they are taken for zero, as they are far below any tolerance. No callback runs meanwhile.
class SubnormalsFlushed {
#if defined(__x86_64__)
 public:
  explicit SubnormalsFlushed(std::size_t n) : active_(n > 64) {
    if (active_) _mm_setcsr((saved_ = _mm_getcsr()) | _MM_FLUSH_ZERO_ON);
  }
  ~SubnormalsFlushed() {
    if (active_) _mm_setcsr(saved_);
  }

 private:
  bool active_;
  unsigned saved_ = 0;
#else
 public:
  explicit SubnormalsFlushed(std::size_t /*n*/) {}
#endif
};

bool assemble_and_factor(const ComplexBatch& batch, const BatchSource& source) {
  const SubnormalsFlushed flushed(batch.n);
  const ComplexBatch A = batch;  // copies cannot be aliased by the stores
  const BatchSource from = source;
  constexpr double real_parts[slots] = {1, 1, 1, 1};
  for (std::size_t k = 0; k < slots; k += Packs::width) {
    const Packs::Pack minus_one = 0.0 - Packs::load(real_parts + k);
    for (std::size_t j = 0; j < A.n; ++j) {
      double* const column = A.origin + j * A.stride * slots + k;
      const std::size_t first = j > A.band.upper ? j - A.band.upper : 0;
      const std::size_t end = j + A.band.lower < A.n ? j + A.band.lower + 1 : A.n;
      for (std::size_t i = first > A.band.lower ? first - A.band.lower : 0; i < first; ++i) {
        Packs::store(column + i * slots, 0.0);
      }
      for (std::size_t i = first; i < end; ++i) {
        Packs::store(column + i * slots, minus_one * from.jacobian[i + j * from.jacobian_stride]);
      }
    }
    const Packs::Pack shift = Packs::load(from.eigenvalues + k) * (1 / from.h);
    for (std::size_t e = 0; e < from.mass_count; ++e) {
      double* const entry = A.origin + (from.mass[e].row + from.mass[e].col * A.stride) * slots + k;
      Packs::store(entry, multiply_add(shift, from.mass[e].value, Packs::load(entry)));
    }
  }
  return LUfac(A).ok();
}

void solve(const ComplexBatch& LU, double* W) {
  const SubnormalsFlushed flushed(LU.n);
  Lsolve(LU, W);
  Usolve(LU, W);
}

}  // namespace

template <lufac::simd::Isa isa>
KernelTable<double> simd_kernels(std::size_t s) {
  if (s == 1) return Kernels<double, Packs, 1>::table();
  if (s == 3) return Kernels<double, Packs, 3>::table();
  return s == 5 ? Kernels<double, Packs, 5>::table() : Kernels<double, Packs, 7>::table();
}

template <lufac::simd::Isa isa>
BatchKernels batch_kernels() {
  return {&assemble_and_factor, &solve};
}

template KernelTable<double> simd_kernels<lufac::simd::compiled_isa>(std::size_t);
template BatchKernels batch_kernels<lufac::simd::compiled_isa>();

}  // namespace odes::detail::radau
