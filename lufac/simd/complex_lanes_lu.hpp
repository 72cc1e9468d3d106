// LUfac, Lsolve and Usolve for a complex band matrix in each SIMD lane; a dense matrix is a full band.
// Not public.
//
// They are the loops of textbook_band.hpp, and each lane picks its own pivots. They serve Newton iterations,
// which solve many times with few factors and correct their own rounding, so U's diagonal is kept as
// reciprocals and only LUfac raises a flag: a solve lets NaN through.
#pragma once

#include <cstddef>

#include <lufac/flag.hpp>
#include <lufac/simd/complex_batch.hpp>
#include <lufac/simd/vector.hpp>

namespace lufac::simd {
inline namespace LUFAC_ISA {

/// The lanes of a batch that fit in one register.
class ComplexLanesLu {
 public:
  static constexpr std::size_t lanes = width<double> < batch_size ? width<double> : batch_size;

  ComplexLanesLu(const ComplexBatch& A, std::size_t first_lane) : A_(A), first_(first_lane) {}

  [[nodiscard]] Flag LUfac() const {
    Part poison{};  // zero, or NaN once a pivot's reciprocal is not finite
    std::size_t col_end = 0;
    for (std::size_t k = 0; k < A_.n; ++k) {
      std::size_t row_end = within(k + A_.band.lower + 1);
      const std::size_t reach = within(choose_pivots(k, row_end) + A_.band.upper + 1);
      col_end = reach > col_end ? reach : col_end;
      double* const l = column(k);
      swap_pivot_rows(k, l, col_end - k);

      const Entry inverse = reciprocal(load(l, k));
      poison += inverse.re * 0.0;
      store(l, k, inverse);
      while (row_end > k + 1 && all_zero(magnitude(load(l, row_end - 1)))) --row_end;
      if (row_end > A_.bottom[k]) A_.bottom[k] = row_end;
      for (std::size_t i = k + 1; i < row_end; ++i) store(l, i, product(load(l, i), inverse));
      for (std::size_t j = k + 1; j < col_end; ++j) {
        const Entry u = load(column(j), k);
        if (all_zero(magnitude(u))) continue;
        if (k < A_.top[j]) A_.top[j] = k;
        subtract_multiple(column(j), l, u, k + 1, row_end);
      }
    }
    return all_zero(poison) ? Flag() : Flag(Flag::Kind::non_finite);
  }

  void Lsolve(double* b) const {
    b += first_;
    for (std::size_t k = 0; k + 1 < A_.n; ++k) {
      if (const std::size_t next = k + lookahead; is_long() && next < A_.n)
        prefetch(next, next + 1, A_.bottom[next]);
      swap_pivot_rows(k, b, 1);
      subtract_multiple(b, column(k), load(b, k), k + 1, A_.bottom[k]);
    }
  }

  void Usolve(double* c) const {
    c += first_;
    for (std::size_t j = A_.n; j-- > 0;) {
      if (const std::size_t next = j - lookahead; is_long() && j >= lookahead)
        prefetch(next, A_.top[next], next + 1);
      const Entry x = product(load(c, j), load(column(j), j));
      store(c, j, x);
      subtract_multiple(c, column(j), x, A_.top[j], j);
    }
  }

 private:
  using Part [[gnu::vector_size(lanes * sizeof(double))]] = double;
  using Unaligned [[gnu::vector_size(lanes * sizeof(double)), gnu::aligned(sizeof(double))]] = double;
  using Mask = decltype(Part{} < Part{});

  struct Entry {
    Part re;
    Part im;
  };

  [[nodiscard]] std::size_t within(std::size_t end) const { return end < A_.n ? end : A_.n; }
  [[nodiscard]] double* column(std::size_t j) const {
    return A_.origin + j * A_.stride * batch_entry + first_;
  }

  /// A solve reads a short piece of each column, a pattern that processors do not foresee. That matters once
  /// the factors outgrow the cache.
  static constexpr std::size_t lookahead = 12;
  [[nodiscard]] bool is_long() const { return A_.n * A_.stride > 16384; }
  [[gnu::always_inline]] void prefetch(std::size_t j, std::size_t first, std::size_t end) const {
    for (std::size_t i = first; i < end; ++i) __builtin_prefetch(column(j) + i * batch_entry);
  }

  static Entry load(const double* column, std::size_t i) {
    const double* const entry = column + i * batch_entry;
    return {*reinterpret_cast<const Unaligned*>(entry),
            *reinterpret_cast<const Unaligned*>(entry + batch_size)};
  }

  static void store(double* column, std::size_t i, const Entry& z) {
    *reinterpret_cast<Unaligned*>(column + i * batch_entry) = z.re;
    *reinterpret_cast<Unaligned*>(column + i * batch_entry + batch_size) = z.im;
  }

  /// a * b + c
  static Part fused(Part a, Part b, Part c) {
#if defined(LUFAC_ISA_avx2) || defined(LUFAC_ISA_avx512)
    return _mm256_fmadd_pd(a, b, c);
#else
    return multiply_add(a, b, c);
#endif
  }

  static bool all_zero(Part x) {
    const Mask differs = x != 0;
#if defined(LUFAC_ISA_avx2) || defined(LUFAC_ISA_avx512)
    return _mm256_movemask_pd(reinterpret_cast<__m256d>(differs)) == 0;
#else
    return (differs[0] | differs[1]) == 0;
#endif
  }

  static Part magnitude(const Entry& z) {
    const auto abs = [](Part x) { return reinterpret_cast<Part>(reinterpret_cast<Mask>(x) & (~0ULL >> 1)); };
    return abs(z.re) + abs(z.im);
  }

  static Entry product(const Entry& a, const Entry& b) {
    return {fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re)};
  }

  /// Scaled first, so that no square leaves the range.
  static Entry reciprocal(const Entry& z) {
    const Part scale = 1.0 / magnitude(z);
    const Entry unit{z.re * scale, z.im * scale};
    const Part factor = scale / fused(unit.re, unit.re, unit.im * unit.im);
    return {unit.re * factor, -unit.im * factor};
  }

  /// y[i] -= a[i] * x for i in [first, end).
  static void subtract_multiple(double* y, const double* a, const Entry& x, std::size_t first,
                                std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const Entry old = load(y, i);
      const Entry m = load(a, i);
      store(y, i,
            {fused(m.im, x.im, fused(-m.re, x.re, old.re)), fused(-m.re, x.im, fused(-m.im, x.re, old.im))});
    }
  }

