#include "homework/tools/sweep/results.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>

#include <boost/crc.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "homework/errors.hpp"
#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/output/progress.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {
namespace {

namespace fs = std::filesystem;

const std::string rows_name = "sweep.csv";
const std::string marks_name = "marks.csv";
const std::string info_name = "sweep.info";
const std::string unfinished = ".part";

/// Of the bytes of a string or a vector.
template <class Items>
std::string checksum(const Items& items) {
  boost::crc_32_type crc;
  crc.process_bytes(items.data(), std::span(items).size_bytes());
  return fmt::format("{:08x}", crc.checksum());
}

/// The lines of sweep.info, from the format's version to the shard. A finished sweep adds `files_line`.
/// Keys such as "--set" belong to this released format, and do not follow the command line.
Record info_of(const Sweep& sweep, Shard shard) {
  const Cases& cases = sweep.cases;
  std::string settings;
  for (const auto& [name, expression] : sweep.model.settings)
    settings += fmt::format("{}={};", name, expression);
  std::string runs = fmt::format("{}", fmt::join(cases.names, " "));
  for (const GridAxis& axis : cases.axes)
    runs += fmt::format(" {}:{}:{}{}", axis.from, axis.to, axis.count, axis.log ? ":log" : "");
  if (cases.axes.empty()) {
    runs += fmt::format(
        " {} {}", checksum(cases.table),
        checksum(fmt::format("{},{}", fmt::join(cases.text_names, ","), fmt::join(cases.texts, ","))));
  }
  const auto shown = [](std::optional<double> number) {
    return number ? fmt::format("{}", *number) : "none";
  };
  return {"format: pendula sweep 1",
          "model: " + checksum(sweep.model.text),
          "--set: " + checksum(settings),
          "grid or table: " + runs,
          "--t-end: " + shown(sweep.options.t_end),
          "method or tolerance: " + sweep.choices,
          "--nudge: " + shown(sweep.options.nudge),
          fmt::format("--shard: {}/{}", shard.number, shard.count)};
}

std::string files_line(const fs::path& folder, const Sweep& sweep) {
  boost::crc_32_type crc;
  std::vector<char> buffer(1 << 16);
  for (const std::string& name : {rows_name, marks_name}) {
    if (name == marks_name && sweep.mark_columns.empty()) continue;
    std::ifstream file(folder / name, std::ios::binary);
    while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0)
      crc.process_bytes(buffer.data(), static_cast<std::size_t>(file.gcount()));
  }
  return fmt::format("files: {:08x}", crc.checksum());
}

