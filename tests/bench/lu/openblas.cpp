#include <algorithm>
#include <array>

#include "tests/bench/lu/contenders.hpp"

extern "C" {
void sgetrf_(const int* m, const int* n, float* A, const int* ld, int* p, int* info);
void dgetrf_(const int* m, const int* n, double* A, const int* ld, int* p, int* info);
void zgetrf_(const int* m, const int* n, std::complex<double>* A, const int* ld, int* p, int* info);
void dgetrs_(const char* transposed, const int* n, const int* cols, const double* LU, const int* ld,
             const int* p, double* B, const int* ldb, int* info, std::size_t letters);
void dgbsv_(const int* n, const int* lower, const int* upper, const int* cols, double* A, const int* ld,
            int* p, double* B, const int* ldb, int* info);
void openblas_set_num_threads(int count);
char* openblas_get_corename();
}

namespace bench::lu {
namespace {

template <auto getrf, class T>
void factor(T* A, std::size_t size, Pivots& p) {
  const int n = static_cast<int>(size);
  int info = 0;
  getrf(&n, &n, A, &n, p.narrow.data(), &info);
}

void solve(const double* LU, std::size_t size, const Pivots& p, double* B, std::size_t columns) {
  const int n = static_cast<int>(size);
  const int cols = static_cast<int>(columns);
  int info = 0;
  dgetrs_("N", &n, &cols, LU, &n, p.narrow.data(), B, &n, &info, 1);
}

struct Fixed {
  template <std::size_t N>
  static void solve(const double* entries, const double* b, double* x) {
    static Pivots p(N);
    std::array<double, N * N> A{};
    std::copy_n(entries, N * N, A.data());
    std::copy_n(b, N, x);
    factor<dgetrf_>(A.data(), N, p);
    lu::solve(A.data(), N, p, x, 1);
  }
};

void solve_band(const double* entries, std::size_t size, std::size_t half, Pivots& p, double* b) {
  static std::vector<double> A;
  A.assign(entries, entries + (3 * half + 1) * size);
  const int n = static_cast<int>(size);
  const int diagonals = static_cast<int>(half);
  const int ld = 3 * diagonals + 1;
  const int cols = 1;
  int info = 0;
  dgbsv_(&n, &diagonals, &diagonals, &cols, A.data(), &ld, p.narrow.data(), b, &n, &info);
}

}  // namespace

Contender openblas() {
  return {"OpenBLAS", openblas_set_num_threads, factor<dgetrf_>, factor<sgetrf_>, factor<zgetrf_>,
          solve,      solve_each<Fixed>,        solve_band};
}

std::string openblas_core() { return openblas_get_corename(); }

}  // namespace bench::lu
