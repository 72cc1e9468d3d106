// A student's files, as a course site delivers them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace homework::grading
