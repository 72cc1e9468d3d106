// The kernels that are compiled once per instruction set. Not public.
#pragma once

#include <cstddef>

#include <lufac/band_matrix.hpp>
#include <lufac/kernels/block.hpp>
#include <lufac/simd/isa.hpp>

namespace lufac::kernels {

template <Tuned T>
struct KernelTable {
  /// The most rows for the two triangles.
  std::size_t triangle_size;

  void (*factor_panel)(const Block<T>& A, std::size_t* p);
  void (*subtract_product)(const Block<T>& C, const Block<const T>& A, const Block<const T>& B);
  /// The same without a workspace.
  void (*subtract_unpacked)(const Block<T>& C, const Block<const T>& A, const Block<const T>& B);
  void (*lower_triangle)(const Block<const T>& L, const Block<T>& B);
  void (*upper_triangle)(const Block<const T>& U, const Block<T>& C);
  void (*lower_vector)(const Block<const T>& L, T* b);
  void (*upper_vector)(const Block<const T>& U, T* c);

  bool (*factor_band)(const Block<T>& A, Band band, std::size_t* p);
  bool (*lower_band)(const Block<const T>& L, Band band, const std::size_t* p, T* b);
  bool (*upper_band)(const Block<const T>& U, Band band, T* c);
};

template <simd::Isa isa, Tuned T>
const KernelTable<T>& kernel_table();

template <Tuned T>
const KernelTable<T>& active_kernels() {
  static const KernelTable<T>& table = *simd::dispatch([](auto isa) { return &kernel_table<isa(), T>(); });
  return table;
}

}  // namespace lufac::kernels
