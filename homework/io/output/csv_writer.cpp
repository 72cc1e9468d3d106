#include "homework/io/output/csv_writer.hpp"

#include <array>
#include <charconv>
#include <set>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace homework {

std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string csv_header(std::vector<std::string> names) {
  for (std::string& name : names) name = csv_cell(name);
  return boost::join(names, ",");
}

std::vector<std::string> names_beside(const std::vector<std::string>& own, std::vector<std::string> names) {
  const std::set<std::string> given(names.begin(), names.end());
  std::set<std::string> taken(own.begin(), own.end());
  for (std::string& name : names) {
    if (taken.insert(name).second) continue;
    // A name that was free keeps its meaning, wherever it stands.
    while (given.contains(name) || !taken.insert(name).second) name += '_';
  }
  return names;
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
