// Gaussian elimination as a demonstration: told step by step, or without pivoting.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <lufac/flag.hpp>
#include <lufac/matrix.hpp>

namespace homework::lu {

struct EliminationOptions {
  bool pivot = true;
  /// If not null, the story of each step is appended to it.
  std::string* trace = nullptr;
  /// If set, it is shown the matrix, with its multipliers, after each step.
  std::function<void(const lufac::Matrix<double>& A)> after_step{};
};

/// The textbook's LUfac, to the bit. Without pivoting, a zero above a nonzero entry flags zero_pivot.
lufac::Flag eliminate(lufac::Matrix<double>& A, std::vector<std::size_t>& p,
                      const EliminationOptions& options);

/// The message for that flag.
[[nodiscard]] std::string needs_a_swap(lufac::Flag flag);

/// Row i of PA is row order[i] of A.
[[nodiscard]] std::vector<std::size_t> row_order(const std::vector<std::size_t>& p);

/// P, L and U, each as a matrix of its own.
struct Factors {
  Factors(const lufac::Matrix<double>& LU, const std::vector<std::size_t>& p);

  lufac::Matrix<double> P, L, U;
};

[[nodiscard]] std::string display_factors(const lufac::Matrix<double>& LU, const std::vector<std::size_t>& p);

}  // namespace homework::lu
