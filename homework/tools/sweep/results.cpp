// Reads a sweep's rows back.
#include "homework/tools/sweep/results.hpp"

#include <algorithm>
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
  RecordFile(const fs::path& path, const Sweep& sweep, Kind table)
      : kind(table),
        file_(path, std::ios::binary),
        most_cells_(sweep.columns_of(kind).size()),
        // Empty texts at the end are no cells.
        least_cells_(most_cells_ - (kind == Kind::run ? sweep.cases.text_names.size() : 0)) {
    read_next();
    // Release 1.1 had no underscores to tell two columns of one name apart.
    const std::string header = boost::erase_all_copy(csv_header(sweep.columns_of(kind)), "_");
    if (!cells.empty() && boost::erase_all_copy(text, "_") == header) keep();
  }

  /// Whether the record in hand is a whole one of that run.
  [[nodiscard]] bool is_of(std::uint64_t run) const {
    return cells.size() >= least_cells_ && cells.size() <= most_cells_ &&
           matrix_files::to_count(cells[0]) == run;
  }

  /// Counts it as sound, and goes on to the next.
  void keep() {
    sound_bytes += text.size() + 1;
    read_next();
  }

  Kind kind;
  std::string text;
  Record cells;
  std::uint64_t sound_bytes = 0;

 private:
  void read_next() {
    // A line without its end was cut short by a crash.
    const auto whole_line = [&](std::string& line) { return std::getline(file_, line).good(); };
    const bool is_whole = whole_line(text) && matrix_files::complete_record(text, ',', whole_line) &&
                          text.find('\0') == std::string::npos;
    cells = is_whole ? matrix_files::split_texts(text, ',') : Record();
  }

  std::ifstream file_;
  std::size_t most_cells_, least_cells_;
};

}  // namespace

std::string file_name(Kind kind) {
  return kind == Kind::run ? "sweep.csv" : kind == Kind::mark ? "marks.csv" : "curves.csv";
}

Extent scan(const RowFiles& files, const Sweep& sweep, Shard shard, const Listener& listener,
            const PerTable<CsvWriter*>& copies) {
  Extent extent{sweep.begin(shard)};
  std::vector<RecordFile> tables;
  for (const Kind kind : sweep.tables()) {
    if (tables.emplace_back(files(kind), sweep, kind).sound_bytes == 0) return extent;
  }
  const auto take = [&](RecordFile& table) {
    if (!table.is_of(extent.next_run)) return false;
    if (copies(table.kind) != nullptr) copies(table.kind)->line(table.text);
    if (listener) listener(table.kind, extent.next_run, table.cells);
    table.keep();
    return true;
  };
  for (; extent.next_run < sweep.end(shard) && take(tables[0]); ++extent.next_run) {
    for (std::size_t k = 1; k < tables.size();) k += take(tables[k]) ? 0 : 1;
  }
  for (const RecordFile& table : tables) extent.bytes(table.kind) = table.sound_bytes;
  return extent;
}

void check_whole(const fs::path& folder, const Sweep& sweep, Shard shard, const Extent& extent) {
  const auto is_whole = [&](Kind kind) {
    return extent.bytes(kind) == fs::file_size(folder / file_name(kind));
  };
  if (extent.next_run == sweep.end(shard) && std::ranges::all_of(sweep.tables(), is_whole)) return;
  refuse("the results in '{}' are damaged at run {}; run that part again", folder.string(), extent.next_run);
}

void read_results(const fs::path& folder, const Sweep& sweep, Shard shard, const Listener& listener) {
  check_whole(folder, sweep, shard, scan(row_files(folder), sweep, shard, listener));
}

}  // namespace homework::sweeping
