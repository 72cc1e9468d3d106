// Each bad input of the assignment, with the flag that it must get.
#include <limits>

#include <fmt/format.h>

#include "homework/grading/table.hpp"

namespace homework::check {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// As an argument of a command.
std::string literal(const Matrix& A) {
  if (A.rows() == 0) return fmt::format("\"zeros(0, {})\"", A.cols());
  std::string text = "\"[";
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j)
      text += fmt::format("{}{}", j > 0 ? " " : i > 0 ? "; " : "", A(i, j));
  }
  return text + "]\"";
}

Matrix column(const std::vector<double>& entries) {
  Matrix b(entries.size(), 1);
  for (std::size_t i = 0; i < entries.size(); ++i) b(i, 0) = entries[i];
  return b;
}

class FlagChecks {
 public:
  FlagChecks(const Routines& routines, Table& table) : routines_(routines), table_(table) {
    table_.rows += fmt::format(row_format, "Routine", "Input", "Expected", "Returned", "Result");
  }

  void LUfac(std::string_view input, int expected, const Matrix& A) {
    Matrix LU = A;
    Swaps p;
    const int returned = routines_.LUfac(LU, p).iflag();
    record("LUfac", input, expected, returned, LU == A, "lufac " + literal(A));
  }

  /// p counts from 1, as at the command line.
  void Lsolve(std::string_view input, int expected, const Matrix& LU, const std::vector<double>& p,
              const std::vector<double>& b) {
    Swaps swaps;
    for (const double row : p) swaps.push_back(static_cast<std::size_t>(row) - 1);
    Matrix c = column(b);
    const int returned = routines_.Lsolve(LU, swaps, c).iflag();
    record("Lsolve", input, expected, returned, c == column(b),
           fmt::format("lsolve {} {} {}", literal(LU), literal(column(p)), literal(column(b))));
  }

  void Usolve(std::string_view input, int expected, const Matrix& LU, const std::vector<double>& c) {
    Matrix x = column(c);
    const int returned = routines_.Usolve(LU, x).iflag();
    record("Usolve", input, expected, returned, x == column(c),
           fmt::format("usolve {} {}", literal(LU), literal(column(c))));
  }

  void all_three(std::string_view input, int expected, const Matrix& A) {
    Matrix LU = A;
    Matrix b = column(std::vector<double>(A.rows(), 1));
    const std::string command = fmt::format("solve {} {}", literal(A), literal(b));
    Swaps p;
    lufac::Flag flag = routines_.LUfac(LU, p);
    if (flag.ok()) flag = routines_.Lsolve(LU, p, b);
    if (flag.ok()) flag = routines_.Usolve(LU, b);
    record("all", input, expected, flag.iflag(), true, command);
  }

 private:
  static constexpr std::string_view row_format = "{:<9}{:<40}{:>8}{:>10}  {}\n";

  void record(std::string_view routine, std::string_view input, int expected, int returned, bool unchanged,
              const std::string& command) {
    const bool passed = returned == expected && (expected <= 0 || unchanged);
    table_.rows += fmt::format(row_format, routine, input, expected, returned, passed ? "ok" : "FAILED");
    if (passed) {
      ++table_.passed;
      return;
    }
    const std::string fault = returned == expected
                                  ? "a positive flag must leave the arguments unchanged"
                                  : fmt::format("expected iflag {}, got {}", expected, returned);
    table_.failures.push_back(
        fmt::format("{}, {}: {}; reproduce with: pendula {}", routine, input, fault, command));
  }

  const Routines& routines_;
  Table& table_;
};

Matrix upper_with_zeros(const std::vector<std::size_t>& places) {
  Matrix U{{2, 1, 1, 1}, {0, 3, 1, 1}, {0, 0, 4, 1}, {0, 0, 0, 5}};
  for (const std::size_t j : places) U(j - 1, j - 1) = 0;
  return U;
}

}  // namespace

void check_flags(const Routines& routines, Table& table) {
  FlagChecks check(routines, table);
  const Matrix square{{4, 3}, {0.5, 2}};
  const Matrix wide{{1, 2, 3}, {4, 5, 6}};

  check.LUfac("a regular matrix", 0, square);
  check.LUfac("not square: 2 x 3", 1, wide);
  check.LUfac("not square: 3 x 2", 1, {{1, 2}, {3, 4}, {5, 6}});
  check.LUfac("not square: 0 x 1", 1, Matrix(0, 1));
  check.LUfac("0 x 0", 0, Matrix());
  check.LUfac("singular, which is Usolve's to report", 0, Matrix(2, 2));
  check.LUfac("NaN in A", -1, {{1, 2}, {nan, 4}});
  check.LUfac("infinity in A", -1, {{1, infinity}, {3, 4}});
  check.LUfac("overflow in the elimination", -1, {{1e308, 1e308}, {-1e308, 1e308}});

  check.Lsolve("matching sizes", 0, square, {2, 2}, {1, 2});
  check.Lsolve("LU not square", 1, wide, {1, 2}, {1, 2});
  check.Lsolve("p too short", 1, square, {2}, {1, 2});
  check.Lsolve("p too long", 1, square, {2, 2, 3}, {1, 2});
  check.Lsolve("b too short", 1, square, {2, 2}, {1});
  check.Lsolve("b too long", 1, square, {2, 2}, {1, 2, 3});
  check.Lsolve("p names a row past the last", 1, square, {3, 2}, {1, 2});
  check.Lsolve("p is a permutation, not a swap record", 1, square, {2, 1}, {1, 2});
  check.Lsolve("0 x 0", 0, Matrix(), {}, {});
  check.Lsolve("NaN in b", -1, square, {2, 2}, {1, nan});

  const std::vector<double> c{1, 2, 3, 4};
  check.Usolve("matching sizes", 0, upper_with_zeros({}), c);
  check.Usolve("LU not square", 1, wide, {1, 2});
  check.Usolve("c too short", 1, square, {1});
  check.Usolve("c too long", 1, square, {1, 2, 3});
  for (std::size_t j = 1; j <= c.size(); ++j) {
    check.Usolve(fmt::format("zero at U({0}, {0}) of 4 x 4", j), static_cast<int>(j) + 1,
                 upper_with_zeros({j}), c);
  }
  check.Usolve("zeros at U(1, 1) and U(3, 3)", 4, upper_with_zeros({1, 3}), c);
  check.Usolve("zeros all along the diagonal", 5, upper_with_zeros({1, 2, 3, 4}), c);
  check.Usolve("1 x 1 zero", 2, Matrix(1, 1), {1});
  check.Usolve("tiny pivot, which is not zero", 0, {{1e-300, 0}, {0, 1}}, {1, 1});
  check.Usolve("0 x 0", 0, Matrix(), {});
  check.Usolve("NaN in c", -1, square, {nan, 2});
  check.Usolve("NaN on the diagonal", -1, {{nan, 1}, {0, 1}}, {1, 2});

  check.all_three("[0 1; 1 0] needs a swap", 0, {{0, 1}, {1, 0}});
  check.all_three("[1 2; 3 6] is singular", 3, {{1, 2}, {3, 6}});
}

}  // namespace homework::check
