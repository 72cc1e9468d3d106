#include "homework/io/output/csv_writer.hpp"

#include <array>
#include <charconv>

#include <boost/algorithm/string/replace.hpp>

namespace homework {

std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

AtomicFile& CsvWriter::open() {
  if (file_) return *file_;
  if (path_.has_parent_path()) make_folder(path_.parent_path());
  file_.emplace(path_).write(header_ + "\n");
  return *file_;
}

void CsvWriter::row(std::span<const double> numbers) {
  std::array<char, 32> cell{};
  for (const double& number : numbers) {
    char* const end = std::to_chars(cell.data(), &cell.back(), number).ptr;
    *end = &number == &numbers.back() ? '\n' : ',';
    open().write({cell.data(), end + 1});
  }
}

void CsvWriter::line(std::string_view cells) {
  open().write(cells);
  open().write("\n");
}

}  // namespace homework
