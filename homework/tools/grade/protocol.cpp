#include "homework/tools/grade/protocol.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "homework/io/output/matrix_text.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

/// More rows or columns than any case has, and few enough to allocate without a thought.
constexpr std::size_t largest_reply_size = 1000;

using matrix_files::to_count;
using matrix_files::to_number;

std::string next_word(std::istream& words) {
  std::string word;
  words >> word;
  return word;
}

std::optional<Array> read_array(std::istream& words) {
  const std::string shape = next_word(words);
  const std::size_t cross = shape.find('x');
  const bool flat = cross == std::string::npos;
  const std::optional<std::size_t> rows = to_count(shape.substr(0, cross));
  const std::optional<std::size_t> cols = flat ? 1 : to_count(shape.substr(cross + 1));
  if (!rows || !cols || std::max(*rows, *cols) > largest_reply_size) return {};
  Array array{Matrix(*rows, *cols), flat};
  for (std::size_t k = 0; k < *rows * *cols; ++k) {
    const std::optional<double> entry = to_number(next_word(words));
    if (!entry) return {};
    array.entries(k / *cols, k % *cols) = *entry;
  }
  return array;
}

}  // namespace

std::string_view name_of(Routine routine) {
  constexpr std::array<std::string_view, 3> names{"LUfac", "Lsolve", "Usolve"};
  return names.at(static_cast<std::size_t>(routine));
}

std::vector<double> Array::values() const {
  return {entries.data(), entries.data() + entries.rows() * entries.cols()};
}

Matrix column(const std::vector<double>& values) {
  Matrix b(values.size(), 1);
  std::copy(values.begin(), values.end(), b.data());
  return b;
}

std::string request_line(const Call& call) {
  std::string line(name_of(call.routine));
  for (const auto& [A, flat] : call.arguments) {
    line += flat ? fmt::format(" {}", A.rows()) : fmt::format(" {}x{}", A.rows(), A.cols());
    if (A.rows() * A.cols() > 0) line += ' ' + matrix_text(A, " ", " ");
  }
  return line + '\n';
}

std::optional<Reply> parse_results(std::size_t arrays, const std::string& text) {
  std::istringstream words(text);
  const std::optional<double> iflag = to_number(next_word(words));
  if (!iflag) return {};
  Reply reply{.iflag = *iflag};
  for (std::size_t k = 0; k < arrays; ++k) {
    const std::optional<Array> array = read_array(words);
    if (!array) return {};
    reply.results.push_back(*array);
  }
  return reply;
}

std::string literal(const Matrix& A, std::optional<int> digits) {
  if (A.rows() == 0 || A.cols() == 0) return fmt::format("zeros({}, {})", A.rows(), A.cols());
  const auto rounded = [&](double x) { return fmt::format("{:.{}g}", x, *digits); };
  return '[' + (digits ? matrix_text(A, " ", "; ", rounded) : matrix_text(A, " ", "; ")) + ']';
}

}  // namespace homework::grading
