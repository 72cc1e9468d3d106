// OpenBLAS and MKL. Their routines have the same names, so MKL is loaded apart, at run time.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include <dlfcn.h>

#include "tests/bench/lu/contenders.hpp"

extern "C" {
void openblas_set_num_threads(int count);
char* openblas_get_corename();
}

namespace bench::lu {
namespace {

template <class Function>
Function* find(void* library, const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(address);
}

template <class T>
using Getrf = void(const int* m, const int* n, T* A, const int* ld, int* p, int* info);
using Getrs = void(const char* transposed, const int* n, const int* cols, const double* LU, const int* ld,
                   const int* p, double* B, const int* ldb, int* info, std::size_t letters);
using Gbsv = void(const int* n, const int* lower, const int* upper, const int* cols, double* A, const int* ld,
                  int* p, double* B, const int* ldb, int* info);

enum class Maker { openblas, mkl };

template <Maker>
class Lapack {
 public:
  static Contender contender(std::string name, void* library, void (*set_threads)(int)) {
    getrf_<float> = find<Getrf<float>>(library, "sgetrf_");
    getrf_<double> = find<Getrf<double>>(library, "dgetrf_");
    getrf_<std::complex<double>> = find<Getrf<std::complex<double>>>(library, "zgetrf_");
    getrs_ = find<Getrs>(library, "dgetrs_");
    gbsv_ = find<Gbsv>(library, "dgbsv_");
    return {std::move(name), set_threads, factor, factor, factor, substitute, solve_each<Lapack>, solve_band};
  }

  template <std::size_t N>
  static void solve(const double* entries, const double* b, double* x) {
    static Pivots p(N);
    std::array<double, N * N> A{};
    std::copy_n(entries, N * N, A.data());
    std::copy_n(b, N, x);
    factor(A.data(), N, p);
    substitute(A.data(), N, p, x, 1);
  }

 private:
  template <class T>
  static void factor(T* A, std::size_t size, Pivots& p) {
    const int n = static_cast<int>(size);
    int info = 0;
    getrf_<T>(&n, &n, A, &n, p.narrow.data(), &info);
  }

  static void substitute(const double* LU, std::size_t size, const Pivots& p, double* B,
                         std::size_t columns) {
    const int n = static_cast<int>(size);
    const int cols = static_cast<int>(columns);
    int info = 0;
    getrs_("N", &n, &cols, LU, &n, p.narrow.data(), B, &n, &info, 1);
  }

  static void solve_band(const double* entries, std::size_t size, std::size_t half, Pivots& p, double* b) {
    static std::vector<double> A;
    A.assign(entries, entries + (3 * half + 1) * size);
    const int n = static_cast<int>(size);
    const int diagonals = static_cast<int>(half);
    const int ld = 3 * diagonals + 1;
    const int cols = 1;
    int info = 0;
    gbsv_(&n, &diagonals, &diagonals, &cols, A.data(), &ld, p.narrow.data(), b, &n, &info);
  }

  template <class T>
  static inline Getrf<T>* getrf_ = nullptr;
  static inline Getrs* getrs_ = nullptr;
  static inline Gbsv* gbsv_ = nullptr;
};

}  // namespace

Contender openblas() {
  return Lapack<Maker::openblas>::contender("OpenBLAS", RTLD_DEFAULT, openblas_set_num_threads);
}

std::optional<Contender> mkl() {
  const char* const named = std::getenv("MKL_LIBRARY");
  setenv("MKL_THREADING_LAYER", "GNU", 0);  // the OpenMP that the others use
  void* const library =
      dlopen(named != nullptr ? named : "libmkl_rt.so", RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (library == nullptr && named != nullptr) throw std::runtime_error(dlerror());
  if (library == nullptr) return {};
  return Lapack<Maker::mkl>::contender("MKL", library, find<void(int)>(library, "MKL_Set_Num_Threads"));
}

std::string openblas_core() { return openblas_get_corename(); }

}  // namespace bench::lu
