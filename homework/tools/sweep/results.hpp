// A sweep's files: sweep.csv, marks.csv, curves.csv, and sweep.info, which says what sweep they hold. Each
// name ends in .part until all are whole, and whatever a crash leaves of those can be resumed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "homework/tools/sweep/plan.hpp"

namespace homework::sweeping {

using Record = std::vector<std::string>;

/// Is shown the cells of each run, and then those of its rows in the other tables.
using Listener = std::function<void(Kind kind, std::uint64_t run, const Record& cells)>;

/// What the user types to name the folder, to resume and to merge, for messages.
struct FolderWords {
  std::string_view folder, resume, merge;
};

/// Makes the shard's runs that the folder lacks, and returns how many it had. `must_resume` refuses a folder
/// that holds another sweep or altered results, which are otherwise replaced. On a signal the finished rows
/// are saved first.
std::uint64_t run_into(const std::filesystem::path& folder, const Sweep& sweep, Shard shard, bool must_resume,
                       const FolderWords& words);

/// Joins shards' folders, or the folders inside those given. Throws UsageError unless all are of this sweep.
void merge_into(const std::filesystem::path& folder, const Sweep& sweep,
                const std::vector<std::string>& sources, const FolderWords& words);

/// The name of a table's file.
[[nodiscard]] std::string file_name(Kind kind);

/// Reads finished results back.
void read_results(const std::filesystem::path& folder, const Sweep& sweep, Shard shard,
                  const Listener& listener);

}  // namespace homework::sweeping
