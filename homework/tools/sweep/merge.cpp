// Joins the shards of a sweep.
#include <algorithm>
#include <cstdio>
#include <list>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/reading/inputs.hpp"
#include "homework/tools/sweep/stored.hpp"

namespace homework::sweeping {
namespace {

namespace fs = std::filesystem;

/// The shards by number. Throws unless each is a finished part of this sweep.
std::map<std::uint64_t, fs::path> find_shards(const Sweep& sweep, const std::vector<fs::path>& folders,
                                              const FolderWords& words, std::uint64_t& count) {
  std::map<std::uint64_t, fs::path> shards;
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / (info_name + unfinished)))
      refuse("the shard in '{}' is not finished; run it again with {}", folder.string(), words.resume);
    const Record found = read_info(folder / info_name);
    unsigned long long number = 0;
    unsigned long long of = 0;
    if (found.size() < 2 ||
        std::sscanf(found[found.size() - 2].c_str(), "--shard: %9llu/%9llu", &number, &of) != 2 ||
        number < 1 || number > of)
      refuse("{}: '{}' holds no shard of a sweep", words.merge, folder.string());
    if (shards.empty()) count = of;
    if (const std::string what = difference(sweep, {number, count}, found); !what.empty())
      refuse("the shard in '{}' is of another sweep: its {} differs", folder.string(), what);
    if (const auto [earlier, is_new] = shards.emplace(number, folder); !is_new) {
      refuse("shard {}/{} is in both '{}' and '{}'", number, count, earlier->second.string(),
             folder.string());
    }
  }
  return shards;
}

}  // namespace

void merge_into(const fs::path& folder, const Sweep& sweep, const std::vector<std::string>& sources,
                const FolderWords& words) {
  const auto holds_sweep = [](const fs::path& path) {
    return fs::exists(path / info_name) || fs::exists(path / (info_name + unfinished));
  };
  const auto is_output = [&](const fs::path& path) {
    return fs::exists(folder) && fs::equivalent(path, folder);
  };
  std::vector<fs::path> folders;
  for (const std::string& source : sources) {
    const std::size_t before = folders.size();
    if (fs::is_directory(source)) {
      for (const fs::path& inner : fs::directory_iterator(source)) {
        if (holds_sweep(inner) && !is_output(inner)) folders.push_back(inner);
      }
    }
    if (folders.size() > before) continue;
    if (holds_sweep(source) && is_output(source))
      refuse("{} would replace a shard; give another {}", words.merge, words.folder);
    folders.emplace_back(source);
  }
  std::sort(folders.begin(), folders.end());
  std::uint64_t count = 0;
  const std::map<std::uint64_t, fs::path> shards = find_shards(sweep, folders, words, count);
  if (shards.size() < count) {
    std::vector<std::uint64_t> missing;
    for (std::uint64_t k = 1; k <= count && missing.size() < 20; ++k) {
      if (!shards.contains(k)) missing.push_back(k);
    }
    refuse("{}: {} of {} shards missing: {}", words.merge, count - shards.size(), count,
           fmt::join(missing, ", "));
  }

  for (const std::string& name : file_names(sweep)) {
    for (const fs::path& source : folders) remember_input(source / name);
  }
  check_output(folder / info_name);
  std::list<CsvWriter> writers;
  PerTable<CsvWriter*> copies{};
  for (const Kind kind : sweep.tables())
    copies(kind) = &writers.emplace_front(folder / file_name(kind), csv_header(sweep.columns_of(kind)));
  for (const auto& [number, source] : shards) {
    const Shard shard{number, count};
    check_whole(source, sweep, shard, scan(row_files(source), sweep, shard, {}, copies));
    check_seal(source, sweep, words);
  }
  fs::remove(folder / info_name);
  for (CsvWriter& writer : writers) writer.commit();
  write_file(folder / info_name, info_text(sweep, {}) + seal_of(sweep, row_files(folder)) + '\n');
}

}  // namespace homework::sweeping
