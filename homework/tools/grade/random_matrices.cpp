// LAPACK's test of the LU routines: eleven types of matrix, judged by four ratios.
#include <array>

#include <fmt/format.h>

#include "homework/tools/grade/judge.hpp"
#include "homework/tools/grade/table.hpp"
#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

constexpr std::array<std::string_view, 4> ratio_names{"factor", "residual", "error", "rcond"};

struct Trial {
  std::array<double, 4> ratios{};
  /// Empty if it passed.
  std::string fault;
};

std::string wrong_flag(std::string_view routine, int expected, lufac::Flag flag) {
  return fmt::format("{} should return iflag {}, not {}", routine, expected, flag.iflag());
}

/// Fills in the ratios as far as the routines get, and returns what stopped them wrongly, if anything.
std::string measure(const Routines& routines, MatrixType type, std::size_t n, std::uint64_t seed,
                    std::array<double, 4>& ratios) {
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
  if (expected != 0) return {};

  const double rcond = true_rcond(A);
  ratios[1] = solve_ratio(A, X, B);
  ratios[2] = error_ratio(X, exact, rcond);
  ratios[3] = rcond_ratio(lufac::estimate_condition(A, LU, p).rcond, rcond);
  return {};
}

Trial run_trial(const Routines& routines, MatrixType type, std::size_t n, std::uint64_t seed) {
  Trial trial;
  trial.fault = measure(routines, type, n, seed, trial.ratios);
  // The residual of a sound solve grows with n, and LAPACK's limit is meant for sizes up to 50.
  if (n > 50) trial.ratios[1] *= 50 / static_cast<double>(n);
  for (std::size_t k = 0; k < ratio_names.size() && trial.fault.empty(); ++k) {
    if (!(trial.ratios[k] < ratio_limit))
      trial.fault = fmt::format("the {} ratio is {:.3g}", ratio_names[k], trial.ratios[k]);
  }
  return trial;
}

}  // namespace

void check_random_matrices(const Routines& routines, const Plan& plan, Table& table) {
  table.rows += fmt::format("{:<32}", fmt::format("Worst ratios (limit {})", ratio_limit));
  for (const std::string_view name : ratio_names) table.rows += fmt::format("{:>10}", name);
  table.rows += "  Result\n";

  for (const auto& [type, name] : matrix_types) {
    const std::size_t earlier_failures = table.failures.size();
    std::array<double, 4> worst{};
    for (const std::size_t n : plan.sizes) {
      for (std::size_t k = 0; k < plan.count; ++k) {
        const Trial trial = run_trial(routines, type, n, plan.seed + k);
        for (std::size_t r = 0; r < worst.size(); ++r) worst[r] = detail::worse(worst[r], trial.ratios[r]);
        if (trial.fault.empty()) {
          ++table.passed;
        } else {
          table.failures.push_back(
              fmt::format("{0}, n = {1}: {2}; reproduce with: pendula check --seed {3} --sizes {1} --count 1",
                          name, n, trial.fault, plan.seed + k));
        }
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

}  // namespace homework::grading
