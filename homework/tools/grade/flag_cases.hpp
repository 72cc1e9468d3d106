// Each bad input of the assignment, with the flag that it must get. `check` and `grade` both use them.
#pragma once

#include <string>
#include <vector>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

/// Who is held to a case: every submission, those graded strictly, or only our library.
enum class Scope { assignment, strict, library };

enum class Topic { valid, sizes, zero, tiny, not_finite };

struct FlagCase {
  Routine routine;
  Scope scope;
  Topic topic;
  std::string name;
  /// The library's flag.
  int iflag;
  Matrix A;
  std::vector<double> b{};
  /// A swap record, counted from 1.
  std::vector<double> p{};

  /// The same, counted from 0.
  [[nodiscard]] Swaps swaps() const;
};

[[nodiscard]] std::vector<FlagCase> flag_cases();

}  // namespace homework::grading
