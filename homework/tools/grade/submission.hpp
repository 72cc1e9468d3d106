// A student's files, as a course site delivers them, the routines in them, and the interpreter for those.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

/// That of the folder, or of the archive or file without its extension.
[[nodiscard]] std::string submission_name(const std::filesystem::path& path);

/// Copies a folder, an archive or one file into `copy`. Archives inside it are opened too. Links, hidden
/// files and __MACOSX are left out. Returns what the grader should know, such as that an archive is damaged.
[[nodiscard]] std::vector<std::string> unpack(const std::filesystem::path& path,
                                              const std::filesystem::path& copy);

/// The regular files below a folder, relative to it: the least deep first, then by name.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// Without the bytes that are not UTF-8, such as those of a comment in Latin-1.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);
/// The same, and with a blank for each control character.
[[nodiscard]] std::string printable(std::string_view bytes);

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
