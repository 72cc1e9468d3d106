#include "homework/io/output/matrix_file.hpp"

#include <iterator>
#include <string>

#include <fmt/format.h>

#include "homework/io/output/atomic_file.hpp"

namespace homework::matrix_files {

void save_variables(const std::filesystem::path& destination, const std::vector<NamedMatrix>& variables) {
  AtomicFile file(destination);
  for (const auto& [name, matrix] : variables) {
    const Matrix& A = *matrix;
    file.write(
        fmt::format("# name: {}\n# type: matrix\n# rows: {}\n# columns: {}\n", name, A.rows(), A.cols()));
    for (std::size_t i = 0; i < A.rows(); ++i) {
      std::string row;
      for (std::size_t j = 0; j < A.cols(); ++j) fmt::format_to(std::back_inserter(row), " {}", A(i, j));
      file.write(row + '\n');
    }
    file.write("\n\n");
  }
  file.commit();
}

}  // namespace homework::matrix_files
