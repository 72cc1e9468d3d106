#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <odes/real.hpp>

namespace odes::detail::dae {

/// Gaussian elimination on sparse rows that arrive one by one, which tells of each whether it depends on the
/// earlier ones, and how. lufac's factors cannot: partial pivoting does not reveal rank.
template <Real T>
class Echelon {
 public:
  struct Term {
    std::size_t col;
    T value;
    /// The value is taken for zero if it is no larger than this.
    T uncertainty;
  };
  /// By rising column.
  using Row = std::vector<Term>;
  /// Weights of rows, which are numbered as they were added.
  using Combination = std::map<std::size_t, T>;

  explicit Echelon(std::size_t n) : owner_(n, none) {}

  [[nodiscard]] std::size_t columns() const { return owner_.size(); }

  /// If the row depends on the earlier ones, returns a combination that vanishes, in which it has weight 1.
  std::optional<Combination> add(Row row) {
    Reduced reduced;
    for (;;) {
      const auto earliest =
          std::ranges::min_element(row, {}, [&](const Term& term) { return owner_[term.col]; });
      if (earliest == row.end() || owner_[earliest->col] == none) break;
      const Reduced& other = rows_[owner_[earliest->col]];
      const T multiplier = earliest->value / other.terms[other.pivot].value;
      reduced.subtracted.emplace_back(owner_[earliest->col], multiplier);
      row = subtract(row, multiplier, other.terms, earliest->col);
    }
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (abs(row[k].value) > abs(row[reduced.pivot].value)) reduced.pivot = k;
    }
    const bool independent = !row.empty();
    if (independent) owner_[row[reduced.pivot].col] = rows_.size();
    reduced.terms = std::move(row);
    rows_.push_back(std::move(reduced));
    if (independent) return std::nullopt;
    return ancestry(rows_.size() - 1);
  }

  /// An x with row k times x equal to b[k], for the independent rows among the first b.size().
  [[nodiscard]] std::vector<T> solve(std::vector<T> b) const {
    for (std::size_t k = 0; k < b.size(); ++k) {
      for (const auto& [other, multiplier] : rows_[k].subtracted) b[k] -= multiplier * b[other];
    }
    std::vector<T> x(owner_.size(), T(0));
    for (std::size_t k = b.size(); k-- > 0;) {
      const Row& terms = rows_[k].terms;
      if (terms.empty()) continue;
      for (const Term& term : terms) b[k] -= term.value * x[term.col];
      x[terms[rows_[k].pivot].col] = b[k] / terms[rows_[k].pivot].value;
    }
    return x;
  }

  /// a - multiplier * b, without the column `eliminated` and without what has cancelled.
  static Row subtract(const Row& a, const T& multiplier, const Row& b, std::size_t eliminated = none) {
    Row result;
    result.reserve(a.size() + b.size());
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
      Term term{std::min(i < a.size() ? a[i].col : none, j < b.size() ? b[j].col : none), T(0), T(0)};
      if (i < a.size() && a[i].col == term.col) term = a[i++];
      if (j < b.size() && b[j].col == term.col) {
        term.value -= multiplier * b[j].value;
        term.uncertainty = std::max<T>(term.uncertainty, abs(multiplier) * b[j++].uncertainty);
      }
      if (term.col != eliminated && abs(term.value) > term.uncertainty) result.push_back(term);
    }
    return result;
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct Reduced {
    Row terms;
    std::size_t pivot = 0;
    std::vector<std::pair<std::size_t, T>> subtracted;
  };

  /// The reduced row k as a combination of the rows as given.
  [[nodiscard]] Combination ancestry(std::size_t k) const {
    Combination weights{{k, T(1)}};
    for (auto row = weights.end(); row != weights.begin();) {
      --row;
      for (const auto& [other, multiplier] : rows_[row->first].subtracted) {
        weights[other] -= multiplier * row->second;
      }
    }
    return weights;
  }

  std::vector<Reduced> rows_;
  std::vector<std::size_t> owner_;  // for each column, the row that has its pivot there
};

}  // namespace odes::detail::dae
