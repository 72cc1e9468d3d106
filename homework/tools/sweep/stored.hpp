// What running, merging and reading a sweep share about its folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "homework/io/output/csv_writer.hpp"
#include "homework/tools/sweep/results.hpp"

namespace homework::sweeping {

inline const std::string info_name = "sweep.info";
inline const std::string unfinished = ".part";

using RowFiles = PerTable<std::filesystem::path>;

[[nodiscard]] inline RowFiles row_files(const std::filesystem::path& folder, const std::string& ending = "") {
  RowFiles files;
  for (const Kind kind : {Kind::run, Kind::mark, Kind::curve})
    files(kind) = folder / (file_name(kind) + ending);
  return files;
}

/// The sweep's files, in the order in which they are finished.
[[nodiscard]] inline Record file_names(const Sweep& sweep) {
  Record names{info_name};
  for (const Kind kind : sweep.tables()) names.insert(names.begin(), file_name(kind));
  return names;
}

// info.cpp

/// The text of sweep.info, which says what sweep this is. A finished one adds its seal.
[[nodiscard]] std::string info_text(const Sweep& sweep, Shard shard);
/// The line with the files' checksum, without its end.
[[nodiscard]] std::string seal_of(const Sweep& sweep, const RowFiles& files);
/// No lines if there is no such file.
[[nodiscard]] Record read_info(const std::filesystem::path& path);
/// What the first line of `info` that is not this sweep's is about. Empty if there is none.
[[nodiscard]] std::string difference(const Sweep& sweep, Shard shard, const Record& info);
/// Throws UsageError unless the finished results are those that were sealed.
void check_seal(const std::filesystem::path& folder, const Sweep& sweep, const FolderWords& words);

// results.cpp

/// How far a sweep's files are sound.
struct Extent {
  std::uint64_t next_run;
  PerTable<std::uint64_t> bytes{};
};

/// Shows the sound records to the listener, and copies them.
[[nodiscard]] Extent scan(const RowFiles& files, const Sweep& sweep, Shard shard, const Listener& listener,
                          const PerTable<CsvWriter*>& copies = {});
/// Throws UsageError unless the extent is all of the shard, and all of the folder's files.
void check_whole(const std::filesystem::path& folder, const Sweep& sweep, Shard shard, const Extent& extent);

}  // namespace homework::sweeping
