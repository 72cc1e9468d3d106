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

bool assemble_and_factor(ComplexBatch& A, const BatchSource& source) {
  const SubnormalsFlushed flushed(A.n);
  const auto rows_of = [&](std::size_t first_lane) {
    return [from = source, n = A.n, band = A.band, first_lane, next = std::size_t{0}]<class Row>(
               std::size_t i, Row& stored) mutable {
      using Number = typename Row::Number;
      Row row = stored;  // a copy cannot be aliased by the stores
      const std::size_t end = i + band.upper < n ? i + band.upper + 1 : n;
      for (std::size_t j = i > band.lower ? i - band.lower : 0; j < end; ++j) {
        const double entry = from.jacobian[i + j * from.jacobian_stride];
        if (entry != 0) row.set(j, Number::real(-entry));
      }
      const Number z = Number::load(from.eigenvalues + first_lane, lufac::simd::batch_size);
      for (; next < from.mass_count && from.mass[next].row == i; ++next) {
        const double weight = from.mass[next].value * from.per_h;
        const Number old = Number::load(row.at(from.mass[next].col));
        row.set(from.mass[next].col, {old.re + z.re * weight, z.im * weight});
      }
      stored.columns = row.columns;
    };
  };
  return LUfac(A, rows_of).ok();
}

void solve(const ComplexBatch& LU, std::size_t count, double* W) {
  const SubnormalsFlushed flushed(LU.n);
  Lsolve(LU, count, W);
  Usolve(LU, count, W);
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
