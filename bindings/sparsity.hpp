// From where a user's Jacobian is nonzero to a band, or to sparse factors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <odes/sparse.hpp>

namespace bindings {

using odes::detail::Place;
using Entry = odes::Mass<double>::Entry;

inline std::vector<Place> places_of(const std::vector<Entry>& entries) {
  std::vector<Place> places;
  places.reserve(entries.size());
  for (const Entry& entry : entries) places.emplace_back(entry.row, entry.col);
  return places;
}

/// The narrowest band that holds both this one and the places.
inline lufac::Band band_around(lufac::Band band, const std::vector<Place>& places) {
  for (const auto& [row, col] : places) {
    std::size_t& side = row > col ? band.lower : band.upper;
    side = std::max(side, row > col ? row - col : col - row);
  }
  return band;
}

/// Widens it to hold the mass matrix. A band whose factors are no smaller than dense ones is not used.
inline void use_band(odes::Problem<double>& problem, lufac::Band band) {
  band = band_around(band, places_of(problem.mass.entries()));
  problem.sparsity.reset();
  problem.band.reset();
  if (2 * band.lower + band.upper < problem.y0.size()) problem.band = band;
}

/// The band that holds these places, or sparse factors if they are quicker. Set the mass matrix first.
inline void use_pattern(odes::Problem<double>& problem, const std::vector<Place>& places) {
  use_band(problem, band_around({0, 0}, places));
  odes::detail::offer_pattern(problem, places);
}

/// A Problem's `jacobian`, from a function that lists its entries. Such a list leaves out what happens to be
/// zero, so a pattern that was taken from it may prove too small.
class ListedJacobian {
 public:
  using Lister = std::function<std::vector<Entry>(double t, std::span<const double> y)>;

  explicit ListedJacobian(Lister list) : list_(std::move(list)) {}

  void operator()(double t, std::span<const double> y, odes::JacobianRef<double> J) const {
    *last_ = list_(t, y);
    for (const Entry& entry : *last_) J(entry.row, entry.col) += entry.value;
  }

  /// Makes room in the problem for the entries that were last listed. Returns false if they had room.
  bool make_room(odes::Problem<double>& problem) {
    if (!problem.band && !problem.sparsity) return false;
    std::vector<Place> places = places_of(*last_);
    if (problem.sparsity) {
      const std::size_t n = problem.y0.size();
      const odes::detail::Pattern known(n, problem.sparsity->places);
      if (std::ranges::all_of(places,
                              [&](const Place& at) { return known.find(at.first, at.second).has_value(); }))
        return false;
      places.insert(places.end(), problem.sparsity->places.begin(), problem.sparsity->places.end());
      places = odes::detail::Pattern(n, std::move(places)).places();
    }
    const lufac::Band old = problem.band.value_or(lufac::Band{0, 0});
    const lufac::Band band = band_around(old, places);
    if (!problem.sparsity && band.lower == old.lower && band.upper == old.upper) return false;
    if (++growths_ <= exact_growths) {
      use_band(problem, band);
      odes::detail::offer_pattern(problem, places);
    } else {
      const auto ahead = [](std::size_t had, std::size_t need) { return need > had ? 2 * need : need; };
      use_band(problem, {ahead(old.lower, band.lower), ahead(old.upper, band.upper)});
    }
    return true;
  }

 private:
  /// Each growth restarts the run. A pattern that keeps growing, as behind a front, gets a band that doubles.
  static constexpr int exact_growths = 8;

  Lister list_;
  std::shared_ptr<std::vector<Entry>> last_ = std::make_shared<std::vector<Entry>>();  // of any copy
  int growths_ = 0;
};

}  // namespace bindings
