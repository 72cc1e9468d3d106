#include <odes/detail/radau/batched_systems.hpp>

namespace odes::detail::radau {

BatchedSystems::BatchedSystems(const Linearization<double>& J)
    : J_(J),
      kernels_(lufac::simd::dispatch([](auto isa) { return batch_kernels<isa()>(); })),
      indices_(J.size() * (most_systems + 2)) {
  const std::size_t n = J.size();
  const std::size_t stride = J.is_banded() ? 2 * J.band().lower + J.band().upper : n;
  entries_.resize((n + (n - 1) * stride) * slots);
  batch_ = {entries_.data(), stride,         n, J.band(), most_systems, &indices_[2 * n],
            &indices_[n],    indices_.data()};
}

bool BatchedSystems::factor(const Tableau<double>& tableau, const double& h) {
  batch_.count = tableau.s / 2 + 1;
  return kernels_.factor(
      batch_, {tableau.eigenvalues.data(), h, J_.mass().data(), J_.mass().size(), J_.origin(), J_.stride()});
}

void BatchedSystems::solve(double* W, std::size_t count) {
  batch_.count = count;
  kernels_.solve(batch_, W);
}

}  // namespace odes::detail::radau
