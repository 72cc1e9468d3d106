// The grader's table. The routines under test are an argument, so that tests can hand in broken ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <lufac/flag.hpp>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

struct Routines {
  std::function<lufac::Flag(Matrix& A, Swaps& p)> LUfac;
  std::function<lufac::Flag(const Matrix& LU, const Swaps& p, Matrix& b)> Lsolve;
  std::function<lufac::Flag(const Matrix& LU, Matrix& c)> Usolve;
};

[[nodiscard]] Routines library_routines();

/// Of each type and size, `count` matrices with the seeds seed, seed + 1, ...
struct Plan {
  std::uint64_t seed = 1;
  std::vector<std::size_t> sizes{};
  std::size_t count = 1;
  /// The command that repeats one trial.
  std::function<std::string(std::uint64_t seed, std::size_t n)> command{};
};

struct Table {
  std::string rows;
  std::size_t passed = 0;
  /// Each says what went wrong and gives a command that reproduces it.
  std::vector<std::string> failures;

  void count(bool has_passed, const std::string& fault, const std::string& command);
};

[[nodiscard]] Table run_checks(const Routines& routines, const Plan& plan);

}  // namespace homework::grading
