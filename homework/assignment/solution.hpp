// Ax = b by the three routines, and how far to trust x.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <lufac/flag.hpp>
#include <lufac/matrix.hpp>

namespace homework::lu {

struct Solution {
  lufac::Flag flag;
  lufac::Matrix<double> x{};
  double backward_error = NAN;
  std::size_t refinement_steps = 0;
  double rcond = NAN;
  double growth = NAN;
  double log_abs_det = NAN;
  double det_sign = NAN;
  bool needs_swap = false;
};

[[nodiscard]] Solution solve(const lufac::Matrix<double>& A, const lufac::Matrix<double>& b, bool pivoting,
                             bool refining);
[[nodiscard]] std::vector<std::string> warnings_about(const Solution& s);
[[nodiscard]] std::string diagnostics_text(const Solution& s);

}  // namespace homework::lu
