// Where a sparse matrix may be nonzero.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace odes::detail {

/// A row and a column.
using Place = std::pair<std::size_t, std::size_t>;

/// In compressed columns: entry k of the matrix is in row rows()[k], and each column's rows rise.
class Pattern {
 public:
  /// The places may come in any order, and more than once.
  Pattern(std::size_t columns, std::vector<Place> places);

  [[nodiscard]] std::size_t columns() const { return starts_.size() - 1; }
  /// Column j has the entries from starts()[j] up to starts()[j + 1].
  [[nodiscard]] const std::vector<std::size_t>& starts() const { return starts_; }
  [[nodiscard]] const std::vector<std::size_t>& rows() const { return rows_; }
  [[nodiscard]] std::span<const std::size_t> rows_of(std::size_t j) const {
    return {rows_.data() + starts_[j], rows_.data() + starts_[j + 1]};
  }
  [[nodiscard]] std::optional<std::size_t> find(std::size_t i, std::size_t j) const;
  [[nodiscard]] std::vector<Place> places() const;

  /// For a square pattern: groups of columns that share no row. Column g of the result lists group g.
  [[nodiscard]] Pattern independent_columns() const;

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> rows_;
};

/// The same groups for a band of this many diagonals.
[[nodiscard]] Pattern independent_columns(std::size_t n, std::size_t diagonals);

}  // namespace odes::detail
