#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <lufac/matrix.hpp>
#include <odes/real.hpp>

namespace odes {

/// The constant matrix M of M y' = f(t, y). It may be singular, which makes the problem a DAE.
template <Real T>
class Mass {
 public:
  struct Entry {
    std::size_t row;
    std::size_t col;
    T value;
  };

  /// The identity, of any size.
  Mass() = default;

  static Mass diagonal(const std::vector<T>& values) {
    Mass mass(values.size(), values.size());
    for (std::size_t i = 0; i < values.size(); ++i) mass.add(i, i, values[i]);
    return mass;
  }

  static Mass dense(const lufac::Matrix<T>& M) {
    Mass mass(M.rows(), M.cols());
    for (std::size_t i = 0; i < M.rows(); ++i) {
      for (std::size_t j = 0; j < M.cols(); ++j) mass.add(i, j, M(i, j));
    }
    return mass;
  }

  /// From its entries in any order. Those at one place add up.
  static Mass sparse(std::size_t n, std::vector<Entry> entries) {
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
      return std::pair(a.row, a.col) < std::pair(b.row, b.col);
    });
    Mass mass(n, n);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const auto& [row, col, value] = entries[k];
      mass.cols_ = std::max({mass.cols_, row + 1, col + 1});  // an entry outside makes it fit no problem
      if (k + 1 < entries.size() && entries[k + 1].row == row && entries[k + 1].col == col) {
        entries[k + 1].value += value;
      } else {
        mass.add(row, col, value);
      }
    }
    return mass;
  }

  /// Whether it is the default-constructed identity, or equal to the identity.
  [[nodiscard]] bool is_identity() const {
    return entries_.size() == rows_ && std::all_of(entries_.begin(), entries_.end(), [](const Entry& entry) {
             return entry.row == entry.col && entry.value == 1;
           });
  }

  /// Whether it can serve a problem of n variables.
  [[nodiscard]] bool fits(std::size_t n) const { return !sized_ || (rows_ == n && cols_ == n); }

  /// The entries that are not zero, row by row. The default-constructed identity lists none.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Mass(std::size_t rows, std::size_t cols) : sized_(true), rows_(rows), cols_(cols) {}

  void add(std::size_t row, std::size_t col, const T& value) {
    if (value != 0) entries_.push_back({row, col, value});
  }

  bool sized_ = false;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace odes
