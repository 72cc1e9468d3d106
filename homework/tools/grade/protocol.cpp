#include "homework/tools/grade/protocol.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <fmt/format.h>

namespace homework::grading {
namespace {

/// More rows or columns than any case has, and few enough to allocate without a thought.
constexpr std::size_t largest_reply_size = 1000;

template <class Number>
bool parse(std::string_view word, Number& value) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size();
}

std::optional<Array> read_array(std::istream& words) {
  std::string word;
  words >> word;
  const std::size_t cross = word.find('x');
  const bool flat = cross == std::string::npos;
  std::size_t rows = 0;
  std::size_t cols = 1;
  if (!parse(word.substr(0, cross), rows) || (!flat && !parse(word.substr(cross + 1), cols))) return {};
  if (std::max(rows, cols) > largest_reply_size) return {};
  Array array{Matrix(rows, cols), flat};
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) {
      if (!(words >> word) || !parse(word, array.entries(i, j))) return {};
    }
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
    for (std::size_t i = 0; i < A.rows(); ++i) {
      for (std::size_t j = 0; j < A.cols(); ++j) line += fmt::format(" {}", A(i, j));
    }
  }
  return line + '\n';
}

std::optional<Reply> parse_results(Routine routine, const std::string& text) {
  std::istringstream words(text);
  Reply reply;
  std::string iflag;
  if (!(words >> iflag) || !parse(iflag, reply.iflag)) return {};
  for (int k = routine == Routine::LUfac ? 2 : 1; k > 0; --k) {
    const std::optional<Array> array = read_array(words);
    if (!array) return {};
    reply.results.push_back(*array);
  }
  return reply;
}

std::string literal(const Matrix& A, std::optional<int> digits) {
  if (A.rows() == 0 || A.cols() == 0) return fmt::format("zeros({}, {})", A.rows(), A.cols());
  std::string text = "[";
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) {
      text += j > 0 ? " " : i > 0 ? "; " : "";
      text += digits ? fmt::format("{:.{}g}", A(i, j), *digits) : fmt::format("{}", A(i, j));
    }
  }
  return text + ']';
}

}  // namespace homework::grading
