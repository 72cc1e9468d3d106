#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <stdexcept>

namespace lufac {
namespace detail {

/// How a swap record names a row. SIMD lanes specialise it, as each lane has its own pivot.
template <class T>
struct PivotIndex {
  using type = std::size_t;
};

}  // namespace detail

/// An N x N matrix, column by column, that never allocates.
template <class T, std::size_t N>
class FixedMatrix {
 public:
  using value_type = T;
  /// The swap record to factor it with: std::array<std::size_t, N>.
  using Pivots = std::array<typename detail::PivotIndex<T>::type, N>;

  /// Zeroed.
  constexpr FixedMatrix() = default;

  /// Row by row, as on paper. Throws std::invalid_argument unless there are N rows of N entries.
  constexpr FixedMatrix(std::initializer_list<std::initializer_list<T>> rows) {
    if (rows.size() != N) throw std::invalid_argument("FixedMatrix: wrong number of rows");
    for (std::size_t i = 0; i < N; ++i) {
      const std::initializer_list<T>& row = rows.begin()[i];
      if (row.size() != N) throw std::invalid_argument("FixedMatrix: wrong number of columns");
      for (std::size_t j = 0; j < N; ++j) (*this)(i, j) = row.begin()[j];
    }
  }

  constexpr T& operator()(std::size_t i, std::size_t j) { return entries_[i + j * N]; }
  constexpr const T& operator()(std::size_t i, std::size_t j) const { return entries_[i + j * N]; }
  [[nodiscard]] static constexpr std::size_t rows() { return N; }
  [[nodiscard]] static constexpr std::size_t cols() { return N; }
  [[nodiscard]] static constexpr std::size_t ld() { return N; }
  [[nodiscard]] constexpr T* data() { return entries_.data(); }
  [[nodiscard]] constexpr const T* data() const { return entries_.data(); }

  bool operator==(const FixedMatrix&) const = default;

 private:
  std::array<T, N * N> entries_{};
};

}  // namespace lufac
