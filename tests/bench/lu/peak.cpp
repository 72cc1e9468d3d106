#include "tests/bench/lu/contenders.hpp"

namespace bench::lu {

double run_at_peak() {
#if defined(__AVX512F__)
  constexpr std::size_t lanes = 8;
#elif defined(__AVX__)
  constexpr std::size_t lanes = 4;
#else
  constexpr std::size_t lanes = 2;
#endif
  using Vector [[gnu::vector_size(lanes * sizeof(double))]] = double;
  constexpr std::size_t chains = 12;  // enough to keep every unit busy while each waits for its last result
  constexpr std::size_t rounds = 100'000;

  static volatile double unknown = 0.5;
  const Vector half = Vector{} + unknown;
  Vector sums[chains];
  for (Vector& sum : sums) sum = half * unknown;
  for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * half + half;
  }
  Vector total{};
  for (const Vector& sum : sums) total += sum;
  for (std::size_t lane = 0; lane < lanes; ++lane) unknown = total[lane] / (2 * chains);
  return 2.0 * lanes * chains * rounds;
}

}  // namespace bench::lu
