// Substitution on one right-hand side. Its cost is that of reading the triangle, so several columns are read
// side by side, from top to bottom.
#pragma once

#include <cstddef>

#include <lufac/kernels/simd/entries.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

inline constexpr std::size_t strip_width = 8;

/// y[i] -= column[i] * x for `count` rows, entry by entry. They start next to i = 0 and go down if
/// `direction` is 1 and up if it is -1, so the entry that the next step waits for comes first.
template <int direction, Tuned T>
[[gnu::always_inline]] inline void subtract_entries(T* y, const T* column, const T x, std::size_t count) {
#pragma GCC unroll 4
  for (std::size_t step = 0; step < count; ++step) {
    y += direction;
    column += direction;
    Single<T>::store(y, minus_multiple(Single<T>::load(y), Single<T>::load(column), x));
  }
}

template <Tuned T>
[[gnu::always_inline]] inline void divide_entry(T* x, const T& divisor) {
  Single<T>::store(x, quotient(Single<T>::load(x), Divisor<T>(divisor)));
}

/// The rows [first, end) of x lose the strip of columns that starts at j, times x's entries there.
template <Tuned T>
[[gnu::always_inline]] inline void subtract_strip(const Block<const T>& A, std::size_t j, T* x,
                                                  std::size_t first, std::size_t end) {
  for_each_vector<T>(first, end, [&](std::size_t i, auto access) {
    VectorOf<T> rest = access.load(x + i);
    LUFAC_UNROLL
    for (std::size_t k = 0; k < strip_width; ++k) {
      rest = minus_multiple(rest, access.load(&A(i, j + k)), x[j + k]);
    }
    access.store(x + i, rest);
  });
}

/// b <- inv(L) b
template <Tuned T>
void lower_vector(const Block<const T>& factors, T* b) {
  const Block<const T> L = factors;
  for (std::size_t first = 0; first < L.rows; first += strip_width) {
    const std::size_t end = least(first + strip_width, L.rows);
    for (std::size_t j = first; j < end; ++j) subtract_entries<1>(b + j, &L(j, j), b[j], end - j - 1);
    subtract_strip(L, first, b, end, L.rows);
  }
}

/// c <- inv(U) c
template <Tuned T>
void upper_vector(const Block<const T>& factors, T* c) {
  const Block<const T> U = factors;
  for (std::size_t end = U.rows; end > 0;) {
    const std::size_t first = end - least(strip_width, end);
    for (std::size_t j = end; j-- > first;) {
      divide_entry(c + j, U(j, j));
      subtract_entries<-1>(c + j, &U(j, j), c[j], j - first);
    }
    subtract_strip(U, first, c, 0, first);
    end = first;
  }
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
