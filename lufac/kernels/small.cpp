#include <array>
#include <utility>

#include <lufac/kernels/small.hpp>
#include <lufac/kernels/unrolled.hpp>

namespace lufac::kernels {
namespace {

template <Tuned T, std::size_t... I>
constexpr std::array<SmallKernels<T>, sizeof...(I)> by_size(std::index_sequence<I...> /*sizes less one*/) {
  return {
      {{unrolled::factor<I + 1, T>, unrolled::solve_lower<I + 1, T>, unrolled::solve_upper<I + 1, T>}...}};
}

}  // namespace

template <Tuned T>
const SmallKernels<T>& small_kernels(std::size_t n) {
  static constexpr auto table = by_size<T>(std::make_index_sequence<largest_small<T>>());
  return table[n - 1];
}

template const SmallKernels<float>& small_kernels(std::size_t);
template const SmallKernels<double>& small_kernels(std::size_t);
template const SmallKernels<std::complex<double>>& small_kernels(std::size_t);

}  // namespace lufac::kernels
