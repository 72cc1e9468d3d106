// Grades the three routines of one submission, wherever they run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/tools/grade/diagnosis.hpp"

namespace homework::grading {

struct Finding {
  Fault fault;
  /// The simplest that fails.
  Call call;
  double points_lost;
  /// Whether the call could not be run here, which is no fault of the student's. `fault.got` says why.
  bool unjudged = false;
};

struct Mark {
  const Criterion* criterion;
  bool earned;
  bool unjudged = false;
};

struct Exam {
  /// Unset if no call has swaps, or if neither LUfac nor Lsolve works well enough to show one.
  std::optional<Convention> convention{};
  /// Of the criteria that are worth anything.
  std::vector<Mark> marks{};
  std::vector<Finding> findings{};

  /// Of one routine, or of all.
  [[nodiscard]] double score(std::optional<Routine> routine = {}) const;
  [[nodiscard]] double max_score(std::optional<Routine> routine = {}) const;
};

/// The result points into `criteria`.
[[nodiscard]] Exam examine(const Caller& call, const Course& course, const std::vector<Criterion>& criteria,
                           bool strict);

}  // namespace homework::grading
