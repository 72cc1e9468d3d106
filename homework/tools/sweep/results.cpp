// Reads a sweep's rows back.
#include "homework/tools/sweep/results.hpp"

#include <fstream>

#include <boost/algorithm/string/erase.hpp>

#include "homework/errors.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/sweep/stored.hpp"

namespace homework::sweeping {
namespace {

namespace fs = std::filesystem;

/// The whole records of one of our own files, after its header.
class RecordFile {
 public:
  RecordFile(const fs::path& path, const Record& columns) : file_(path, std::ios::binary) {
    // Release 1.1 had no underscores to tell two columns of one name apart.
    if (next() && boost::erase_all_copy(text_, "_") == boost::erase_all_copy(csv_header(columns), "_")) {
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

}  // namespace

Extent scan(const RowFiles& files, const Sweep& sweep, Shard shard, const Listener& listener,
            CsvWriter* rows_copy, CsvWriter* marks_copy) {
  RecordFile rows(files.rows, sweep.columns);
  RecordFile marks(files.marks, sweep.mark_columns);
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

void check_whole(const fs::path& folder, const Sweep& sweep, Shard shard, const Extent& extent) {
  if (extent.next_run == sweep.end(shard) && extent.row_bytes == fs::file_size(folder / rows_name) &&
      (sweep.mark_columns.empty() || extent.mark_bytes == fs::file_size(folder / marks_name)))
    return;
  refuse("the results in '{}' are damaged at run {}; run that part again", folder.string(), extent.next_run);
}

void read_results(const fs::path& folder, const Sweep& sweep, Shard shard, const Listener& listener) {
  check_whole(folder, sweep, shard, scan(row_files(folder), sweep, shard, listener));
}

}  // namespace homework::sweeping
