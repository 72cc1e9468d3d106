#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include <lufac/simd/complex_batch.hpp>
#include <lufac/simd/isa.hpp>
#include <odes/detail/radau/systems.hpp>

namespace odes::detail::radau {

static_assert(slots == lufac::simd::batch_entry);

/// What the matrices z M / h - J are made of.
struct BatchSource {
  const double* eigenvalues;
  double per_h;
  const Mass<double>::Entry* mass;
  std::size_t mass_count;
  const double* jacobian;
  std::size_t jacobian_stride;
};

struct BatchKernels {
  bool (*factor)(lufac::simd::ComplexBatch&, const BatchSource&);
  void (*solve)(const lufac::simd::ComplexBatch&, std::size_t, double*);
};

template <lufac::simd::Isa isa>
BatchKernels batch_kernels();

/// All the systems at once, one in each SIMD lane. Short columns cannot fill a register by themselves, so for
/// them order 13 costs little more than order 5.
class BatchedSystems final : public Systems<double> {
 public:
  [[nodiscard]] static bool can_serve(const Linearization<double>& J);

  explicit BatchedSystems(const Linearization<double>& J);

  bool factor(const Tableau<double>& tableau, const double& h) override;
  void solve(double* W, std::size_t count) override;

 private:
  struct alignas(64) Line {
    double numbers[lufac::simd::batch_entry];
  };

  const Linearization<double>& J_;
  BatchKernels kernels_;
  AlignedVector<double> window_;
  std::vector<lufac::simd::BatchStep> steps_;
  // These have room for a full band. Left unset, the part that is never used takes no memory.
  std::unique_ptr<Line[]> entries_;
  std::unique_ptr<std::uint8_t[]> distances_;
  lufac::simd::ComplexBatch batch_{};
};

template <Real T>
std::unique_ptr<Systems<T>> make_systems(const Linearization<T>& J, std::size_t most_stages) {
  if constexpr (std::is_same_v<T, double>) {
    if (BatchedSystems::can_serve(J)) return std::make_unique<BatchedSystems>(J);
  }
  return std::make_unique<SeparateSystems<T>>(J, most_stages);
}

}  // namespace odes::detail::radau