Record read_info(const fs::path& path) {
  std::ifstream file(path);
  Record lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// What the first line that differs is about. Empty if none does.
std::string difference(const Record& wanted, const Record& found) {
  const auto differs = std::mismatch(wanted.begin(), wanted.end(), found.begin(), found.end()).first;
  return differs == wanted.end() ? "" : differs->substr(0, differs->find(':'));
}

std::string header_of(Record names) {
  for (std::string& name : names) name = csv_cell(name);
  return fmt::format("{}", fmt::join(names, ","));
}

/// The whole records of one of our own files, after its header.
class RecordFile {
 public:
  RecordFile(const fs::path& path, const Record& columns) : file_(path, std::ios::binary) {
    if (next() && text_ == header_of(columns)) {
      keep();
    } else {
      file_.setstate(std::ios::failbit);
    }
  }

  bool next() {
    // A line without its end was cut short by a crash.
    const auto whole_line = [&](std::string& line) { return std::getline(file_, line).good(); };
    if (!whole_line(text_) || !matrix_files::complete_record(text_, ',', whole_line)) return false;
    cells = matrix_files::split_texts(text_, ',');
    return text_.find('\0') == std::string::npos;
  }

  /// Whether the last record belongs to that run, and has from `least` to `most` cells.
  [[nodiscard]] bool is_of(std::uint64_t run, std::size_t least, std::size_t most) const {
    return cells.size() >= least && cells.size() <= most && matrix_files::to_count(cells[0]) == run;
  }

  /// Counts the last record as sound.
  const std::string& keep() {
    sound_bytes += text_.size() + 1;
    return text_;
  }

  Record cells;
  std::uint64_t sound_bytes = 0;

 private:
  std::ifstream file_;
  std::string text_;
};

/// How far a folder's files are sound.
struct Extent {
  std::uint64_t next_run;
  std::uint64_t row_bytes = 0;
  std::uint64_t mark_bytes = 0;
};

Extent scan(const fs::path& rows_path, const fs::path& marks_path, const Sweep& sweep, Shard shard,
            const Listener& listener, CsvWriter* rows_copy = nullptr, CsvWriter* marks_copy = nullptr) {
  RecordFile rows(rows_path, sweep.columns);
  RecordFile marks(marks_path, sweep.mark_columns);
  std::uint64_t run = sweep.begin(shard);
  if (!sweep.mark_columns.empty() && marks.sound_bytes == 0) return {run};
  const std::size_t width = sweep.columns.size();
  bool has_mark = marks.next();
  const std::size_t least_width =
      width - sweep.cases.text_names.size();  // empty texts at the end are no cells
  for (; run < sweep.end(shard) && rows.next() && rows.is_of(run, least_width, width); ++run) {
    const std::string& row = rows.keep();
    if (rows_copy != nullptr) rows_copy->line(row);
    if (listener.on_run) listener.on_run(run, rows.cells);
    for (; has_mark && marks.is_of(run, sweep.mark_columns.size(), sweep.mark_columns.size());
         has_mark = marks.next()) {
      const std::string& mark = marks.keep();
      if (marks_copy != nullptr) marks_copy->line(mark);
      if (listener.on_mark) listener.on_mark(marks.cells);
    }
  }
  return {run, rows.sound_bytes, marks.sound_bytes};
}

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
    if (bytes == 0) check(write_all(descriptor_, header_of(columns) + '\n'));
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
std::uint64_t make_runs(const Sweep& sweep, std::uint64_t first, std::uint64_t end, GrowingFile& rows_file,
                        std::optional<GrowingFile>& marks_file) {
  const Interruptions interruptions;
  Progress progress("sweep");
  std::string rows, marks;
  std::uint64_t next = first;
  odes::SweepOptions options = sweep.options;
  options.poll = [&] {
    // Resuming takes a saved row as proof that its marks are saved, so they must reach the disk first.
    if (!marks.empty()) {
      marks_file->take(marks);
      marks_file->sync();
    }
    rows_file.take(rows);
    progress.update(static_cast<double>(next - first) / static_cast<double>(end - first));
    return Interruptions::caught == 0 ? odes::Action::proceed : odes::Action::stop;
  };
  const std::uint64_t made = odes::sweep(
      sweep.model.equations, end - first,
      [&](std::uint64_t number, std::span<double> values) { sweep.cases.values(first + number, values); },
      [&](odes::SweepRun&& run) { sweep.write(run, next++, rows, marks); }, options);
  return first + made;
}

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
    if (const std::string what = difference(info_of(sweep, {number, count}), found); !what.empty())
      refuse("the shard in '{}' is of another sweep: its {} differs", folder.string(), what);
    if (const auto [earlier, is_new] = shards.emplace(number, folder); !is_new) {
      refuse("shard {}/{} is in both '{}' and '{}'", number, count, earlier->second.string(),
             folder.string());
    }
  }
  return shards;
}

std::string info_text(const Sweep& sweep, Shard shard) {
  return fmt::format("{}\n", fmt::join(info_of(sweep, shard), "\n"));
}

