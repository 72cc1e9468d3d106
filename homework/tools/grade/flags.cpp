// Puts the flags' cases to the library, and demands each flag exactly.
#include <fmt/format.h>

#include "homework/tools/grade/flag_cases.hpp"
#include "homework/tools/grade/table.hpp"

namespace homework::grading {
namespace {

/// As an argument of a command.
std::string quoted(const Matrix& A) { return '"' + literal(A) + '"'; }

class FlagChecks {
 public:
  FlagChecks(const Routines& routines, Table& table) : routines_(routines), table_(table) {
    table_.rows += fmt::format(row_format, "Routine", "Input", "Expected", "Returned", "Result");
  }

  void LUfac(std::string_view input, int expected, const Matrix& A) {
    Matrix LU = A;
    Swaps p;
    const int returned = routines_.LUfac(LU, p).iflag();
    record("LUfac", input, expected, returned, LU == A, "lufac " + quoted(A));
  }

  /// p counts from 1, as at the command line.
  void Lsolve(std::string_view input, int expected, const Matrix& LU, const std::vector<double>& p,
              const std::vector<double>& b) {
    Swaps swaps;
    for (const double row : p) swaps.push_back(static_cast<std::size_t>(row) - 1);
    Matrix c = column(b);
    const int returned = routines_.Lsolve(LU, swaps, c).iflag();
    record("Lsolve", input, expected, returned, c == column(b),
           fmt::format("lsolve {} {} {}", quoted(LU), quoted(column(p)), quoted(column(b))));
  }

  void Usolve(std::string_view input, int expected, const Matrix& LU, const std::vector<double>& c) {
    Matrix x = column(c);
    const int returned = routines_.Usolve(LU, x).iflag();
    record("Usolve", input, expected, returned, x == column(c),
           fmt::format("usolve {} {}", quoted(LU), quoted(column(c))));
  }

  void all_three(std::string_view input, int expected, const Matrix& A) {
    Matrix LU = A;
    Matrix b = column(std::vector<double>(A.rows(), 1));
    const std::string command = fmt::format("solve {} {}", quoted(A), quoted(b));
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

}  // namespace

void check_flags(const Routines& routines, Table& table) {
  FlagChecks check(routines, table);
  for (const FlagCase& test : flag_cases()) {
    if (test.routine == Routine::LUfac) check.LUfac(test.name, test.iflag, test.A);
    if (test.routine == Routine::Lsolve) check.Lsolve(test.name, test.iflag, test.A, test.p, test.b);
    if (test.routine == Routine::Usolve) check.Usolve(test.name, test.iflag, test.A, test.b);
  }
  check.all_three("[0 1; 1 0] needs a swap", 0, {{0, 1}, {1, 0}});
  check.all_three("[1 2; 3 6] is singular", 3, {{1, 2}, {3, 6}});
}

}  // namespace homework::grading
