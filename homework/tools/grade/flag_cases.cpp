#include <limits>

#include "homework/tools/grade/criteria.hpp"

namespace homework::grading {
namespace {

Matrix upper_with_zeros(const std::vector<std::size_t>& places) {
  Matrix U{{2, 1, 1, 1}, {0, 3, 1, 1}, {0, 0, 4, 1}, {0, 0, 0, 5}};
  for (const std::size_t j : places) U(j - 1, j - 1) = 0;
  return U;
}

}  // namespace

Swaps FlagCase::swaps() const {
  Swaps rows;
  for (const double row : p) rows.push_back(static_cast<std::size_t>(row) - 1);
  return rows;
}

std::vector<FlagCase> flag_cases() {
  using enum Routine;
  using enum Scope;
  using enum Topic;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Matrix square{{4, 3}, {0.5, 2}};
  const Matrix wide{{1, 2, 3}, {4, 5, 6}};
  const std::vector<double> c{1, 2, 3, 4};

  return {
      {LUfac, assignment, valid, "a regular matrix", 0, square},
      {LUfac, assignment, sizes, "not square: 2 x 3", 1, wide},
      {LUfac, assignment, sizes, "not square: 3 x 2", 1, {{1, 2}, {3, 4}, {5, 6}}},
      {LUfac, library, sizes, "not square: 0 x 1", 1, Matrix(0, 1)},
      {LUfac, library, valid, "0 x 0", 0, Matrix()},
      {LUfac, assignment, zero, "singular, which is Usolve's to report", 0, Matrix(2, 2)},
      {LUfac, strict, not_finite, "NaN in A", -1, {{1, 2}, {nan, 4}}},
      {LUfac, strict, not_finite, "infinity in A", -1, {{1, infinity}, {3, 4}}},
      {LUfac, strict, not_finite, "overflow in the elimination", -1, {{1e308, 1e308}, {-1e308, 1e308}}},

      {Lsolve, assignment, valid, "matching sizes", 0, square, {1, 2}, {2, 2}},
      {Lsolve, strict, sizes, "LU not square", 1, wide, {1, 2}, {1, 2}},
      {Lsolve, library, sizes, "p too short", 1, square, {1, 2}, {}},
      {Lsolve, strict, sizes, "p too long", 1, square, {1, 2}, {2, 2, 3, 4}},
      {Lsolve, assignment, sizes, "b too short", 1, square, {1}, {2, 2}},
      {Lsolve, assignment, sizes, "b too long", 1, square, {1, 2, 3}, {2, 2}},
      {Lsolve, library, sizes, "p names a row past the last", 1, square, {1, 2}, {3, 2}},
      {Lsolve, library, sizes, "p is a permutation, not a swap record", 1, square, {1, 2}, {2, 1}},
      {Lsolve, library, valid, "0 x 0", 0, Matrix()},
      {Lsolve, strict, not_finite, "NaN in b", -1, square, {1, nan}, {2, 2}},

      {Usolve, assignment, valid, "matching sizes", 0, upper_with_zeros({}), c},
      {Usolve, strict, sizes, "LU not square", 1, wide, {1, 2}},
      {Usolve, assignment, sizes, "c too short", 1, square, {1}},
      {Usolve, assignment, sizes, "c too long", 1, square, {1, 2, 3}},
      {Usolve, assignment, zero, "zero at U(1, 1) of 2 x 2", 2, {{0, 1}, {0, 1}}, {1, 1}},
      {Usolve, assignment, zero, "zero at U(2, 2) of 2 x 2", 3, {{1, 1}, {0, 0}}, {1, 0}},
      {Usolve, assignment, zero, "zero at U(1, 1) of 4 x 4", 2, upper_with_zeros({1}), c},
      {Usolve, assignment, zero, "zero at U(2, 2) of 4 x 4", 3, upper_with_zeros({2}), c},
      {Usolve, assignment, zero, "zero at U(3, 3) of 4 x 4", 4, upper_with_zeros({3}), c},
      {Usolve, assignment, zero, "zero at U(4, 4) of 4 x 4", 5, upper_with_zeros({4}), c},
      {Usolve, assignment, zero, "zeros at U(1, 1) and U(3, 3)", 4, upper_with_zeros({1, 3}), c},
      {Usolve, assignment, zero, "zeros all along the diagonal", 5, upper_with_zeros({1, 2, 3, 4}), c},
      {Usolve, assignment, zero, "1 x 1 zero", 2, Matrix(1, 1), {1}},
      {Usolve, assignment, tiny, "tiny pivot, which is not zero", 0, {{1e-300, 0}, {0, 1}}, {1, 1}},
      {Usolve, library, valid, "0 x 0", 0, Matrix()},
      {Usolve, strict, not_finite, "NaN in c", -1, square, {nan, 2}},
      {Usolve, strict, not_finite, "NaN on the diagonal", -1, {{nan, 1}, {0, 1}}, {1, 2}},
  };
}

}  // namespace homework::grading
