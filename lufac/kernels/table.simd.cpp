#include <complex>

#include <lufac/kernels/simd/band.hpp>
#include <lufac/kernels/simd/by_rows.hpp>
#include <lufac/kernels/simd/panel.hpp>
#include <lufac/kernels/simd/product.hpp>
#include <lufac/kernels/simd/substitution.hpp>
#include <lufac/kernels/simd/triangle.hpp>
#include <lufac/kernels/table.hpp>

namespace lufac::kernels {
namespace {

template <Tuned T>
constexpr decltype(KernelTable<T>::factor_by_rows) by_rows = nullptr;
template <>
constexpr decltype(KernelTable<double>::factor_by_rows) by_rows<double> =
    per_vector<double> >= 4 ? factor_by_rows : nullptr;

}  // namespace

template <simd::Isa isa, Tuned T>
const KernelTable<T>& kernel_table() {
  static constexpr KernelTable<T> table{
      .triangle_size = per_vector<T>,
      .factor_by_rows = by_rows<T>,
      .factor_panel = factor_panel<T>,
      .subtract_product = subtract_product<T>,
      .subtract_unpacked = subtract_unpacked<T>,
      .lower_triangle = solve_triangle<Triangle::unit_lower, T>,
      .upper_triangle = solve_triangle<Triangle::upper, T>,
      .lower_vector = lower_vector<T>,
      .upper_vector = upper_vector<T>,
      .factor_band = factor_band<T>,
      .lower_band = lower_band<T>,
      .upper_band = upper_band<T>,
  };
  return table;
}

template const KernelTable<float>& kernel_table<simd::compiled_isa>();
template const KernelTable<double>& kernel_table<simd::compiled_isa>();
template const KernelTable<std::complex<double>>& kernel_table<simd::compiled_isa>();

}  // namespace lufac::kernels
