#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>

#include <lufac/matrix.hpp>

namespace lufac {

/// How many diagonals lie below and above the main one.
struct Band {
  std::size_t lower = 0;
  std::size_t upper = 0;

  bool operator==(const Band&) const = default;
};

/// A square band matrix in LAPACK's storage. Row swaps widen U by `lower` diagonals; the matrix keeps that
/// room itself, and LUfac clears it first, so a factored matrix may be refilled and factored again.
template <class T>
class BandMatrix {
 public:
  using value_type = T;

  BandMatrix() = default;

  /// Zeroed. A band wider than the matrix is cut to fit.
  BandMatrix(std::size_t n, Band band)
      : band_{std::min(band.lower, n == 0 ? 0 : n - 1), std::min(band.upper, n == 0 ? 0 : n - 1)},
        storage_(2 * band_.lower + band_.upper + 1, n) {}

  /// Throws std::out_of_range for an entry that is not stored.
  T& operator()(std::size_t i, std::size_t j) {
    if (!stores(i, j)) throw std::out_of_range("BandMatrix: the entry is outside the band");
    return column(j)[i];
  }
  /// Zero for an entry that is not stored.
  T operator()(std::size_t i, std::size_t j) const { return stores(i, j) ? column(j)[i] : T(0); }

  [[nodiscard]] std::size_t rows() const { return storage_.cols(); }
  [[nodiscard]] std::size_t cols() const { return storage_.cols(); }
  [[nodiscard]] Band band() const { return band_; }

  /// Unchecked access: column(j)[i] is entry (i, j), for j - lower - upper <= i <= j + lower.
  [[nodiscard]] T* column(std::size_t j) { return storage_.data() + offset(j); }
  [[nodiscard]] const T* column(std::size_t j) const { return storage_.data() + offset(j); }

 private:
  [[nodiscard]] std::size_t offset(std::size_t j) const {
    return band_.lower + band_.upper + j * (storage_.rows() - 1);
  }
  [[nodiscard]] bool stores(std::size_t i, std::size_t j) const {
    return i < rows() && j < cols() && i <= j + band_.lower && j <= i + band_.lower + band_.upper;
  }

  Band band_;
  Matrix<T> storage_;
};

}  // namespace lufac
