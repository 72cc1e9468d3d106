#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "homework/output/atomic_file.hpp"

namespace homework {

/// Streams a table to disk. The file appears at commit().
class CsvWriter {
 public:
  /// `header` is the column names, with commas between.
  CsvWriter(const std::filesystem::path& path, std::string_view header);

  /// Each number in the fewest digits that read back exactly.
  void row(std::initializer_list<double> numbers);
  /// Cells that are text already, with commas between.
  void line(std::string_view cells);
  void commit() { file_.commit(); }

 private:
  AtomicFile file_;
};

}  // namespace homework
