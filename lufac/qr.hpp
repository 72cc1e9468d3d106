// The QR factorization, for least squares.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <lufac/matrix.hpp>

namespace lufac {

/// A P = Q R by Householder's reflections, with the longest remaining column first (Golub and Van Loan,
/// Matrix Computations, 5.4.2). A may have any shape. NaN in it gives NaN in the results.
class QR {
 public:
  explicit QR(Matrix<double> A);

  /// Entry (i, j) of R, whose diagonal falls in magnitude.
  [[nodiscard]] double R(std::size_t i, std::size_t j) const {
    return i <= j && i < factors_.rows() ? factors_(i, j) : 0;
  }
  /// Column k of R belongs to column order()[k] of A.
  [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
  /// How many entries of R's diagonal exceed `tolerance` times the first.
  [[nodiscard]] std::size_t rank(double tolerance) const;

  // These throw std::invalid_argument if a length does not fit.
  /// Q' b.
  [[nodiscard]] std::vector<double> rotated(std::vector<double> b) const;
  /// The x that solves the leading c.size() rows of R P' x = c, and is 0 for the later columns.
  [[nodiscard]] std::vector<double> back_substituted(std::span<const double> c) const;
  /// An x that minimises |A x - b|. It is 0 for the columns past rank(tolerance).
  [[nodiscard]] std::vector<double> solve(std::vector<double> b, double tolerance = 0) const;

 private:
  /// R, and below it the reflectors.
  Matrix<double> factors_;
  std::vector<double> taus_;
  std::vector<std::size_t> order_;
};

}  // namespace lufac
