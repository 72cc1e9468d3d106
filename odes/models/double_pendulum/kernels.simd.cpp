#include <array>
#include <cstddef>

#include <lufac/simd/lanes_lu.hpp>
#include <odes/detail/sin_cos_lanes.hpp>
#include <odes/models/double_pendulum.hpp>

namespace odes::detail {
namespace {

using lufac::simd::LanePacks;
using lufac::simd::Lanes;
using Model = models::DoublePendulum<double>;
using States = Model::StateOf<Lanes>;
constexpr std::size_t width = LanePacks::width;

struct Derivative {
  static constexpr std::size_t outputs = 4;
  static States of(const Model& model, const States& z) { return model.canonical_derivative(z); }
};

struct Energy {
  static constexpr std::size_t outputs = 1;
  static std::array<Lanes, 1> of(const Model& model, const States& z) { return {model.canonical_energy(z)}; }
};

/// One register's worth of states, whose variables lie `stride` apart.
template <class Function>
[[gnu::flatten]] void evaluate_pack(const Model& model, std::size_t stride, const double* z, double* out) {
  States states;
  for (std::size_t i = 0; i < 4; ++i) states[i] = LanePacks::load(z + i * stride);
  const std::array<Lanes, Function::outputs> results = Function::of(model, states);
  for (std::size_t i = 0; i < Function::outputs; ++i) LanePacks::store(out + i * stride, results[i]);
}

/// The states that do not fill a register, padded with copies of the first.
template <class Function>
[[gnu::noinline]] void evaluate_rest(const Model& model, std::size_t count, std::size_t first,
                                     const double* z, double* out) {
  States padded;
  auto* const buffer = reinterpret_cast<double*>(padded.data());
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t k = 0; k < width; ++k)
      buffer[i * width + k] = z[i * count + first + (first + k < count ? k : 0)];
  }
  evaluate_pack<Function>(model, width, buffer, buffer);
  for (std::size_t i = 0; i < Function::outputs; ++i) {
    for (std::size_t k = first; k < count; ++k) out[i * count + k] = buffer[i * width + k - first];
  }
}

template <class Function>
void evaluate(const Model& model, std::size_t count, const double* z, double* out) {
  std::size_t k = 0;
  for (; k + width <= count; k += width) evaluate_pack<Function>(model, count, z + k, out + k);
  if (k < count) evaluate_rest<Function>(model, count, k, z, out);
}

}  // namespace

template <lufac::simd::Isa isa>
DoublePendulumKernels simd_double_pendulum_kernels() {
  return {&evaluate<Derivative>, &evaluate<Energy>};
}

template DoublePendulumKernels simd_double_pendulum_kernels<lufac::simd::compiled_isa>();

}  // namespace odes::detail
