// Splits what Canvas or Moodle gives for "download all submissions" into its students.
#pragma once

#include <filesystem>
#include <vector>

#include "homework/tools/grade/submission.hpp"

namespace homework::grading {

/// How ready to be to take a path for a download.
enum class Downloads { never, recognised, expected };

/// Each path is a download, a file or folder out of one, or else one submission. A zipped download is
/// unpacked into `scratch`. Throws UsageError if it is damaged.
[[nodiscard]] std::vector<Submission> find_submissions(const std::vector<std::filesystem::path>& paths,
                                                       Downloads downloads,
                                                       const std::filesystem::path& scratch);

}  // namespace homework::grading
