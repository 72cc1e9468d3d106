#include <Eigen/LU>

#include "tests/bench/lu/contenders.hpp"

namespace bench::lu {
namespace {

/// The routine inside PartialPivLU, which spares Eigen the class's allocations and its norm.
template <class T>
void factor(T* A, std::size_t size, Pivots& p) {
  const auto n = static_cast<Eigen::Index>(size);
  int count = 0;
  Eigen::internal::partial_lu_impl<T, Eigen::ColMajor, int>::blocked_lu(n, n, A, n, p.narrow.data(), count);
}

template <class RightSides>
void substitute(const Eigen::Map<const Eigen::MatrixXd>& LU, const Pivots& p, RightSides B) {
  for (Eigen::Index j = 0; j < B.cols(); ++j) {
    for (Eigen::Index k = 0; k < B.rows(); ++k) std::swap(B(k, j), B(p.narrow[k], j));
  }
  LU.triangularView<Eigen::UnitLower>().solveInPlace(B);
  LU.triangularView<Eigen::Upper>().solveInPlace(B);
}

void solve(const double* factors, std::size_t size, const Pivots& p, double* B, std::size_t cols) {
  const auto n = static_cast<Eigen::Index>(size);
  const Eigen::Map<const Eigen::MatrixXd> LU(factors, n, n);
  if (cols == 1) return substitute(LU, p, Eigen::Map<Eigen::VectorXd>(B, n));
  substitute(LU, p, Eigen::Map<Eigen::MatrixXd>(B, n, static_cast<Eigen::Index>(cols)));
}

struct Fixed {
  template <std::size_t N>
  static void solve(const double* A, const double* b, double* x) {
    using Square = Eigen::Matrix<double, N, N>;
    using Column = Eigen::Matrix<double, N, 1>;
    const Eigen::PartialPivLU<Square> factors{Eigen::Map<const Square>(A)};
    Eigen::Map<Column>{x} = factors.solve(Eigen::Map<const Column>(b));
  }
};

}  // namespace

Contender eigen() { return {"Eigen", Eigen::setNbThreads, factor, factor, factor, solve, solve_each<Fixed>}; }

}  // namespace bench::lu
