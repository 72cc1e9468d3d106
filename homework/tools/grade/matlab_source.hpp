// Reads MATLAB source far enough to find its functions, and to rewrite what Octave would not understand.
#pragma once

#include <string>
#include <vector>

#include "homework/tools/grade/signature.hpp"

namespace homework::grading {

struct MatlabOutline {
  std::vector<Signature> functions{};
  /// Whether it begins with a function, which is then called by the file's name.
  bool is_function_file = false;
  /// Whether its brackets and blocks are all closed. If not, MATLAB would refuse it too.
  bool balanced = true;
  /// Whether its functions close with `end`.
  bool uses_end = true;
  /// The text with blanks for all that is outside the functions.
  std::string functions_alone{};
};

[[nodiscard]] MatlabOutline outline_of(const std::string& text);

/// With plain Octave for `arguments` blocks, the option "all", sums of strings and `clear all`. Each line
/// keeps its number.
[[nodiscard]] std::string for_octave(std::string text);

}  // namespace homework::grading
