// How a course calls each routine, such as [L, U, P] = mylu(A).
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

/// The names of the arguments and results say what is meant; docs/grading.md lists them.
struct Signature {
  /// Empty if the course has no such routine.
  std::string name{};
  std::vector<std::string> results{}, arguments{};

  [[nodiscard]] bool absent() const { return name.empty(); }
  /// Among the arguments or the results.
  [[nodiscard]] bool has(std::string_view meaning) const;
  [[nodiscard]] bool has_flag() const { return has("iflag"); }
  [[nodiscard]] bool has_swaps() const { return has("p") || has("P"); }
  /// The results that are arrays: all but iflag.
  [[nodiscard]] std::vector<std::string> arrays() const;
  [[nodiscard]] std::string text() const;
};

/// Any call in MATLAB's or Python's form, whatever its names. Nothing if it is not one.
[[nodiscard]] std::optional<Signature> parse_call(std::string_view text);

/// A call of this routine, or "none". Throws UsageError.
[[nodiscard]] Signature parse_signature(Routine routine, std::string_view text);

/// The routine that a student's function seems to be, and its call in the grader's names.
struct Guess {
  Routine routine;
  Signature signature;
};
[[nodiscard]] std::optional<Guess> guess_routine(const Signature& defined);

/// The three calls of an assignment.
struct Course {
  std::array<Signature, all_routines.size()> calls{{{"LUfac", {"A", "p", "iflag"}, {"A"}},
                                                    {"Lsolve", {"c", "iflag"}, {"A", "p", "b"}},
                                                    {"Usolve", {"x", "iflag"}, {"A", "c"}}}};

  [[nodiscard]] const Signature& operator[](Routine routine) const {
    return calls.at(static_cast<std::size_t>(routine));
  }
};

}  // namespace homework::grading
