// The loops that anyone would write, with no checks, left to the compiler to vectorise.
#include <algorithm>
#include <array>
#include <cmath>

#include "tests/bench/lu/contenders.hpp"

namespace bench::lu {
namespace {

template <class T>
auto size_of(const T& x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(x);
  } else {
    return std::abs(x.real()) + std::abs(x.imag());
  }
}

template <class T>
[[gnu::always_inline]] inline void eliminate(T* A, std::size_t n, std::size_t* p) {
  for (std::size_t k = 0; k < n; ++k) {
    T* const l = A + k * n;
    std::size_t row = k;
    auto largest = size_of(l[k]);
    for (std::size_t i = k + 1; i < n; ++i) {
      if (size_of(l[i]) > largest) {
        largest = size_of(l[i]);
        row = i;
      }
    }
    p[k] = row;
    for (std::size_t j = 0; j < n; ++j) std::swap(A[k + j * n], A[row + j * n]);
    const T reciprocal = T(1) / l[k];
    for (std::size_t i = k + 1; i < n; ++i) l[i] *= reciprocal;
    for (std::size_t j = k + 1; j < n; ++j) {
      T* const a = A + j * n;
      const T u = a[k];
      for (std::size_t i = k + 1; i < n; ++i) a[i] -= l[i] * u;
    }
  }
}

[[gnu::always_inline]] inline void substitute(const double* LU, std::size_t n, const std::size_t* p,
                                              double* __restrict b) {
  for (std::size_t k = 0; k < n; ++k) std::swap(b[k], b[p[k]]);
  for (std::size_t j = 0; j < n; ++j) {
    const double x = b[j];
    for (std::size_t i = j + 1; i < n; ++i) b[i] -= LU[i + j * n] * x;
  }
  for (std::size_t j = n; j-- > 0;) {
    const double x = b[j] /= LU[j + j * n];
    for (std::size_t i = 0; i < j; ++i) b[i] -= LU[i + j * n] * x;
  }
}

template <class T>
void factor(T* A, std::size_t n, Pivots& p) {
  eliminate(A, n, p.wide.data());
}

void solve(const double* LU, std::size_t n, const Pivots& p, double* B, std::size_t cols) {
  for (std::size_t j = 0; j < cols; ++j) substitute(LU, n, p.wide.data(), B + j * n);
}

struct Fixed {
  template <std::size_t N>
  static void solve(const double* entries, const double* b, double* x) {
    std::array<double, N * N> A{};
    std::array<std::size_t, N> p{};
    std::copy_n(entries, N * N, A.data());
    std::copy_n(b, N, x);
    eliminate(A.data(), N, p.data());
    substitute(A.data(), N, p.data(), x);
  }
};

void solve_band(const double* entries, std::size_t n, std::size_t half, Pivots& /*p*/, double* b) {
  static std::vector<double> storage;
  storage.assign(entries, entries + (3 * half + 1) * n);
  const auto column = [&](std::size_t j) { return storage.data() + 2 * half + j * 3 * half; };
  std::size_t col_end = 0;
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t row_end = std::min(n, k + half + 1);
    double* const l = column(k);
    std::size_t row = k;
    for (std::size_t i = k + 1; i < row_end; ++i) row = std::abs(l[i]) > std::abs(l[row]) ? i : row;
    col_end = std::max(col_end, std::min(n, row + half + 1));
    std::swap(l[k], l[row]);
    const double reciprocal = 1 / l[k];
    for (std::size_t i = k + 1; i < row_end; ++i) l[i] *= reciprocal;
    const auto update = [&](double* __restrict a) {
      std::swap(a[k], a[row]);
      const double u = a[k];
      for (std::size_t i = k + 1; i < row_end; ++i) a[i] -= l[i] * u;
    };
    for (std::size_t j = k + 1; j < col_end; ++j) update(column(j));
    update(b);
  }
  for (std::size_t j = n; j-- > 0;) {
    const double x = b[j] /= column(j)[j];
    for (std::size_t i = j - std::min(j, 2 * half); i < j; ++i) b[i] -= column(j)[i] * x;
  }
}

}  // namespace

Contender plain_loop() {
  return {"plain loop", [](int /*count*/) {}, factor, factor, factor, solve, solve_each<Fixed>, solve_band};
}

}  // namespace bench::lu
