#include "homework/io/output/matrix_text.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "homework/io/output/atomic_file.hpp"

namespace homework {
namespace {

/// The most columns that are shown in full. Rows may be twice as many.
constexpr std::size_t most_shown = 12;

/// The indices to show, with an empty one where some are left out.
std::vector<std::optional<std::size_t>> shown_indices(std::size_t size, std::size_t most, std::size_t edge) {
  std::vector<std::optional<std::size_t>> indices;
  for (std::size_t k = 0; k < size; ++k) {
    if (size <= most || k < edge || k >= size - edge) {
      indices.emplace_back(k);
    } else if (k == edge) {
      indices.emplace_back();
    }
  }
  return indices;
}

}  // namespace

std::string matrix_text(const lufac::Matrix<double>& A, std::string_view between_entries,
                        std::string_view between_rows, const std::function<std::string(double)>& spell) {
  std::string text;
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) {
      if (i + j > 0) text += j > 0 ? between_entries : between_rows;
      text += spell ? spell(A(i, j)) : fmt::to_string(A(i, j));
    }
  }
  return text;
}

std::string display(std::string_view name, const lufac::Matrix<double>& A, int digits,
                    std::string_view advice) {
  if (A.rows() == 0 || A.cols() == 0) return fmt::format("{} = [] ({} x {})\n", name, A.rows(), A.cols());
  const auto rows = shown_indices(A.rows(), 2 * most_shown, 5);
  const auto cols = shown_indices(A.cols(), A.rows() == 1 ? 2 * most_shown : most_shown, 3);
  std::vector<std::string> lines(rows.size());
  for (const std::optional<std::size_t>& j : cols) {
    std::vector<std::string> cells;
    std::size_t width = 0;
    for (const std::optional<std::size_t>& i : rows) {
      cells.push_back(i && j ? fmt::format("{:.{}g}", A(*i, *j) + 0.0, digits) : "...");  // -0 + 0 is 0
      width = std::max(width, cells.back().size());
    }
    for (std::size_t k = 0; k < rows.size(); ++k) lines[k] += fmt::format("  {:>{}}", cells[k], width);
  }
  std::string text = fmt::format("{} =\n", name);
  for (const std::string& line : lines) text += line + '\n';
  if (rows.size() < A.rows() || cols.size() < A.cols())
    text += fmt::format("  ({} x {}, abridged{})\n", A.rows(), A.cols(), advice);
  return text;
}

void save_variables(const std::filesystem::path& destination, const std::vector<NamedMatrix>& variables) {
  AtomicFile file(destination);
  for (const auto& [name, A] : variables) {
    file.write(
        fmt::format("# name: {}\n# type: matrix\n# rows: {}\n# columns: {}\n", name, A->rows(), A->cols()));
    // Row by row, so that a large matrix is never in memory as text.
    for (std::size_t i = 0; i < A->rows(); ++i) {
      for (std::size_t j = 0; j < A->cols(); ++j) file.write(fmt::format(" {}", (*A)(i, j)));
      file.write("\n");
    }
    file.write("\n\n");
  }
  file.commit();
}

}  // namespace homework
