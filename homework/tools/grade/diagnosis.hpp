// Why an answer is wrong. A cause is named only if the answer, or further calls, have shown it.
#pragma once

#include <string>

#include "homework/tools/grade/examinee.hpp"

namespace homework::grading {

struct Fault {
  /// The same words for every submission with this fault, so that a class's can be counted.
  std::string cause;
  std::string expected;
  std::string got;
  /// Whether the input was valid, and the numbers wrong or absent.
  bool no_answer = false;
  /// Whether the routine has another call than the course's, so that its work has not been seen.
  bool other_call = false;
};

[[nodiscard]] Fault diagnose(const Examinee& student, const Case& test, const Reply& reply);

/// The wrong rule for the pivot that gives the student's swaps on each of several matrices. Empty if none
/// does.
[[nodiscard]] std::string wrong_pivot_rule(const Examinee& student);

}  // namespace homework::grading