  /// Records each lane's pivot row, and returns the last of them.
  [[nodiscard]] std::size_t choose_pivots(std::size_t k, std::size_t row_end) const {
    Part largest = magnitude(load(column(k), k));
    Mask distance{};
    for (std::size_t i = k + 1; i < row_end; ++i) {
      const Part size = magnitude(load(column(k), i));
      const Mask better = size > largest;
      largest = better ? size : largest;
      distance = better ? Mask{} + static_cast<long>(i - k) : distance;
    }
    std::size_t last = k;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t row = k + static_cast<std::size_t>(distance[lane]);
      A_.p[k * batch_size + first_ + lane] = row;
      last = row > last ? row : last;
    }
    return last;
  }

  /// Applies step k's swaps to `count` columns. The lanes nearly always agree, and whole entries then move.
  [[gnu::always_inline]] void swap_pivot_rows(std::size_t k, double* x, std::size_t count) const {
    const std::size_t* const p = A_.p + k * batch_size + first_;
    const std::size_t row = p[0];
    std::size_t disagreement = 0;
    for (std::size_t lane = 1; lane < lanes; ++lane) disagreement |= p[lane] ^ row;
    if (disagreement == 0 && row == k) return;
    for (std::size_t j = 0; j < count; ++j, x += A_.stride * batch_entry) {
      if (disagreement == 0) {
        const Entry kept = load(x, k);
        store(x, k, load(x, row));
        store(x, row, kept);
        continue;
      }
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Mask chosen{};
        for (std::size_t other = 0; other < lanes; ++other) chosen[other] = static_cast<long>(other);
        chosen = chosen == static_cast<long>(lane);
        const Entry a = load(x, k);
        const Entry b = load(x, p[lane]);
        store(x, k, {chosen ? b.re : a.re, chosen ? b.im : a.im});
        store(x, p[lane], {chosen ? a.re : b.re, chosen ? a.im : b.im});
      }
    }
  }

  ComplexBatch A_;
  std::size_t first_;
};

/// Flags a zero pivot as non_finite too.
inline Flag LUfac(const ComplexBatch& A) {
  for (std::size_t j = 0; j < A.n; ++j) A.top[j] = A.bottom[j] = j;
  for (std::size_t lane = 0; lane < A.count; lane += ComplexLanesLu::lanes) {
    if (const Flag flag = ComplexLanesLu(A, lane).LUfac(); !flag.ok()) return flag;
  }
  return {};
}

inline void Lsolve(const ComplexBatch& LU, double* b) {
  for (std::size_t l = 0; l < LU.count; l += ComplexLanesLu::lanes) ComplexLanesLu(LU, l).Lsolve(b);
}

inline void Usolve(const ComplexBatch& LU, double* c) {
  for (std::size_t l = 0; l < LU.count; l += ComplexLanesLu::lanes) ComplexLanesLu(LU, l).Usolve(c);
}

}  // namespace LUFAC_ISA
}  // namespace lufac::simd
