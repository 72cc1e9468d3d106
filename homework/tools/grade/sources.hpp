// Where a submission defines the course's routines, and the interpreter for those.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/grade/signature.hpp"

namespace homework::grading {

enum class Language { octave, python };

struct Place {
  /// Relative to the submission's folder.
  std::filesystem::path file;
  /// As the student wrote it.
  Signature call;
  /// Another file that defines it too, if there is one.
  std::filesystem::path rival{};
};

struct Sources {
  Language language = Language::octave;
  /// By routine.
  std::array<std::optional<Place>, all_routines.size()> places{};
  /// The functions that are none of the course's routines.
  std::vector<Signature> others{};
  /// The files in which a missing routine may be: those that are no source, or a script with no function.
  std::vector<std::string> unread{};
};

/// In the language that has most of the routines.
[[nodiscard]] Sources find_sources(const std::filesystem::path& folder, const Course& course);

/// Makes the copy in `folder` ready to run, writes the harness into `home`, and returns the interpreter's
/// arguments.
[[nodiscard]] std::vector<std::string> install_harness(const std::filesystem::path& home,
                                                       const std::filesystem::path& folder,
                                                       const Sources& sources, const Course& course);

struct Interpreter {
  /// The harness's file and its arguments follow these.
  std::vector<std::string> words;
  /// What it needs beside the system's files.
  std::vector<std::filesystem::path> folders{};
  std::vector<std::string> environment{};
};

/// `become_user` is as for Launch::prepare. Throws an EnvironmentError that names the package to install.
[[nodiscard]] const Interpreter& interpreter_for(Language language, const std::function<void()>& become_user);

/// A line that repeats the call at the language's prompt.
[[nodiscard]] std::string line_to_paste(const Call& call, const Signature& signature, Language language);

}  // namespace homework::grading
