#pragma once

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <stdexcept>

#include <lufac/detail/aligned_vector.hpp>

namespace lufac {

/// A dense matrix that owns its entries, column by column.
template <class T>
class Matrix {
 public:
  using value_type = T;

  Matrix() = default;

  /// Zeroed. Throws std::length_error if rows * cols overflows.
  Matrix(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols) {
    if (cols != 0 && rows > std::numeric_limits<std::size_t>::max() / cols) {
      throw std::length_error("Matrix: too many entries");
    }
    entries_.assign(rows * cols, T(0));
  }

  /// Row by row, as on paper. Throws std::invalid_argument if the rows differ in length.
  Matrix(std::initializer_list<std::initializer_list<T>> rows)
      : Matrix(rows.size(), rows.size() == 0 ? 0 : rows.begin()->size()) {
    for (std::size_t i = 0; i < rows_; ++i) {
      const std::initializer_list<T>& row = rows.begin()[i];
      if (row.size() != cols_) throw std::invalid_argument("Matrix: the rows differ in length");
      for (std::size_t j = 0; j < cols_; ++j) (*this)(i, j) = row.begin()[j];
    }
  }

  T& operator()(std::size_t i, std::size_t j) { return entries_[i + j * rows_]; }
  const T& operator()(std::size_t i, std::size_t j) const { return entries_[i + j * rows_]; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t ld() const { return rows_; }
  [[nodiscard]] T* data() { return entries_.data(); }
  [[nodiscard]] const T* data() const { return entries_.data(); }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  detail::AlignedVector<T, 256> entries_;
};

}  // namespace lufac
