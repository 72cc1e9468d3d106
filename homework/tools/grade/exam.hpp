// Grades the three routines of one submission, wherever they run.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/grade/criteria.hpp"

namespace homework::grading {

/// The first step with a multiplier above 1, whose pivot was therefore not the largest.
[[nodiscard]] std::optional<std::size_t> step_with_small_pivot(const Matrix& LU);

/// Whether LUfac's results, read in this convention, multiply out to A, whatever the pivots and the flag.
[[nodiscard]] bool factors_fit(const Matrix& A, const Reply& reply, const Convention& convention);
/// Whether the result of Lsolve or Usolve solves the case's system, whatever the flag.
[[nodiscard]] bool solution_fits(const Case& test, const Reply& reply);

struct Fault {
  /// The same words for every submission with this fault, so that a class's can be counted.
  std::string cause;
  std::string expected;
  std::string got;
  /// Whether the input was valid, and the numbers wrong or absent.
  bool no_answer = false;
};

/// Whether an answer is right, by LAPACK's ratios and |L| <= 1, and the likely cause if it is not. `strict`
/// demands the library's own flags.
[[nodiscard]] std::optional<Fault> judge(const Case& test, const Reply& reply, const Convention& convention,
                                         bool strict);

using Caller = std::function<Reply(const Call&)>;

struct Finding {
  Fault fault;
  /// The smallest that fails.
  Call call;
  double points_lost;
};

struct Mark {
  const Criterion* criterion;
  bool earned;
};

struct Exam {
  /// Unset if neither LUfac nor Lsolve works well enough to show one.
  std::optional<Convention> convention{};
  std::vector<Mark> marks{};
  std::vector<Finding> findings{};

  /// Of one routine, or of all.
  [[nodiscard]] double score(std::optional<Routine> routine = {}) const;
  [[nodiscard]] double max_score(std::optional<Routine> routine = {}) const;
};

/// The result points into `criteria`.
[[nodiscard]] Exam examine(const Caller& call, const std::vector<Criterion>& criteria, bool strict);

}  // namespace homework::grading
