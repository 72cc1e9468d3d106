#include "homework/grading/convention.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace homework::grading {
namespace {

/// Gives the multipliers of the columns before k the swap of step k, which LINPACK withholds.
void swap_multipliers(Matrix& LU, const Swaps& p, std::size_t k) {
  for (std::size_t j = 0; j < k; ++j) std::swap(LU(k, j), LU(p[k], j));
}

void negate_multipliers(Matrix& LU) {
  for (std::size_t j = 0; j < LU.cols(); ++j) {
    for (std::size_t i = j + 1; i < LU.rows(); ++i) LU(i, j) = 0 - LU(i, j);
  }
}

std::vector<double> row_numbers(std::size_t n, std::size_t base) {
  std::vector<double> rows(n);
  std::iota(rows.begin(), rows.end(), static_cast<double>(base));
  return rows;
}

}  // namespace

std::string Convention::description() const {
  constexpr std::array records{"a swap record", "a swap record that ends in 0",
                               "a swap record of n - 1 entries", "a permutation"};
  return fmt::format("p is {}, counted from {}; {}{}", records.at(static_cast<std::size_t>(record)), base,
                     whole_rows ? "whole rows are swapped" : "step k swaps only the columns from k on",
                     negated ? "; the multipliers are negated" : "");
}

std::optional<Swaps> Convention::swaps(std::span<const double> p, std::size_t n) const {
  if (p.size() + (record == Record::short_swaps ? 1 : 0) != n) return {};
  std::vector<double> rows = row_numbers(n, base);
  Swaps steps(n);
  for (std::size_t k = 0; k < n; ++k) {
    steps[k] = k;
    if (k + 1 == n && record == Record::short_swaps) break;
    if (k + 1 == n && record == Record::swaps_ending_in_zero && p[k] == 0) break;
    if (k + 1 == n && record == Record::swaps_ending_in_zero) return {};
    const auto row = std::find(rows.begin() + static_cast<std::ptrdiff_t>(k), rows.end(), p[k]);
    if (row == rows.end()) return {};
    steps[k] = static_cast<std::size_t>(row - rows.begin());
    if (record == Record::permutation) std::swap(rows[k], *row);
  }
  return steps;
}

std::optional<Factors> Convention::decode(const Matrix& LU, const Array& p) const {
  const std::size_t n = LU.rows();
  if (LU.cols() != n || !p.is_vector()) return {};
  std::vector<double> entries = p.values();
  if (n == 1 && entries.size() <= 1) return Factors{LU, {0}};
  // A step that finds a zero column swaps nothing, and may leave its entry of p as it was allocated.
  for (std::size_t k = 0; k < entries.size() && k + 1 < n; ++k) {
    if (record != Record::permutation && entries[k] == 0 && LU(k, k) == 0)
      entries[k] = static_cast<double>(k + base);
  }
  const std::optional<Swaps> steps = swaps(entries, n);
  if (!steps) return {};
  Factors factors{LU, *steps};
  for (std::size_t k = 0; k < n && !whole_rows; ++k) swap_multipliers(factors.LU, factors.p, k);
  if (negated) negate_multipliers(factors.LU);
  return factors;
}

std::vector<Array> Convention::encode(const Factors& factors) const {
  const std::size_t n = factors.p.size();
  Matrix LU = factors.LU;
  for (std::size_t k = n; k-- > 0 && !whole_rows;) swap_multipliers(LU, factors.p, k);
  if (negated) negate_multipliers(LU);

  std::vector<double> p = row_numbers(n, base);
  for (std::size_t k = 0; k < n; ++k) {
    if (record == Record::permutation) {
      std::swap(p[k], p[factors.p[k]]);
    } else {
      p[k] = static_cast<double>(factors.p[k] + base);
    }
  }
  if (n > 0 && record == Record::swaps_ending_in_zero) p.back() = 0;
  if (n > 0 && record == Record::short_swaps) p.pop_back();
  Matrix P = shape == Shape::row ? Matrix(1, p.size()) : Matrix(p.size(), 1);
  std::copy(p.begin(), p.end(), P.data());
  return {{LU}, {P, shape == Shape::flat}};
}

std::vector<Convention> conventions(Convention::Shape shape) {
  using Record = Convention::Record;
  std::vector<Convention> all;
  for (const bool negated : {false, true}) {
    for (const bool whole_rows : {true, false}) {
      for (const std::size_t base : {1U, 0U}) {
        for (const Record record :
             {Record::swaps, Record::permutation, Record::short_swaps, Record::swaps_ending_in_zero})
          all.push_back({record, base, whole_rows, negated, shape});
      }
    }
  }
  return all;
}

}  // namespace homework::grading
