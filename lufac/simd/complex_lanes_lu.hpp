// LUfac, Lsolve and Usolve for a complex matrix, banded or dense, in each SIMD lane. Not public.
//
// It is the elimination of textbook_band.hpp, and each lane picks its own pivots. A band is often mostly
// zeros and too long for the cache, so rows are fetched only as the elimination reaches them, and only the
// entries that are not zero are worked on and kept. The routines serve Newton iterations, which solve many
// times with few factors and correct their own rounding, so U's diagonal is kept as reciprocals and only
// LUfac raises a flag: a solve lets NaN through.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/flag.hpp>
#include <lufac/simd/complex_batch.hpp>
#include <lufac/simd/complex_lanes.hpp>

namespace lufac::simd {
inline namespace LUFAC_ISA {

/// A row under elimination. Column j is bit and entry j modulo `batch_row_span`; the other entries are zero.
template <std::size_t lanes>
struct WindowRow {
  using Number = ComplexLanes<lanes>;

  [[nodiscard]] double* at(std::size_t j) const { return entries + j % batch_row_span * 2 * lanes; }
  [[nodiscard]] static std::uint64_t bit(std::size_t j) { return std::uint64_t{1} << j % batch_row_span; }

  void set(std::size_t j, const Number& z) {
    z.store(at(j));
    columns |= bit(j);
  }

  /// Leaves a zero in its place.
  [[nodiscard]] Number take(std::size_t j) const {
    const Number z = Number::load(at(j));
    Number{}.store(at(j));
    return z;
  }

  double* entries;
  std::uint64_t columns;
};

template <std::size_t lanes>
class LanesElimination {
 public:
  using Number = ComplexLanes<lanes>;
  using Row = WindowRow<lanes>;

  LanesElimination(const ComplexBatch& A, PackedFactors& factors)
      : n_(A.n), lower_(A.band.lower), steps_(factors.steps), L_(factors.L), U_(factors.U) {
    L_.count = U_.count = 0;
    for (std::size_t i = 0; i <= lower_; ++i) rows_[i] = {A.window + i * A.row_length * batch_entry, 0};
  }

  /// `fetch(i, row)` sets the entries of row i, for each i in turn.
  template <class Fetch>
  Flag run(Fetch fetch) {
    typename Number::Part poison{};  // zero, or NaN once a pivot's reciprocal is not finite
    for (std::size_t i = 0; i <= lower_ && i < n_; ++i) fetch(i, row(i));
    for (std::size_t k = 0; k < n_; ++k) {
      const std::uint64_t candidates = bring_up_pivots(k);
      const Number inverse = row(k).take(k).reciprocal();
      poison += inverse.re * 0.0;
      eliminate(k, inverse, candidates);
      if (const std::size_t next = k + lower_ + 1; next < n_) fetch(next, row(next) = {row(k).entries, 0});
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (poison[lane] != 0) return Flag(Flag::Kind::non_finite);
    }
    return {};
  }

 private:
  static constexpr std::size_t size = 2 * lanes;

  Row& row(std::size_t i) { return rows_[i % batch_row_span]; }

  static std::size_t lowest(std::uint64_t bits) { return static_cast<std::size_t>(__builtin_ctzll(bits)); }

  static void append(PackedTriangle& triangle, const Number& z, std::size_t distance) {
    z.store(triangle.entries + triangle.count * size);
    triangle.distances[triangle.count++] = static_cast<std::uint8_t>(distance);
  }

  /// Returns the rows below that then have an entry in column k, as bits counted from row k.
  std::uint64_t bring_up_pivots(std::size_t k) {
    const std::size_t count = lower_ < n_ - 1 - k ? lower_ : n_ - 1 - k;
    std::uint64_t candidates = 0;
    for (std::size_t d = 1; d <= count; ++d)
      candidates |= (row(k + d).columns >> k % batch_row_span & 1) << d;

    typename Number::Part largest = Number::load(row(k).at(k)).magnitude();
    typename Number::Mask p{};
    for (std::uint64_t rest = candidates; rest != 0; rest &= rest - 1) {
      const typename Number::Part magnitude = Number::load(row(k + lowest(rest)).at(k)).magnitude();
      const typename Number::Mask better = magnitude > largest;
      largest = better ? magnitude : largest;
      p = better ? typename Number::Mask{} + static_cast<long>(lowest(rest)) : p;
    }

    bool lanes_agree = true;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      steps_[k].p[lane] = static_cast<std::uint8_t>(p[lane]);
      lanes_agree &= p[lane] == p[0];
    }
    steps_[k].lanes_agree = lanes_agree;
    if (!lanes_agree) [[unlikely]] {
      for (std::size_t lane = 0; lane < lanes; ++lane) swap_lane(lane, row(k), row(k + steps_[k].p[lane]));
    } else if (const auto d = static_cast<std::size_t>(p[0]); d != 0) {
      const Row old = row(k);
      row(k) = row(k + d);
      row(k + d) = old;
      if ((old.columns & Row::bit(k)) == 0) candidates ^= std::uint64_t{1} << d;
    }
    return candidates;
  }

  static void swap_lane(std::size_t lane, Row& a, Row& b) {
    a.columns = b.columns |= a.columns;
    for (std::uint64_t rest = a.columns; rest != 0; rest &= rest - 1)
      Number::swap_lane(lane, a.at(lowest(rest)), b.at(lowest(rest)));
  }

  /// U's row is kept after its diagonal and from left to right, as Usolve reads it backwards.
  void eliminate(std::size_t k, const Number& inverse, std::uint64_t candidates) {
    const Row pivot_row{row(k).entries, row(k).columns & ~Row::bit(k)};
    PackedTriangle U = U_;  // copies cannot be aliased by the stores
    PackedTriangle L = L_;
    append(U, inverse, 0);
    const std::size_t first = U.count;
    const std::size_t turn = k % batch_row_span;
    const std::uint64_t from_k = pivot_row.columns >> turn | pivot_row.columns << (-turn % batch_row_span);
    for (std::uint64_t rest = from_k; rest != 0; rest &= rest - 1)
      append(U, pivot_row.take(k + lowest(rest)), lowest(rest));

    for (; candidates != 0; candidates &= candidates - 1) {
      Row& below = row(k + lowest(candidates));
      const Row target = below;
      below.columns = (target.columns | pivot_row.columns) & ~Row::bit(k);
      const Number multiplier = target.take(k).times(inverse);
      append(L, multiplier, lowest(candidates));
      const double* u = U.entries + first * size;
      for (std::uint64_t rest = from_k; rest != 0; rest &= rest - 1, u += size) {
        double* const entry = target.at(k + lowest(rest));
        Number::load(entry).less_product(multiplier, Number::load(u)).store(entry);
      }
    }
    steps_[k].lower = static_cast<std::uint8_t>(L.count - L_.count);
    steps_[k].upper = static_cast<std::uint8_t>(U.count - first);
    L_.count = L.count;
    U_.count = U.count;
  }

  std::size_t n_;
  std::size_t lower_;
  BatchStep* steps_;
  PackedTriangle& L_;
  PackedTriangle& U_;
  Row rows_[batch_row_span];  // row i is at i modulo the size
};

/// Calls `work(lanes, pass, first_lane)` for each register's worth of the batch's matrices, as far as the
/// first `count`. Two matrices get a register of half the width, so that their factors take half the memory.
template <class Work>
void for_each_register(const ComplexBatch& A, std::size_t count, Work work) {
  if constexpr (width<double> >= batch_size) {
    if (A.count > 2) return work.template operator()<batch_size>(0, 0);
  }
  for (std::size_t pass = 0; 2 * pass < count; ++pass) work.template operator()<2>(pass, 2 * pass);
}

/// `source(first_lane)` gives the `fetch` of LanesElimination::run. Flags a zero pivot as non_finite too.
template <class Source>
Flag LUfac(ComplexBatch& A, Source source) {
  Flag flag;
  for_each_register(A, A.count, [&]<std::size_t lanes>(std::size_t pass, std::size_t first_lane) {
    if (flag.ok()) flag = LanesElimination<lanes>(A, A.factors[pass]).run(source(first_lane));
  });
  return flag;
}

inline void Lsolve(const ComplexBatch& LU, std::size_t count, double* b) {
  for_each_register(LU, count, [&]<std::size_t lanes>(std::size_t pass, std::size_t first_lane) {
    using Number = ComplexLanes<lanes>;
    const double* entry = LU.factors[pass].L.entries;
    const std::uint8_t* distance = LU.factors[pass].L.distances;
    const BatchStep* const end = LU.factors[pass].steps + LU.n - 1;
    double* x = b + first_lane;
    for (const BatchStep* next = LU.factors[pass].steps; next < end; ++next, x += batch_entry) {
      const BatchStep step = *next;
      if (!step.lanes_agree) [[unlikely]] {
        for (std::size_t lane = 0; lane < lanes; ++lane)
          Number::swap_lane(lane, x, x + next->p[lane] * batch_entry, batch_size);
      }
      Number known = Number::load(x, batch_size);
      if (step.lanes_agree && step.p[0] != 0) {
        const Number old = known;
        known = Number::load(x + step.p[0] * batch_entry, batch_size);
        old.store(x + step.p[0] * batch_entry, batch_size);
        known.store(x, batch_size);
      }
      for (std::size_t left = step.lower; left > 0; --left, entry += 2 * lanes) {
        double* const below = x + *distance++ * batch_entry;
        Number::load(below, batch_size).less_product(Number::load(entry), known).store(below, batch_size);
      }
    }
  });
}

inline void Usolve(const ComplexBatch& LU, std::size_t count, double* c) {
  for_each_register(LU, count, [&]<std::size_t lanes>(std::size_t pass, std::size_t first_lane) {
    using Number = ComplexLanes<lanes>;
    const auto [steps, L, U] = LU.factors[pass];
    std::size_t place = U.count;
    for (std::size_t k = LU.n; k-- > 0;) {
      double* const x = c + k * batch_entry + first_lane;
      Number sum = Number::load(x, batch_size);
      for (std::size_t left = steps[k].upper; left > 0; --left) {
        --place;
        sum = sum.less_product(Number::load(U.entries + place * 2 * lanes),
                               Number::load(x + U.distances[place] * batch_entry, batch_size));
      }
      sum.times(Number::load(U.entries + --place * 2 * lanes)).store(x, batch_size);
    }
  });
}

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
