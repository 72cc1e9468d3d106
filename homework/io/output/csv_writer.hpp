#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "homework/io/output/atomic_file.hpp"

namespace homework {

/// Quoted as in RFC 4180. An apostrophe keeps a spreadsheet from taking the text for a formula.
[[nodiscard]] std::string csv_cell(std::string text);

/// The names as cells, with commas between.
[[nodiscard]] std::string csv_header(std::vector<std::string> names);

/// A model's `names`, fit to stand beside a table's `own` columns: one that is taken gets a final _.
[[nodiscard]] std::vector<std::string> names_beside(const std::vector<std::string>& own,
                                                    std::vector<std::string> names);

/// Streams a table to disk. Its folder is made at the first row, and the file appears at commit().
class CsvWriter {
 public:
  /// `header` is the column names, with commas between.
  CsvWriter(std::filesystem::path path, std::string_view header) : path_(std::move(path)), header_(header) {
    check_output(path_);
  }

  /// Opens the file now, if it is not open yet.
  AtomicFile& open();

  /// Each number in the fewest digits that read back exactly.
  void row(std::span<const double> numbers);
  void row(std::initializer_list<double> numbers) { row(std::span(numbers.begin(), numbers.size())); }
  /// Cells that are text already, with commas between.
  void line(std::string_view cells);
  void commit() { open().commit(); }

 private:
  std::filesystem::path path_;
  std::string header_;
  std::optional<AtomicFile> file_;
};

}  // namespace homework
