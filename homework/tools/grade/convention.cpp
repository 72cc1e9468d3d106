#include "homework/tools/grade/convention.hpp"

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

void swap_rows(Matrix& LU, const Swaps& p, std::size_t k) {
  for (std::size_t j = 0; j < LU.cols(); ++j) std::swap(LU(k, j), LU(p[k], j));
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

using Record = Convention::Record;

bool lists_swaps(Record record) { return record < Record::permutation; }

/// The permutation that undoes p. If p is no permutation, the result is none either.
std::vector<double> inverse(std::span<const double> p, std::size_t base) {
  std::vector<double> places = row_numbers(p.size(), base);
  for (double& place : places)
    place = static_cast<double>(std::find(p.begin(), p.end(), place) - p.begin()) + static_cast<double>(base);
  return places;
}

/// The column, counted from 1, of each row's 1. Empty unless P has n x n entries, which are n ones and zeros.
std::vector<double> columns_of_ones(std::span<const double> P, std::size_t n) {
  const auto count = [&](double x) { return static_cast<std::size_t>(std::count(P.begin(), P.end(), x)); };
  if (P.size() != n * n || count(1) != n || count(0) != n * n - n) return {};
  std::vector<double> columns(n);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = 0; i < n; ++i) columns[i] += P[i + n * j] * static_cast<double>(j + 1);
  }
  return columns;
}

/// p as a plain swap record of n entries, or as a plain permutation. Of another length if it does not fit.
std::vector<double> plain_form(const Convention& convention, std::span<const double> given, std::size_t n) {
  std::vector<double> p(given.begin(), given.end());
  const auto last_row = static_cast<double>(n + convention.base) - 1;
  switch (convention.record) {
    case Record::swaps_ending_in_zero:
      if (p.empty() || p.back() != 0) return {};
      p.back() = last_row;
      return p;
    case Record::short_swaps:
      p.push_back(last_row);
      return p;
    case Record::swaps_or_zero:
      for (std::size_t k = 0; k < p.size(); ++k) p[k] = p[k] == 0 ? static_cast<double>(k + 1) : p[k];
      return p;
    case Record::inverse_permutation:
      return inverse(p, convention.base);
    case Record::permutation_matrix:
      return columns_of_ones(p, n);
    case Record::inverse_permutation_matrix:
      return inverse(columns_of_ones(p, n), 1);
    default:
      return p;
  }
}

}  // namespace

bool Factors::swaps_rows() const {
  for (std::size_t k = 0; k < p.size(); ++k) {
    if (p[k] != k) return true;
  }
  return false;
}

std::string Convention::description() const {
  constexpr std::array records{"a swap record",
                               "a swap record that ends in 0",
                               "a swap record of n - 1 entries",
                               "a swap record with 0 for no swap",
                               "a permutation",
                               "the place to which each row has moved",
                               "a permutation matrix with PA = LU",
                               "a permutation matrix with A = PLU"};
  return fmt::format("p is {}{}; {}{}", records.at(static_cast<std::size_t>(record)),
                     is_matrix() ? "" : fmt::format(", counted from {}", base),
                     rows_stay    ? "the rows are never moved"
                     : whole_rows ? "whole rows are swapped"
                                  : "step k swaps only the columns from k on",
                     negated ? "; the multipliers are negated" : "");
}

std::optional<Swaps> Convention::swaps(std::span<const double> given, std::size_t n) const {
  const std::vector<double> p = plain_form(*this, given, n);
  if (p.size() != n) return {};
  std::vector<double> rows = row_numbers(n, base);
  Swaps steps(n);
  for (std::size_t k = 0; k < n; ++k) {
    const auto row = std::find(rows.begin() + static_cast<std::ptrdiff_t>(k), rows.end(), p[k]);
    if (row == rows.end()) return {};
    steps[k] = static_cast<std::size_t>(row - rows.begin());
    if (!lists_swaps(record)) std::swap(rows[k], *row);
  }
  return steps;
}

std::optional<Factors> Convention::decode(const Matrix& LU, const Array& p) const {
  const std::size_t n = LU.rows();
  if (LU.cols() != n || !(p.is_vector() || is_matrix())) return {};
  std::vector<double> entries = p.values();
  if (n == 1 && entries.size() <= 1) return Factors{LU, {0}};
  // A step that finds a zero column swaps nothing, and may leave its entry of p as it was allocated.
  for (std::size_t k = 0; k < entries.size() && k + 1 < n; ++k) {
    if (lists_swaps(record) && entries[k] == 0 && LU(k, k) == 0) entries[k] = static_cast<double>(k + base);
  }
  const std::optional<Swaps> steps = swaps(entries, n);
  if (!steps) return {};
  Factors factors{LU, *steps};
  for (std::size_t k = 0; k < n && !whole_rows; ++k) swap_multipliers(factors.LU, factors.p, k);
  for (std::size_t k = 0; k < n && rows_stay; ++k) swap_rows(factors.LU, factors.p, k);
  if (negated) negate_multipliers(factors.LU);
  return factors;
}

std::vector<Array> Convention::encode(const Factors& factors) const {
  const std::size_t n = factors.p.size();
  Matrix LU = factors.LU;
  for (std::size_t k = n; k-- > 0 && !whole_rows;) swap_multipliers(LU, factors.p, k);
  if (negated) negate_multipliers(LU);
  for (std::size_t k = n; k-- > 0 && rows_stay;) swap_rows(LU, factors.p, k);

  std::vector<double> p = row_numbers(n, base);
  for (std::size_t k = 0; k < n; ++k) {
    if (!lists_swaps(record)) {
      std::swap(p[k], p[factors.p[k]]);
    } else {
      p[k] =
          record == Record::swaps_or_zero && factors.p[k] == k ? 0 : static_cast<double>(factors.p[k] + base);
    }
  }
  if (record == Record::inverse_permutation || record == Record::inverse_permutation_matrix)
    p = inverse(p, base);
  if (is_matrix()) {
    Matrix P(n, n);
    for (std::size_t i = 0; i < n; ++i) P(i, static_cast<std::size_t>(p[i]) - base) = 1;
    return {{LU}, {P}};
  }
  if (n > 0 && record == Record::swaps_ending_in_zero) p.back() = 0;
  if (n > 0 && record == Record::short_swaps) p.pop_back();
  Matrix P = shape == Shape::row ? Matrix(1, p.size()) : Matrix(p.size(), 1);
  std::copy(p.begin(), p.end(), P.data());
  return {{LU}, {P, shape == Shape::flat}};
}

std::vector<Convention> conventions(Convention::Shape shape) {
  std::vector<Convention> all;
  for (const bool negated : {false, true}) {
    for (const bool whole_rows : {true, false}) {
      for (const std::size_t base : {1U, 0U}) {
        for (const Record record : {Record::swaps, Record::permutation, Record::short_swaps,
                                    Record::swaps_ending_in_zero, Record::inverse_permutation})
          all.push_back({record, base, whole_rows, negated, shape});
      }
      for (const Record record :
           {Record::swaps_or_zero, Record::permutation_matrix, Record::inverse_permutation_matrix})
        all.push_back({record, 1, whole_rows, negated, shape});
    }
  }
  for (const bool c_stays : {false, true}) {
    for (const std::size_t base : {1U, 0U})
      all.push_back({.record = Record::permutation,
                     .base = base,
                     .shape = shape,
                     .rows_stay = true,
                     .c_stays = c_stays});
  }
  return all;
}

}  // namespace homework::grading
