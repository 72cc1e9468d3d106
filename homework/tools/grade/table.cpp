// Demands the exact flag in each of the flags' cases, and then runs LAPACK's test of the LU routines: eleven
// types of matrix, judged by four ratios.
#include "homework/tools/grade/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/tools/grade/examinee.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

/// As an argument of a command.
std::string argument(const Matrix& A) { return " \"" + literal(A) + '"'; }

void check_flags(const Routines& routines, Table& table) {
  constexpr std::string_view row_format = "{:<9}{:<40}{:>8}{:>10}  {}\n";
  table.rows += fmt::format(row_format, "Routine", "Input", "Expected", "Returned", "Result");
  const auto record = [&](std::string_view routine, std::string_view input, int expected, lufac::Flag flag,
                          bool unchanged, const std::string& command) {
    const bool passed = flag.iflag() == expected && (expected <= 0 || unchanged);
    table.rows += fmt::format(row_format, routine, input, expected, flag.iflag(), passed ? "ok" : "FAILED");
    const std::string fault = flag.iflag() == expected
                                  ? "a positive flag must leave the arguments unchanged"
                                  : fmt::format("expected iflag {}, got {}", expected, flag.iflag());
    table.count(passed, fmt::format("{}, {}: {}", routine, input, fault), command);
  };
  for (const FlagCase& test : flag_cases()) {
    Matrix A = test.A;
    Matrix b = column(test.b);
    Swaps p = test.swaps();
    std::string command = "lufac" + argument(A);
    lufac::Flag flag;
    if (test.routine == Routine::LUfac) {
      flag = routines.LUfac(A, p);
    } else if (test.routine == Routine::Lsolve) {
      command = "lsolve" + argument(A) + argument(column(test.p)) + argument(b);
      flag = routines.Lsolve(A, p, b);
    } else {
      command = "usolve" + argument(A) + argument(b);
      flag = routines.Usolve(A, b);
    }
    const bool unchanged = test.routine == Routine::LUfac ? A == test.A : b == column(test.b);
    record(name_of(test.routine), test.name, test.iflag, flag, unchanged, command);
  }
  const auto all_three = [&](std::string_view input, int expected, Matrix A) {
    Matrix b = column({1, 1});
    const std::string command = "solve" + argument(A) + argument(b);
    Swaps p;
    lufac::Flag flag = routines.LUfac(A, p);
    if (flag.ok()) flag = routines.Lsolve(A, p, b);
    if (flag.ok()) flag = routines.Usolve(A, b);
    record("all", input, expected, flag, true, command);
  };
  all_three("[0 1; 1 0] needs a swap", 0, {{0, 1}, {1, 0}});
  all_three("[1 2; 3 6] is singular", 3, {{1, 2}, {3, 6}});
}

constexpr std::array<std::string_view, 4> ratio_names{"factor", "residual", "error", "rcond"};

using Ratios = std::array<double, ratio_names.size()>;

std::string large_ratio(const Ratios& ratios) {
  for (std::size_t k = 0; k < ratios.size(); ++k) {
    if (!(ratios[k] < ratio_limit)) return fmt::format("the {} ratio is {:.3g}", ratio_names[k], ratios[k]);
  }
  return {};
}

std::string wrong_flag(std::string_view routine, int expected, lufac::Flag flag) {
  return fmt::format("{} should return iflag {}, not {}", routine, expected, flag.iflag());
}

/// Fills in the ratios as far as the routines get, and returns the first fault, if there is one.
std::string run_trial(const Routines& routines, MatrixType type, std::size_t n, std::uint64_t seed,
                      Ratios& ratios) {
  const Matrix A = test_matrix<double>(type, n, seed);
  Matrix LU = A;
  Swaps p;
  if (const lufac::Flag flag = routines.LUfac(LU, p); !flag.ok()) return wrong_flag("LUfac", 0, flag);
  if (p.size() != n || !lufac::detail::is_swap_record(LU, p)) return "p is not a swap record";
  ratios[0] = factor_ratio(A, LU, p);
  if (step_with_small_pivot(LU)) return "a multiplier exceeds 1, so a pivot was not the largest";

  const Matrix exact = random_matrix<double>(n, 2, ~seed);
  const Matrix B = product(A, exact);
  Matrix X = B;
  if (const lufac::Flag flag = routines.Lsolve(LU, p, X); !flag.ok()) return wrong_flag("Lsolve", 0, flag);
  const int expected = is_singular(type, n) ? static_cast<int>(zero_columns(type, n).second) + 1 : 0;
  if (const lufac::Flag flag = routines.Usolve(LU, X); flag.iflag() != expected)
    return wrong_flag("Usolve", expected, flag);
  if (expected != 0) return large_ratio(ratios);

  const double rcond = true_rcond(A);
  ratios[1] = solve_ratio(A, X, B);
  ratios[2] = error_ratio(X, exact, rcond);
  ratios[3] = rcond_ratio(lufac::estimate_condition(A, LU, p).rcond, rcond);
  // The residual of a sound solve grows with n, and LAPACK's limit is meant for sizes up to 50.
  if (n > 50) ratios[1] *= 50 / static_cast<double>(n);
  return large_ratio(ratios);
}

void check_random_matrices(const Routines& routines, const Plan& plan, Table& table) {
  table.rows += fmt::format("{:<32}{:>10}  Result\n", fmt::format("Worst ratios (limit {})", ratio_limit),
                            fmt::join(ratio_names, ""));

  for (const auto& [type, name] : matrix_types) {
    const std::size_t earlier_failures = table.failures.size();
    Ratios worst{};
    for (const std::size_t n : plan.sizes) {
      for (std::size_t k = 0; k < plan.count; ++k) {
        Ratios ratios{};
        const std::string fault = run_trial(routines, type, n, plan.seed + k, ratios);
        std::ranges::transform(worst, ratios, worst.begin(), detail::worse<double>);
        table.count(fault.empty(), fmt::format("{}, n = {}: {}", name, n, fault),
                    plan.command(plan.seed + k, n));
      }
    }
    table.rows += fmt::format("{:<32}", name);
    for (std::size_t r = 0; r < worst.size(); ++r) {
      table.rows +=
          r > 0 && is_singular(type, 2) ? fmt::format("{:>10}", "-") : fmt::format("{:>10.3g}", worst[r]);
    }
    table.rows += table.failures.size() == earlier_failures ? "  ok\n" : "  FAILED\n";
  }
}

}  // namespace

Routines library_routines() {
  return {[](Matrix& A, Swaps& p) { return lufac::LUfac(A, p); },
          [](const Matrix& LU, const Swaps& p, Matrix& b) { return lufac::Lsolve(LU, p, b); },
          [](const Matrix& LU, Matrix& c) { return lufac::Usolve(LU, c); }};
}

void Table::count(bool has_passed, const std::string& fault, const std::string& command) {
  if (has_passed) ++passed;
  if (!has_passed) failures.push_back(fault + "; reproduce with: pendula " + command);
}

Table run_checks(const Routines& routines, const Plan& plan) {
  Table table;
  check_flags(routines, table);
  table.rows += '\n';
  check_random_matrices(routines, plan, table);
  return table;
}

}  // namespace homework::grading
