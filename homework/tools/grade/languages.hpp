// Finds a submission's routines, and the interpreter that runs them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

enum class Language { octave, python };

struct Sources {
  Language language = Language::octave;
  /// The harness's arguments. Empty if no routine was found.
  std::vector<std::string> places{};
  std::vector<std::string> notes{};
};

/// In the language that has most of the three routines.
[[nodiscard]] Sources find_sources(const std::filesystem::path& folder);

struct Interpreter {
  /// The harness's file and its arguments follow these.
  std::vector<std::string> words;
  /// The harness, as a built-in file.
  std::filesystem::path harness;
  /// What it needs beside the system's files.
  std::vector<std::filesystem::path> folders{};
  std::vector<std::string> environment{};
};

/// Throws an EnvironmentError that names the package to install.
[[nodiscard]] const Interpreter& interpreter_for(Language language);

/// A line that repeats the call at the language's prompt.
[[nodiscard]] std::string line_to_paste(const Call& call, Language language);

}  // namespace homework::grading
