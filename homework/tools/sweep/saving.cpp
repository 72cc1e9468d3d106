// Makes a sweep's runs and saves their rows, so that it can be resumed after any end.
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "homework/errors.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/output/progress.hpp"
#include "homework/tools/sweep/stored.hpp"

namespace homework::sweeping {
namespace {

namespace fs = std::filesystem;

/// A file that grows, and stays if the program ends. No other sweep can open it meanwhile.
class GrowingFile {
 public:
  GrowingFile(fs::path path, const FolderWords& words)
      : path_(std::move(path)),
        words_(words),
        descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    check(descriptor_ >= 0);
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    ::close(descriptor_);
    refuse("another sweep is writing '{}'; give each its own {}", path_.string(), words.folder);
  }
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile() { ::close(descriptor_); }

  /// Keeps so many bytes, or with none starts with the header.
  void go_on_from(std::uint64_t bytes, const Record& columns) {
    check(::ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0);
    if (bytes == 0) check(write_all(descriptor_, csv_header(columns) + '\n'));
  }

  void take(std::string& text) {
    check(write_all(descriptor_, text));
    text.clear();
  }

  void sync() { check(::fsync(descriptor_) == 0); }

 private:
  void check(bool has_worked) const {
    if (has_worked) return;
    throw EnvironmentError(fmt::format("cannot write '{}': {}; {} keeps the rows so far", path_.string(),
                                       std::strerror(errno), words_.resume));
  }

  fs::path path_;
  FolderWords words_;
  int descriptor_;
};

/// While it lasts, a signal to end the program is only noted.
class Interruptions {
 public:
  Interruptions() {
    for (std::size_t k = 0; k < signals.size(); ++k) {
      handlers_[k] = std::signal(signals[k], [](int number) { caught = number; });
      if (handlers_[k] == SIG_IGN) std::signal(signals[k], SIG_IGN);
    }
  }
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;
  ~Interruptions() {
    for (std::size_t k = 0; k < signals.size(); ++k) std::signal(signals[k], handlers_[k]);
  }

  static inline std::atomic<int> caught = 0;

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  std::array<void (*)(int), signals.size()> handlers_{};
};

/// Returns the first run that has not been written.
std::uint64_t make_runs(const Sweep& sweep, std::uint64_t first, std::uint64_t end,
                        std::map<Kind, GrowingFile>& files) {
  const Interruptions interruptions;
  Progress progress("sweep");
  PerTable<std::string> texts;
  std::string note;
  std::uint64_t next = first, noted = 0;
  odes::SweepOptions options = sweep.options;
  options.poll = [&] {
    // Resuming takes a run's row as proof that its other rows are saved, so they must reach the disk first.
    for (auto& [kind, file] : files) {
      if (kind == Kind::run || texts(kind).empty()) continue;
      file.take(texts(kind));
      file.sync();
    }
    files.at(Kind::run).take(texts(Kind::run));
    progress.update(static_cast<double>(next - first) / static_cast<double>(end - first));
    return Interruptions::caught == 0 ? odes::Action::proceed : odes::Action::stop;
  };
  const std::uint64_t made = odes::sweep(
      sweep.model.equations, end - first,
      [&](std::uint64_t number, std::span<double> values) { sweep.cases.values(first + number, values); },
      [&](odes::SweepRun&& run) {
        if (!run.note.empty() && noted++ == 0) note = fmt::format("in run {}, {}", next, run.note);
        sweep.write(run, next++, texts);
      },
      options);
  if (noted > 0) print_note(noted == 1 ? note : fmt::format("{} ({} runs are like this)", note, noted));
  return first + made;
}

/// A crash while the files got their final names leaves some under each. The seal tells those from the files
/// of an earlier sweep, and from edited ones.
void undo_final_names(const fs::path& folder, const Sweep& sweep, const std::string& seal) {
  const auto part = [&](const std::string& name) { return folder / (name + unfinished); };
  const auto place = [&](const std::string& name) {
    return fs::exists(part(name)) ? part(name) : folder / name;
  };
  const Record names = file_names(sweep);
  RowFiles files;
  for (const Kind kind : sweep.tables()) files(kind) = place(file_name(kind));
  if (fs::exists(part(names[0])) || seal != seal_of(sweep, files)) return;
  for (const std::string& name : names) fs::rename(place(name), part(name));
}

}  // namespace

std::uint64_t run_into(const fs::path& folder, const Sweep& sweep, Shard shard, bool must_resume,
                       const FolderWords& words) {
  const auto part = [&](const std::string& name) { return folder / (name + unfinished); };
  const RowFiles parts = row_files(folder, unfinished);
  const bool is_unfinished = fs::exists(part(info_name));
  const Record info = read_info(is_unfinished ? part(info_name) : folder / info_name);
  const std::string what = difference(sweep, shard, info);
  if (must_resume && (is_unfinished || fs::exists(folder / file_name(Kind::run)))) {
    if (!what.empty()) {
      refuse("{}: '{}' holds another sweep, whose {} differs; give the same options, or another {}",
             words.resume, folder.string(), what, words.folder);
    }
    if (!is_unfinished) {
      // Finished results are left alone, as a new seal would vouch for whatever was done to them.
      check_seal(folder, sweep, words);
      return sweep.end(shard) - sweep.begin(shard);
    }
  }
  for (const std::string& name : file_names(sweep)) {
    check_output(folder / name);
    check_output(part(name));
  }
  make_folder(folder);
  // The same rows would only be made again, so an unfinished sweep resumes even unasked.
  const bool resumes = is_unfinished && what.empty();
  if (resumes) undo_final_names(folder, sweep, info.back());

  std::map<Kind, GrowingFile> files;
  for (const Kind kind : sweep.tables()) files.try_emplace(kind, parts(kind), words);
  if (!resumes && fs::remove(part(info_name)))
    print_note(
        fmt::format("this replaces the unfinished sweep in '{}', whose {} differs", folder.string(), what));
  const Extent extent = resumes ? scan(parts, sweep, shard, {}) : Extent{sweep.begin(shard)};
  for (auto& [kind, file] : files) file.go_on_from(extent.bytes(kind), sweep.columns_of(kind));
  if (!resumes) write_file(part(info_name), info_text(sweep, shard));

  const std::uint64_t next = make_runs(sweep, extent.next_run, sweep.end(shard), files);
  if (Interruptions::caught != 0) {
    print_note(fmt::format("{} of {} runs are saved; the same command with {} makes the rest",
                           next - sweep.begin(shard), sweep.end(shard) - sweep.begin(shard), words.resume));
    std::raise(Interruptions::caught);
  }
  write_file(part(info_name), info_text(sweep, shard) + seal_of(sweep, parts) + '\n');
  for (const std::string& name : file_names(sweep)) fs::rename(part(name), folder / name);
  return extent.next_run - sweep.begin(shard);
}

}  // namespace homework::sweeping
