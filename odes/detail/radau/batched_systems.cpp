#include <algorithm>

#include <odes/detail/radau/batched_systems.hpp>

namespace odes::detail::radau {

bool BatchedSystems::can_serve(const Linearization<double>& J) {
  // From here on, lufac's kernels for a single matrix are the faster.
  constexpr std::size_t widest_band = 32;
  return (J.is_banded() ? J.band().lower : J.size()) <= widest_band &&
         J.band().lower + J.band().upper < lufac::simd::batch_row_span;
}

BatchedSystems::BatchedSystems(const Linearization<double>& J)
    : J_(J),
      kernels_(lufac::simd::dispatch([](auto isa) { return batch_kernels<isa()>(); })),
      steps_(2 * J.size()) {
  const std::size_t n = J.size();
  const std::size_t row_length =
      std::min(n, lufac::simd::batch_row_span) + 1;  // so that rows share no cache set
  window_.resize((J.band().lower + 1) * row_length * slots);
  batch_ = {n, J.band(), most_systems, window_.data(), row_length, {}};

  const std::size_t in_L = n * J.band().lower;
  const std::size_t in_both = in_L + n * std::min(n, J.band().lower + J.band().upper + 1);
  entries_ = std::make_unique_for_overwrite<Line[]>(in_both);
  distances_ = std::make_unique_for_overwrite<std::uint8_t[]>(2 * in_both);
  // Where both passes are needed, an entry takes half a line.
  for (std::size_t pass = 0; pass < 2; ++pass) {
    double* const entries = reinterpret_cast<double*>(entries_.get());
    std::uint8_t* const distances = &distances_[pass * in_both];
    batch_.factors[pass] = {
        &steps_[pass * n],
        {entries + pass * in_L * slots / 2, distances, 0},
        {entries + in_L * slots + pass * (in_both - in_L) * slots / 2, distances + in_L, 0}};
  }
}

bool BatchedSystems::factor(const Tableau<double>& tableau, const double& h) {
  batch_.count = tableau.s / 2 + 1;
  return kernels_.factor(batch_, {tableau.eigenvalues.data(), 1 / h, J_.mass().data(), J_.mass().size(),
                                  J_.origin(), J_.stride()});
}

void BatchedSystems::solve(double* W, std::size_t count) { kernels_.solve(batch_, count, W); }

}  // namespace odes::detail::radau
