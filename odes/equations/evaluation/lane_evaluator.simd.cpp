#include <odes/equations/evaluation/math_lanes.hpp>

namespace odes::equations {
namespace {

using lufac::simd::LanePacks;
using lufac::simd::Lanes;
constexpr std::size_t pack_width = LanePacks::width;

/// Lanes that no point fills repeat the first.
template <bool is_full>
Lanes load(const double* from, std::size_t count) {
  if (is_full) return LanePacks::load(from);
  Lanes x = from[0];
  for (std::size_t k = 1; k < count; ++k) x.v[k] = from[k];
  return x;
}

/// Returns 0 in each lane whose results are finite.
template <bool is_full>
Lanes run_pack(const LaneJob& job, std::size_t stride, std::size_t count, const double* t, const double* y,
               double* out, const double* branches) {
  auto* const r = reinterpret_cast<Lanes*>(job.registers);
  if (job.time != none) r[job.time] = load<is_full>(t, count);
  for (std::size_t k = 0; k < job.state_count; ++k)
    r[job.states[k].slot] = load<is_full>(y + job.states[k].from * stride, count);
  interpret<LaneMath>(job.code, r, reinterpret_cast<Lanes*>(job.swaps),
                      reinterpret_cast<const Lanes*>(branches));
  Lanes zero = 0.0;
  for (std::size_t i = 0; i < job.result_count; ++i) {
    const Lanes result = r[job.results[i]];
    zero = multiply_add(result, 0.0, zero);
    if (is_full) LanePacks::store(out + i * stride, result);
    for (std::size_t k = 0; !is_full && k < count; ++k) out[i * stride + k] = result.v[k];
  }
  return zero;
}

bool run(const LaneJob& job, std::size_t count, const double* t, const double* y, double* out,
         const double* branches) {
  Lanes zero = 0.0;
  std::size_t k = 0;
  for (; k + pack_width <= count; k += pack_width)
    zero = zero + run_pack<true>(job, count, pack_width, t + k, y + k, out + k, branches);
  if (k < count) zero = zero + run_pack<false>(job, count, count - k, t + k, y + k, out + k, branches);
  return !lufac::simd::any(zero.v != 0);
}

}  // namespace

template <lufac::simd::Isa isa>
LaneKernel lane_kernel() {
  return {pack_width, &run};
}

template LaneKernel lane_kernel<lufac::simd::compiled_isa>();

}  // namespace odes::equations
