#include "homework/output/csv_writer.hpp"

#include <array>
#include <charconv>

namespace homework {

CsvWriter::CsvWriter(const std::filesystem::path& path, std::string_view header) : file_(path) {
  line(header);
}

void CsvWriter::row(std::initializer_list<double> numbers) {
  std::array<char, 32> cell{};
  for (const double& number : numbers) {
    char* const end = std::to_chars(cell.data(), &cell.back(), number).ptr;
    *end = &number + 1 == numbers.end() ? '\n' : ',';
    file_.write({cell.data(), end + 1});
  }
}

void CsvWriter::line(std::string_view cells) {
  file_.write(cells);
  file_.write("\n");
}

}  // namespace homework
