// The ways in which correct programs store the factors and the swaps.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

/// Factors as the library stores them: whole rows swapped, and a swap record that counts from 0.
struct Factors {
  Matrix LU;
  Swaps p;

  [[nodiscard]] bool swaps_rows() const;
};

struct Convention {
  enum class Record {
    swaps,
    swaps_ending_in_zero,
    short_swaps,
    swaps_or_zero,
    permutation,
    inverse_permutation,
    permutation_matrix,
    inverse_permutation_matrix
  };
  enum class Shape { flat, row, column };

  Record record = Record::swaps;
  /// The number of the first row.
  std::size_t base = 1;
  /// As in LAPACK. Otherwise, as in LINPACK, step k swaps only the columns from k on.
  bool whole_rows = true;
  /// LINPACK also stores each multiplier with the opposite sign.
  bool negated = false;
  /// Of p.
  Shape shape = Shape::flat;
  /// The rows are never moved, and p indexes them. The entries of c may then stay with their rows too.
  bool rows_stay = false;
  bool c_stays = false;

  [[nodiscard]] bool is_matrix() const { return record >= Record::permutation_matrix; }
  [[nodiscard]] std::string description() const;

  /// The swap record that p stands for, if it is of this kind.
  [[nodiscard]] std::optional<Swaps> swaps(std::span<const double> p, std::size_t n) const;
  /// Nothing, if the sizes or p do not fit this convention.
  [[nodiscard]] std::optional<Factors> decode(const Matrix& LU, const Array& p) const;
  /// LU and p.
  [[nodiscard]] std::vector<Array> encode(const Factors& factors) const;
};

/// Those with a p of this shape, the commonest first.
[[nodiscard]] std::vector<Convention> conventions(Convention::Shape shape);

}  // namespace homework::grading
