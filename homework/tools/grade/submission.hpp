// A student's files, as a course site delivers them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace homework::grading {

enum class Site { none, canvas, moodle };

struct Submission {
  /// A folder, an archive or a file, and its name in the copy. With no name, what it holds is the copy.
  struct Part {
    std::filesystem::path path, name{};
  };

  std::string name;
  std::vector<Part> parts{};
  Site site = Site::none;
  /// The student's number on that site.
  std::string id{};
  bool late = false;
  /// The name, and more if another submission has it too.
  std::string label{};
};

/// That of the folder, or of the archive or file without its extension.
[[nodiscard]] std::string submission_name(const std::filesystem::path& path);

/// Copies the parts into `copy`. Archives are opened too, and a notebook's code is put beside it. Links,
/// hidden files and __MACOSX are left out. Returns what was lost, such as that an archive is damaged.
[[nodiscard]] std::vector<std::string> unpack(const Submission& submission,
                                              const std::filesystem::path& copy);

/// Whether this file in a copy is an archive or a notebook whose contents are beside it.
[[nodiscard]] bool was_opened(const std::filesystem::path& file);

/// The names of an archive's files, as far as it can be read.
[[nodiscard]] std::vector<std::filesystem::path> files_in_archive(const std::filesystem::path& path);
/// Unpacks the archive of a whole class, and none inside it. Throws UsageError if any file would be lost.
void unpack_download(const std::filesystem::path& path, const std::filesystem::path& copy);

/// The regular files below a folder, relative to it: the least deep first, then by name.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
[[nodiscard]] std::string contents_of(const std::filesystem::path& file);

/// Without the bytes that are not UTF-8, such as those of a comment in Latin-1.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);
/// The same, and with a blank for each control character.
[[nodiscard]] std::string printable(std::string_view bytes);

}  // namespace homework::grading
