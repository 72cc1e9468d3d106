#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/real.hpp>

namespace odes::detail {

/// The entries of df/dy. A dense matrix is held as a full band.
template <Real T>
class BandJacobian {
 public:
  BandJacobian(std::size_t n, lufac::Band band)
      : n_(n),
        band_{std::min(band.lower, n - 1), std::min(band.upper, n - 1)},
        stride_(is_banded() ? band_.lower + band_.upper : n),
        entries_(n + (n - 1) * stride_, T(0)) {}

  [[nodiscard]] std::size_t size() const { return n_; }
  [[nodiscard]] lufac::Band band() const { return band_; }
  /// Whether band storage, with its room for fill-in, is the smaller.
  [[nodiscard]] bool is_banded() const { return 2 * band_.lower + band_.upper + 1 < n_; }

  /// column(j)[i] is J(i, j), for i from first_row(j) up to end_row(j).
  [[nodiscard]] const T* column(std::size_t j) const { return entries_.data() + j * stride_; }
  [[nodiscard]] T* column(std::size_t j) { return entries_.data() + j * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::size_t first_row(std::size_t j) const { return j - std::min(j, band_.upper); }
  [[nodiscard]] std::size_t end_row(std::size_t j) const { return std::min(n_, j + band_.lower + 1); }

  void clear() { std::fill(entries_.begin(), entries_.end(), T(0)); }
  [[nodiscard]] bool is_finite() const { return all_finite<T>(entries_); }

  /// product <- J x.
  void multiply(std::span<const T> x, std::span<T> product) const {
    std::fill(product.begin(), product.end(), T(0));
    for (std::size_t j = 0; j < n_; ++j) {
      for (std::size_t i = first_row(j); i < end_row(j); ++i) product[i] += column(j)[i] * x[j];
    }
  }

  /// Adds |J| |y| to `sums`: the size of the terms of f, whose rounding limits what f can show.
  void add_term_sizes(std::span<const T> y, std::span<T> sums) const {
    for (std::size_t j = 0; j < n_; ++j) {
      for (std::size_t i = first_row(j); i < end_row(j); ++i) sums[i] += abs(column(j)[i] * y[j]);
    }
  }

 private:
  std::size_t n_;
  lufac::Band band_;
  std::size_t stride_;
  std::vector<T> entries_;
};

}  // namespace odes::detail
