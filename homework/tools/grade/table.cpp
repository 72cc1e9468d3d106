#include "homework/tools/grade/table.hpp"

#include <fmt/format.h>

#include <lufac/lu.hpp>

namespace homework::grading {

Routines library_routines() {
  return {[](Matrix& A, Swaps& p) { return lufac::LUfac(A, p); },
          [](const Matrix& LU, const Swaps& p, Matrix& b) { return lufac::Lsolve(LU, p, b); },
          [](const Matrix& LU, Matrix& c) { return lufac::Usolve(LU, c); }};
}

std::string Table::summary() const { return fmt::format("{} passed, {} failed", passed, failures.size()); }

std::string Table::text() const {
  std::string all = rows + '\n';
  for (const std::string& failure : failures) all += fmt::format("FAILED {}\n", failure);
  return all + summary() + '\n';
}

Table run_checks(const Routines& routines, const Plan& plan) {
  Table table;
  check_flags(routines, table);
  table.rows += '\n';
  check_random_matrices(routines, plan, table);
  return table;
}

}  // namespace homework::grading
