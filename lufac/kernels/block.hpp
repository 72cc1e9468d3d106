// What the tuned kernels work on. Not public.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace lufac::kernels {

/// The number types that have tuned kernels.
template <class T>
concept Tuned = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::complex<double>>;

/// A rectangle of a column-major matrix, unchecked. Code of every instruction set shares these members, so
/// they must never be compiled as functions of their own; see simd/isa.hpp.
template <class T>
struct Block {
  T* data;
  std::size_t rows;
  std::size_t cols;
  std::size_t ld;

  [[gnu::always_inline]] T& operator()(std::size_t i, std::size_t j) const { return data[i + j * ld]; }

  /// The `height` x `width` block whose first entry is (i, j).
  [[nodiscard, gnu::always_inline]] Block part(std::size_t i, std::size_t j, std::size_t height,
                                               std::size_t width) const {
    return {data + i + j * ld, height, width, ld};
  }
  [[nodiscard, gnu::always_inline]] Block row_range(std::size_t first, std::size_t end) const {
    return part(first, 0, end - first, cols);
  }
  [[nodiscard, gnu::always_inline]] Block column_range(std::size_t first, std::size_t end) const {
    return part(0, first, rows, end - first);
  }
  [[gnu::always_inline]] operator Block<const T>() const requires(!std::is_const_v<T>) {
    return {data, rows, cols, ld};
  }
};

}  // namespace lufac::kernels
