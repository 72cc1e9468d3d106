// The kernels that are compiled once per instruction set. Not public.
#pragma once

#include <cstddef>

#include <lufac/band_matrix.hpp>
#include <lufac/kernels/block.hpp>
#include <lufac/simd/isa.hpp>

namespace lufac::kernels {

/// The sizes at which factor_by_rows is the quickest.
inline constexpr std::size_t smallest_by_rows = 19;
inline constexpr std::size_t largest_by_rows = 192;
/// The numbers that it needs room for, if n is a multiple of 8.
consteval std::size_t room_by_rows(std::size_t n) { return (n + 1) * (n + 8); }

template <Tuned T>
struct KernelTable {
  /// The most rows for the two triangles.
  std::size_t triangle_size;

  /// Null unless T is double and a vector holds four or more.
  void (*factor_by_rows)(const Block<T>& A, std::size_t* p, T* room);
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
