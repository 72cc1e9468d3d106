#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <vector>

#include <odes/problem.hpp>

namespace odes::detail {

/// The entries of df/dy, as a band or in a sparse pattern. A dense matrix is held as a full band.
template <Real T>
class Jacobian {
 public:
  explicit Jacobian(const Problem<T>& problem) : n_(problem.y0.size()), band_{n_ - 1, n_ - 1} {
    if (problem.sparsity) {
      std::vector<Place> places = problem.sparsity->places;
      for (std::size_t i = 0; i < n_; ++i) places.emplace_back(i, i);
      entries_.resize(pattern_.emplace(n_, std::move(places)).rows().size(), T(0));
      return;
    }
    if (problem.band) band_ = {std::min(problem.band->lower, n_ - 1), std::min(problem.band->upper, n_ - 1)};
    stride_ = is_banded() ? band_.lower + band_.upper : n_;
    entries_.resize(n_ + (n_ - 1) * stride_, T(0));
  }

  /// Empty unless it is sparse.
  [[nodiscard]] const std::optional<Pattern>& pattern() const { return pattern_; }
  [[nodiscard]] std::size_t size() const { return n_; }
  [[nodiscard]] lufac::Band band() const { return band_; }
  /// Whether band storage, with its room for fill-in, is the smaller.
  [[nodiscard]] bool is_banded() const { return 2 * band_.lower + band_.upper + 1 < n_; }

  /// Unless it is sparse, entry (i, j) of the band is origin()[i + j * stride()].
  [[nodiscard]] const T* origin() const { return entries_.data(); }
  [[nodiscard]] std::size_t stride() const { return stride_; }

  /// Calls visit(i, J(i, j)) for each entry that the column holds, by rising row.
  template <std::invocable<std::size_t, T&> Visitor>
  void for_column(std::size_t j, Visitor visit) {
    visit_column(j, entries_.data(), visit);
  }
  template <std::invocable<std::size_t, const T&> Visitor>
  void for_column(std::size_t j, Visitor visit) const {
    visit_column(j, entries_.data(), visit);
  }

  /// See Pattern::independent_columns.
  [[nodiscard]] Pattern independent_columns() const {
    return pattern_ ? pattern_->independent_columns()
                    : detail::independent_columns(n_, band_.lower + band_.upper + 1);
  }

  [[nodiscard]] JacobianRef<T> ref(std::span<T, 2> stray) {
    if (pattern_) return {entries_.data(), *pattern_, stray};
    return {entries_.data(), stride_, n_, band_, stray};
  }

  void clear() { std::fill(entries_.begin(), entries_.end(), T(0)); }
  [[nodiscard]] bool is_finite() const { return all_finite<T>(entries_); }

  /// product <- J x.
  void multiply(std::span<const T> x, std::span<T> product) const {
    std::fill(product.begin(), product.end(), T(0));
    for (std::size_t j = 0; j < n_; ++j) {
      for_column(j, [&](std::size_t i, const T& entry) { product[i] += entry * x[j]; });
    }
  }

  /// Adds |J| |y| to `sums`: the size of the terms of f, whose rounding limits what f can show.
  void add_term_sizes(std::span<const T> y, std::span<T> sums) const {
    for (std::size_t j = 0; j < n_; ++j) {
      for_column(j, [&](std::size_t i, const T& entry) { sums[i] += abs(entry * y[j]); });
    }
  }

 private:
  template <class Entry, class Visitor>
  void visit_column(std::size_t j, Entry* entries, Visitor& visit) const {
    if (pattern_) {
      entries += pattern_->starts()[j];
      for (const std::size_t i : pattern_->rows_of(j)) visit(i, *entries++);
      return;
    }
    const std::size_t end = std::min(n_, j + band_.lower + 1);
    for (std::size_t i = j - std::min(j, band_.upper); i < end; ++i) visit(i, entries[i + j * stride_]);
  }

  std::size_t n_;
  lufac::Band band_;
  std::size_t stride_ = 0;
  std::optional<Pattern> pattern_;
  std::vector<T> entries_;
};

}  // namespace odes::detail
