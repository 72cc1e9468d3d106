#include <algorithm>
#include <array>
#include <stdexcept>

#include <omp.h>

#include <lufac/lufac.hpp>

#include "tests/bench/lu/contenders.hpp"

namespace bench::lu {
namespace {

[[noreturn]] void fail() { throw std::runtime_error("lufac flagged a random matrix"); }

void require(lufac::Flag flag) {
  if (!flag.ok()) fail();
}

template <class T>
void factor(T* A, std::size_t n, Pivots& p) {
  require(lufac::LUfac(lufac::MatrixView<T>(A, n, n), p.wide));
}

void solve(const double* LU, std::size_t n, const Pivots& p, double* B, std::size_t cols) {
  const lufac::MatrixView<const double> factors(LU, n, n);
  require(lufac::Lsolve(factors, p.wide, lufac::MatrixView<double>(B, n, cols)));
  require(lufac::Usolve(factors, lufac::MatrixView<double>(B, n, cols)));
}

struct Fixed {
  template <std::size_t N>
  static void solve(const double* entries, const double* b, double* solution) {
    lufac::FixedMatrix<double, N> A;
    std::array<std::size_t, N> p{};
    std::array<double, N> x{};
    std::copy_n(entries, N * N, A.data());
    std::copy_n(b, N, x.data());
    require(lufac::LUfac(A, p));
    require(lufac::Lsolve(A, p, x));
    require(lufac::Usolve(A, x));
    std::copy_n(x.data(), N, solution);
  }
};

void solve_band(const double* entries, std::size_t n, std::size_t half, Pivots& p, double* b) {
  static lufac::BandMatrix<double> A;
  if (A.rows() != n || A.band().lower != half) A = lufac::BandMatrix<double>(n, {half, half});
  std::copy_n(entries, (3 * half + 1) * n, A.column(0) - 2 * half);
  require(lufac::LUfac(A, p.wide));
  require(lufac::Lsolve(A, p.wide, std::span(b, n)));
  require(lufac::Usolve(A, std::span(b, n)));
}

}  // namespace

Contender ours() {
  return {"lufac", omp_set_num_threads, factor, factor, factor, solve, solve_each<Fixed>, solve_band};
}

}  // namespace bench::lu
