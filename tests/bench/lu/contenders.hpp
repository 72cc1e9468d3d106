// The libraries that race, behind one interface.
#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bench::lu {

/// A swap record in each library's own integer type.
struct Pivots {
  explicit Pivots(std::size_t n) : wide(n), narrow(n) {}
  std::vector<std::size_t> wide;
  std::vector<int> narrow;
};

/// Matrices are column-major and n x n. A null function is work that the library does not offer.
struct Contender {
  std::string name;
  void (*set_threads)(int count) = nullptr;
  void (*factor)(double* A, std::size_t n, Pivots& p) = nullptr;
  void (*factor_float)(float* A, std::size_t n, Pivots& p) = nullptr;
  void (*factor_complex)(std::complex<double>* A, std::size_t n, Pivots& p) = nullptr;
  void (*solve)(const double* LU, std::size_t n, const Pivots& p, double* B, std::size_t cols) = nullptr;
  /// Factors and solves each system [A b] of a pool, with n = 2, 3 or 4 known to the compiler.
  void (*solve_fixed)(std::size_t n, std::span<const double> systems, double* solutions) = nullptr;
  /// Factors and solves in LAPACK's band storage, with `half` diagonals on each side of the main one.
  void (*solve_band)(const double* A, std::size_t n, std::size_t half, Pivots& p, double* b) = nullptr;
};

Contender ours();
Contender openblas();
Contender eigen();
Contender plain_loop();
/// If MKL_LIBRARY names its libmkl_rt.so, or the system has one.
std::optional<Contender> mkl();

/// The processor that OpenBLAS has chosen its kernels for.
std::string openblas_core();

/// Does nothing but independent multiply-adds on the widest vectors, and returns how many flops that was.
double run_at_peak();

/// Makes a Contender::solve_fixed of Fixed::solve<n>(A, b, x).
template <class Fixed>
void solve_each(std::size_t n, std::span<const double> systems, double* solutions) {
  const auto run = [&]<std::size_t N>() {
    for (std::size_t i = 0; i < systems.size() / (N * N + N); ++i) {
      const double* const A = &systems[i * (N * N + N)];
      Fixed::template solve<N>(A, A + N * N, solutions + i * N);
    }
  };
  if (n == 2) run.template operator()<2>();
  if (n == 3) run.template operator()<3>();
  if (n == 4) run.template operator()<4>();
}

}  // namespace bench::lu
