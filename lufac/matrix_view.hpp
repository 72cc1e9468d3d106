#pragma once

#include <cstddef>
#include <stdexcept>
#include <type_traits>

namespace lufac {

/// A matrix in the caller's column-major memory: entry (i, j) is data[i + j * ld]. T may be const.
template <class T>
class MatrixView {
 public:
  using value_type = std::remove_const_t<T>;

  /// Throws std::invalid_argument if the columns would overlap.
  constexpr MatrixView(T* data, std::size_t rows, std::size_t cols, std::size_t ld)
      : data_(data), rows_(rows), cols_(cols), ld_(ld) {
    if (ld < rows && cols > 1) throw std::invalid_argument("MatrixView: ld is less than the number of rows");
  }
  constexpr MatrixView(T* data, std::size_t rows, std::size_t cols)
      : data_(data), rows_(rows), cols_(cols), ld_(rows) {}

  constexpr T& operator()(std::size_t i, std::size_t j) const { return data_[i + j * ld_]; }
  [[nodiscard]] constexpr std::size_t rows() const { return rows_; }
  [[nodiscard]] constexpr std::size_t cols() const { return cols_; }
  [[nodiscard]] constexpr std::size_t ld() const { return ld_; }
  [[nodiscard]] constexpr T* data() const { return data_; }

 private:
  T* data_;
  std::size_t rows_;
  std::size_t cols_;
  std::size_t ld_;
};

}  // namespace lufac