void check_whole(const fs::path& folder, const Sweep& sweep, Shard shard, const Extent& extent) {
  if (extent.next_run == sweep.end(shard) && extent.row_bytes == fs::file_size(folder / rows_name) &&
      (sweep.mark_columns.empty() || extent.mark_bytes == fs::file_size(folder / marks_name)))
    return;
  refuse("the results in '{}' are damaged at run {}; run that part again", folder.string(), extent.next_run);
}

}  // namespace

std::uint64_t run_into(const fs::path& folder, const Sweep& sweep, Shard shard, bool must_resume,
                       const FolderWords& words) {
  const auto part = [&](const std::string& name) { return folder / (name + unfinished); };
  Record names{rows_name, info_name};
  if (!sweep.mark_columns.empty()) names.insert(names.begin(), marks_name);

  const bool is_unfinished = fs::exists(part(info_name));
  const std::string what =
      difference(info_of(sweep, shard), read_info(is_unfinished ? part(info_name) : folder / info_name));
  if (must_resume && !what.empty() && (is_unfinished || fs::exists(folder / rows_name))) {
    refuse("{}: '{}' holds another sweep, whose {} differs; give the same options, or another {}",
           words.resume, folder.string(), what, words.folder);
  }
  // The same rows would only be made again, so an unfinished sweep resumes even unasked.
  const bool resumes = what.empty() && (must_resume || is_unfinished);
  make_folder(folder);
  for (const std::string& name : names) {
    if (resumes && !fs::exists(part(name)) && fs::exists(folder / name))
      fs::rename(folder / name, part(name));
  }

  GrowingFile rows(part(rows_name), words);
  std::optional<GrowingFile> marks;
  if (!sweep.mark_columns.empty()) marks.emplace(part(marks_name), words);
  if (!resumes && fs::remove(part(info_name)))
    print_note(
        fmt::format("this replaces the unfinished sweep in '{}', whose {} differs", folder.string(), what));
  const Extent extent =
      resumes ? scan(part(rows_name), part(marks_name), sweep, shard, {}) : Extent{sweep.begin(shard)};
  rows.go_on_from(extent.row_bytes, sweep.columns);
  if (marks) marks->go_on_from(extent.mark_bytes, sweep.mark_columns);
  if (!resumes) write_file(part(info_name), info_text(sweep, shard));

  const std::uint64_t next = make_runs(sweep, extent.next_run, sweep.end(shard), rows, marks);
  if (Interruptions::caught != 0) {
    print_note(fmt::format("{} of {} runs are saved; the same command with {} makes the rest",
                           next - sweep.begin(shard), sweep.end(shard) - sweep.begin(shard), words.resume));
    std::raise(Interruptions::caught);
  }
  for (const std::string& name : names) {
    if (name == info_name) write_file(part(name), info_text(sweep, shard) + files_line(folder, sweep) + '\n');
    fs::rename(part(name), folder / name);
  }
  return extent.next_run - sweep.begin(shard);
}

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

  CsvWriter rows(folder / rows_name, header_of(sweep.columns));
  CsvWriter marks(folder / marks_name, header_of(sweep.mark_columns));
  for (const auto& [number, source] : shards) {
    const Shard shard{number, count};
    check_whole(source, sweep, shard,
                scan(source / rows_name, source / marks_name, sweep, shard, {}, &rows, &marks));
    if (read_info(source / info_name).back() != files_line(source, sweep)) {
      refuse("the results in '{}' have changed since they were written; run that part again without {}",
             source.string(), words.resume);
    }
  }
  fs::remove(folder / info_name);
  if (!sweep.mark_columns.empty()) marks.commit();
  rows.commit();
  write_file(folder / info_name, info_text(sweep, {}) + files_line(folder, sweep) + '\n');
}

void read_results(const fs::path& folder, const Sweep& sweep, Shard shard, const Listener& listener) {
  check_whole(folder, sweep, shard, scan(folder / rows_name, folder / marks_name, sweep, shard, listener));
}

}  // namespace homework::sweeping
