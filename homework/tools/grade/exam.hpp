// Grades the three routines of one submission, wherever they run.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "homework/tools/grade/judge.hpp"

namespace homework::grading {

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
